import { countRecords, type JobTraits, keysOf, mayRepeat, sinksOf, worksByHandlers } from '@rowmill/core';
import {
  type Connection,
  countLostClaims,
  type JobRow,
  type Run,
  selectLaterReading,
  selectLaterRejectsWithoutIds,
  selectLaterRepeat,
  selectLaterRun,
  selectRunNotKeyedBy,
  selectWritesSince,
} from '@rowmill/ledger';
import { requireJob } from './submit.ts';

export interface LateRecords {
  job: string;
  traits: JobTraits;
  /** The `seq` of the oldest run that read the records. */
  since: number;
  /** The runs that the records come from. */
  runIds: Iterable<string>;
  /** True for a selection of failed records; false for the unprocessed rest of a run. */
  partial: boolean;
}

/** The risks of writing an old run's records after later runs of the job have written theirs. */
export async function risksOfLateRecords(db: Connection, late: LateRecords): Promise<string[]> {
  const risks: string[] = [];
  for (const id of late.runIds) {
    const repeat = await selectLaterRepeat(db, id);
    if (!repeat || mayRepeat(late.traits, { ...repeat, going: false }) === 'yes') continue;
    risks.push(`Run ${repeat.runId} has loaded the input of run ${id} too, so these records may be written twice.`);
  }
  const { job, traits, since, partial } = late;
  const later = await selectLaterRun(db, job, since);
  const keys = keysOf(traits);
  const unkeyed = keys.length > 0 && (await selectRunNotKeyedBy(db, job, partial ? since : since + 1, keys));
  if (later && (await mayOverwrite(db, late))) {
    risks.push(`These records could write stale data, because the later run ${later.id} of "${job}" has loaded since.`);
  } else if (unkeyed) {
    risks.push(
      `These records could write stale data, because run ${unkeyed.id} kept no note of the keys that it wrote.`,
    );
  }
  return partial ? [...risks, ...(await risksOfUnseenRepairs(db, late))] : risks;
}

/** A later run may have repaired the failed records without claiming them. */
async function risksOfUnseenRepairs(db: Connection, { job, traits, since }: LateRecords): Promise<string[]> {
  const [reading, rejects] = await Promise.all([
    selectLaterReading(db, job, since),
    selectLaterRejectsWithoutIds(db, job, since),
  ]);
  if (!reading && !rejects) return [];
  if (mayRepeat(traits, { ...(await selectWritesSince(db, job, since)), going: false }) === 'yes') return [];
  const cause = reading
    ? `The later run ${reading.id} has read the source again`
    : `Run ${rejects?.id} was a rejects file with no ids`;
  return [`${cause}, so these records may be written twice.`];
}

/** Assumed for a job whose row in the ledger is older than the `traits` column. */
const UNKNOWN_TRAITS: JobTraits = { duplicates: 'refuse', steps: [] };

/** The risks of resuming a stopped or skipped run. */
export async function risksOfResuming(db: Connection, run: Run, job: JobRow | undefined): Promise<string[]> {
  const traits = (job ?? (await requireJob(db, run.job))).traits ?? UNKNOWN_TRAITS;
  const since = run.partial ? (run.oldestOrigin ?? run.seq) : run.seq;
  const risks = await risksOfLateRecords(db, { job: run.job, traits, since, runIds: [run.id], partial: run.partial });
  if (
    run.readsQuery &&
    mayRepeat(traits, { ...(await selectWritesSince(db, run.job, run.seq)), going: false }) !== 'yes'
  ) {
    const [later, lost] = await Promise.all([selectLaterRun(db, run.job, run.seq), countLostClaims(db, run.id)]);
    if (later) risks.push(`The later run ${later.id} has read the query again, so these rows may be written twice.`);
    else if (lost > 0)
      risks.push(`Another run has taken ${countRecords(lost)} of this one since, which may be written twice.`);
  }
  // `force` would also override the reason for the skip, so list that reason too.
  return risks.length > 0 && run.status === 'skipped' ? [run.reason ?? '', ...risks] : risks;
}

async function mayOverwrite(db: Connection, { job, traits, since, partial }: LateRecords): Promise<boolean> {
  if (sinksOf(traits).some(({ overwrites }) => overwrites === 'always' || (overwrites && !partial))) return true;
  const { wrote, overwrote } = await selectWritesSince(db, job, since);
  // Handlers that write nothing to the database must act on another system, where they may overwrite anything.
  const onlyVerbs = worksByHandlers(traits) && traits.steps.every(({ aggregator }) => aggregator === null);
  return overwrote || (onlyVerbs && !wrote);
}
