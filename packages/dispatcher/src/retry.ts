import {
  type Context,
  carrierOf,
  emptyOutcome,
  encodeBlocks,
  type KeptRecord,
  type Layout,
  LiveRecord,
  type Place,
  type RecordHome,
  SOURCE_STEP,
  type Step,
  type StepCounts,
  UserError,
  unpack,
} from '@rowmill/core';
import { failurePages, homeOf, isRetriable, keyOf, type Restart, type Work } from '@rowmill/engine';
import { type FailureRow, type NewClaim, type OpenRecord, saveFirstVars, selectRunData } from '@rowmill/ledger';
import type { BlockWriter } from './block-writer.ts';
import { Claims, type Taken } from './claims.ts';
import { FIRST_PLACE, passesFilter } from './filter.ts';

const RECORDS_PER_BLOCK = 1000;

interface Retried {
  /** In the run that is retried. Its raw form fits that run's layout. */
  failure: FailureRow;
  /** Its latest failure, which may be in a later retry. */
  open: OpenRecord;
  restart: Restart;
}

/** Loads another run's open failed records, each at the step where it starts again. They keep their indexes. */
export async function loadFailures(
  work: Work,
  retryOf: string,
  context: Context,
  writer: BlockWriter,
): Promise<{ layout: Layout; taken: Taken }> {
  const { job, run, session } = work;
  const earlier = await selectRunData(session.outside, retryOf);
  if (!earlier?.layout) throw new UserError('input', `Run ${retryOf} is no longer in the ledger.`);
  if (earlier.vars) await saveFirstVars(session.outside, run.id, earlier.vars);

  const layout: Layout = JSON.parse(earlier.layout);
  const claims = new Claims(work, run.retryFrom ?? undefined);
  claims.askedOf.add(retryOf);
  let home: RecordHome | undefined;
  for await (const page of failurePages(session.outside, retryOf, { pageSize: RECORDS_PER_BLOCK })) {
    const records = await takeOpen(
      work,
      claims,
      retryOf,
      page.map(([first]) => first as FailureRow),
    );
    if (records.length === 0) continue;
    const raws = records.map(({ failure }) => kept(failure)[0]);
    // The fix may be in how the columns are declared.
    home ??= homeOf(run.id, job.source?.relayout?.(layout, raws) ?? layout, earlier.vars);
    await addRecords(work, context, writer, { records, raws, home });
  }
  return { layout: home?.layout ?? layout, taken: await claims.conclude() };
}

function kept({ record }: Pick<FailureRow, 'record'>): KeptRecord {
  return unpack<KeptRecord>(record as Uint8Array);
}

async function takeOpen(work: Work, claims: Claims, runId: string, failures: FailureRow[]): Promise<Retried[]> {
  const standings = await claims.lookUp(failures.map(({ index }) => ({ runId, index })));
  const records: Retried[] = [];
  for (const [at, failure] of failures.entries()) {
    const open = standings[at];
    if (isRetriable(open, { runId, index: failure.index })) {
      const restart = await claims.restarts.add(open);
      refuseIfReshaped(work.steps, restart.step, failure.index, open.step);
      records.push({ failure, open, restart });
    } else if (open?.state === 'done') {
      claims.alreadyDone++;
    } else {
      claims.leftToOthers++;
    }
  }
  return records;
}

async function addRecords(
  { job, steps }: Work,
  context: Context,
  writer: BlockWriter,
  { records, raws, home }: { records: Retried[]; raws: unknown[]; home: RecordHome },
): Promise<void> {
  const rows = home.decoder.reread(raws);
  const states = records.map(({ open }) => kept(open));
  const carrier = carrierOf(
    {
      raw: (at) => raws[at],
      line: (at) => records[at]?.failure.line ?? undefined,
      key: (at) => keyOf((records[at] as Retried).open),
      entry: (at) => states[at]?.[1],
    },
    home,
  );

  const outcome = emptyOutcome();
  const claims: NewClaim[] = [];
  const entering = steps.map((): LiveRecord[] => []);
  const flushing = steps.map((): LiveRecord[] => []);
  for (const [at, { failure, open, restart }] of records.entries()) {
    const { step, atAggregator, written } = restart;
    const [, entry, afterVerbs] = states[at] as KeptRecord;
    const state = (atAggregator && afterVerbs) || (step > 0 && entry) || undefined;
    const [payload, vars] = state ?? [rows.payloads[at], undefined];
    const record = new LiveRecord(carrier, at, failure.index, payload, vars);
    claims.push({ index: failure.index, from: open, written });
    // Only a row that could not be read has never passed the filter.
    const filter = open.step === SOURCE_STEP ? job.filter : undefined;
    if (!(await passesFilter({ filter }, context, outcome, record, state ? undefined : rows.unreadable.get(at))))
      continue;

    const skipsVerbs = atAggregator && !record.failed;
    (skipsVerbs ? flushing : entering)[step]?.push(record);
    if (skipsVerbs) (writer.tally.steps[step] as StepCounts).accepted++;
    for (const skipped of writer.tally.steps.slice(0, step)) skipped.skipped++;
  }
  const blocks = steps.flatMap((_, step) => [
    ...encodeBlocks(entering[step] ?? [], { ...FIRST_PLACE, step }, job.blockSize),
    ...encodeBlocks(flushing[step] ?? [], pastVerbs(step), job.blockSize),
  ]);
  await writer.add(blocks, outcome.failures, claims);
}

function pastVerbs(step: number): Place {
  return { step, stage: 'flush', verb: 0 };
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
