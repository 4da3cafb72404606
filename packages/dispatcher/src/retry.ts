import { type Context, type Layout, SOURCE_STEP, type Step, UserError, unpack } from '@rowmill/core';
import { failurePages, homeOf, isRetriable, keyOf, type Work } from '@rowmill/engine';
import { type FailureRow, saveFirstVars, selectRunData } from '@rowmill/ledger';
import type { KeptRecord, RecordHome } from '@rowmill/steps';
import type { BlockWriter } from './block-writer.ts';
import { Claims, type Taken } from './claims.ts';
import { addParsed, type Claimed } from './parsed.ts';

const RECORDS_PER_BLOCK = 1000;

/** Loads another run's open failed records, each at the step where it starts again. They keep their indexes. */
export async function loadFailures(
  work: Work,
  retryOf: string,
  context: Context,
  writer: BlockWriter,
): Promise<{ layout: Layout; taken: Taken }> {
  const { job, run, transaction } = work;
  const earlier = await selectRunData(transaction.outside, retryOf);
  if (!earlier?.layout) throw new UserError('input', `Run ${retryOf} is no longer in the ledger.`);
  if (earlier.vars) await saveFirstVars(transaction.outside, run.id, earlier.vars);

  const layout: Layout = JSON.parse(earlier.layout);
  const claims = new Claims(work, run.retryFrom ?? undefined);
  claims.askedOf.add(retryOf);
  let home: RecordHome | undefined;
  for await (const page of failurePages(transaction.outside, retryOf, { pageSize: RECORDS_PER_BLOCK })) {
    const open = await takeOpen(
      work,
      claims,
      retryOf,
      page.map(([first]) => first as FailureRow),
    );
    if (open.length === 0) continue;
    // A record's latest failure may be in a later run, but its raw form in this one is what fits the layout.
    const raws = open.map(({ failure }) => unpack<KeptRecord>(failure.record as Uint8Array)[0]);
    // The fix may be in how the columns are declared.
    home ??= homeOf(work.engine.connectors, run.id, job.source?.relayout?.(layout, raws) ?? layout, earlier.vars, job);
    const line = (at: number) => open[at]?.failure.line ?? undefined;
    const rows = { ...home.decoder.reread(raws), raw: (at: number) => raws[at], line };
    await addParsed(work, context, writer, {
      rows,
      home,
      size: job.blockSize,
      lineages: open.map(({ claim }) => claim),
    });
  }
  return { layout: home?.layout ?? layout, taken: await claims.conclude() };
}

async function takeOpen(work: Work, claims: Claims, runId: string, failures: FailureRow[]) {
  const standings = await claims.lookUp(failures.map(({ index }) => ({ runId, index })));
  const open: { failure: FailureRow; claim: Claimed }[] = [];
  for (const [at, failure] of failures.entries()) {
    const { index } = failure;
    const from = standings[at];
    if (isRetriable(from, { runId, index })) {
      const restart = await claims.restarts.add(from);
      refuseIfReshaped(work.steps, restart.step, index, from.step);
      // Only a row that could not be read has never passed the filter.
      const filtered = from.step !== SOURCE_STEP;
      const kept = () => claims.keptOf(from);
      open.push({ failure, claim: { ...restart, from, kept, key: keyOf(from), index, filtered } });
    } else if (from?.state === 'done') {
      claims.alreadyDone++;
    } else {
      claims.leftToOthers++;
    }
  }
  return open;
}

/** Only the input and the record as it entered the step where it failed are kept. */
function refuseIfReshaped(steps: readonly Step[], start: number, index: number, failedIn: string): void {
  const failedAt = steps.findIndex(({ name }) => name === failedIn);
  const passedAlready = start > 0 ? steps.slice(start, Math.max(start, failedAt)) : [];
  const reshaping = passedAlready.find(({ verbs }) => verbs.some(({ kind }) => kind === 'map'));
  if (!reshaping) return;
  throw new UserError(
    'invalid',
    `Record ${index} failed in "${failedIn}", after "${reshaping.name}" had replaced its payload, so starting at ` +
      `"${steps[start]?.name}" would transform it twice. Retry from "source", or from where each record failed.`,
  );
}
