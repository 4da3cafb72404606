import {
  type Context,
  carrierOf,
  emptyOutcome,
  encodeBlocks,
  type KeptRecord,
  type Layout,
  LiveRecord,
  type RecordHome,
  SOURCE_STEP,
  UserError,
  unpack,
} from '@rowmill/core';
import { failurePages, homeOf, type Work } from '@rowmill/engine';
import { type FailureRow, saveFirstVars, selectRunData } from '@rowmill/ledger';
import type { BlockWriter } from './block-writer.ts';
import { FIRST_PLACE, passesFilter } from './filter.ts';

const RECORDS_PER_BLOCK = 1000;

/** Loads another run's failed records, each at the step where it starts again. They keep their indexes. */
export async function loadFailures(
  work: Work,
  retryOf: string,
  context: Context,
  writer: BlockWriter,
): Promise<Layout> {
  const { job, run, session } = work;
  const earlier = await selectRunData(session.outside, retryOf);
  if (!earlier?.layout) throw new UserError('input', `Run ${retryOf} is no longer in the ledger.`);
  if (earlier.vars) await saveFirstVars(session.outside, run.id, earlier.vars);

  const layout: Layout = JSON.parse(earlier.layout);
  let home: RecordHome | undefined;
  for await (const page of failurePages(session.outside, retryOf, { pageSize: RECORDS_PER_BLOCK })) {
    const failures = page.map(([first]) => first as FailureRow);
    const kept = failures.map(({ record }) => unpack<KeptRecord>(record as Uint8Array));
    const raws = kept.map(([raw]) => raw);
    // The fix may be in how the columns are declared.
    home ??= homeOf(run.id, job.source?.relayout?.(layout, raws) ?? layout, earlier.vars);
    const rows = home.decoder.reread(raws);
    const carrier = carrierOf({ raw: (at) => raws[at], line: (at) => failures[at]?.line ?? undefined }, home);

    const outcome = emptyOutcome();
    const byStep = work.steps.map((): LiveRecord[] => []);
    for (const [at, failure] of failures.entries()) {
      const entry = kept[at]?.[1];
      const step = startingStep(work, failure);
      const [payload, vars] = step > 0 && entry ? entry : [rows.payloads[at], undefined];
      const record = new LiveRecord(carrier, at, failure.index, payload, vars);
      const unreadable = step > 0 && entry ? undefined : rows.unreadable.get(at);
      // Only a row that could not be read has never passed the filter.
      const filter = failure.step === SOURCE_STEP ? job.filter : undefined;
      if (!(await passesFilter({ filter }, context, outcome, record, unreadable))) continue;
      byStep[step]?.push(record);
      for (const skipped of writer.tally.steps.slice(0, step)) skipped.skipped++;
    }
    const blocks = byStep.flatMap((records, step) => encodeBlocks(records, { ...FIRST_PLACE, step }, job.blockSize));
    await writer.add(blocks, outcome.failures);
  }
  return home?.layout ?? layout;
}

function startingStep({ job, run, steps }: Work, failure: FailureRow): number {
  const name = run.retryFrom ?? failure.step;
  if (name === SOURCE_STEP || failure.step === SOURCE_STEP) return 0;
  const positionOf = (wanted: string): number => steps.findIndex((step) => step.name === wanted);
  const start = positionOf(name);
  if (start < 0) {
    throw new UserError(
      'invalid',
      `Job "${job.name}" no longer has the step "${name}". Retry from "source" or another step.`,
    );
  }

  // Only the input and the record as it entered the step where it failed are kept.
  const passedAlready = start > 0 ? steps.slice(start, Math.max(start, positionOf(failure.step))) : [];
  const reshaping = passedAlready.find(({ verbs }) => verbs.some(({ kind }) => kind === 'map'));
  if (reshaping) {
    throw new UserError(
      'invalid',
      `Record ${failure.index} failed in "${failure.step}", after "${reshaping.name}" had replaced its payload, so ` +
        `starting at "${name}" would transform it twice. Retry from "source", or from where each record failed.`,
    );
  }
  return start;
}
