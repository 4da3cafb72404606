import { createHash } from 'node:crypto';
import { ConsentNeeded, type JobTraits, jsonText, mayRepeat } from '@rowmill/core';
import {
  type Connection,
  type InputHash,
  type InputKind,
  insertInputHash,
  insertRun,
  inTransaction,
  lockJob,
  type NewRun,
  type Postgres,
  type Repeat,
  selectOriginalOfCopy,
  selectRepeat,
} from '@rowmill/ledger';

/** The digest ignores the order of names, and whether a number was given as text, as `--param` gives it. */
export function digestParams(params: unknown): string {
  return createHash('sha256')
    .update(jsonText(inStandardForm(params)))
    .digest('hex');
}

function inStandardForm(value: unknown): unknown {
  if (typeof value !== 'object') return String(value);
  if (value === null || value instanceof Date || value instanceof Uint8Array) return value;
  if (Array.isArray(value)) return value.map(inStandardForm);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(
    fields.sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, field]) => [name, inStandardForm(field)]),
  );
}

/**
 * Inserts the run and its input's hash under the job's lock, so the second of two concurrent submissions sees the
 * first. A possible duplicate is admitted, and `refuseIfDuplicate` checks again when the run's turn comes.
 */
export function admitInput(
  database: Postgres,
  run: NewRun,
  hash: InputHash,
  { refuse }: { refuse: boolean },
): Promise<boolean> {
  return inTransaction(database, async (tx) => {
    const [, inserted, , earlier] = await Promise.all([
      lockJob(tx, run.job.name),
      insertRun(tx, run),
      insertInputHash(tx, run.id, hash),
      selectRepeat(tx, run.id),
    ]);
    const { traits } = run.job;
    if (refuse && earlier && traits && mayRepeat(traits, earlier) === 'no') throw duplicateOf(earlier);
    return inserted;
  });
}

export async function refuseIfDuplicate(db: Connection, runId: string, job: JobTraits): Promise<void> {
  const earlier = await selectRepeat(db, runId);
  if (earlier && mayRepeat(job, earlier) !== 'yes') throw duplicateOf(earlier);
}

/** Catches a user who corrects a whole file and submits it again, when only its failed rows should run. */
export async function refuseIfCorrectedCopy(
  db: Connection,
  runId: string,
  job: JobTraits,
  input: InputKind,
): Promise<void> {
  const earlier = await selectOriginalOfCopy(db, runId, input);
  if (!earlier || mayRepeat(job, earlier) === 'yes') return;
  const copy = `This input starts with the same records as that of run ${nameOf(earlier)}`;
  if (earlier.partial)
    throw new ConsentNeeded([
      `Run ${nameOf(earlier)} had the same rows with no _rowmill_id, so they could be written twice. Take out those that it wrote.`,
    ]);
  if (earlier.status === 'cancelled')
    throw new ConsentNeeded([`${copy}, which wrote some before it was cancelled. They could be written twice.`]);
  const remedy = earlier.status === 'stopped' ? 'Resume that run, and then send' : 'Send';
  throw new ConsentNeeded([
    `${copy}, in which some failed. Running all of it would write the others twice. ${remedy} only its failed records, corrected.`,
  ]);
}

function duplicateOf(earlier: Repeat): ConsentNeeded {
  const done = earlier.going ? 'is processing' : 'has processed';
  const stopped =
    earlier.status === 'stopped' ? ' That run has stopped at its failure limit: resume it to process the rest.' : '';
  return new ConsentNeeded([
    `Run ${nameOf(earlier)} ${done} this same input, so running it again would double its records.${stopped}`,
  ]);
}

function nameOf({ runId, inputName }: Repeat): string {
  return inputName ? `${runId} (${inputName})` : runId;
}
