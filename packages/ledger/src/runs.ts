import type { Connection, Ending, ErrorSummary, Status } from '@rowmill/core';

export type Phase = 'input' | 'load' | 'complete';

export interface StoredInput {
  kind: 'file' | 'records';
  bytes: number;
  name?: string;
  contentType?: string;
  encoding?: string;
}

export interface Run {
  id: string;
  job: string;
  status: Status;
  ending: Ending | null;
  endings: number;
  reason: string | null;
  pausedForPlan: boolean;
  hasTurn: boolean;
  input: StoredInput | null;
  retryOf: string | null;
  retryFrom: string | null;
  shape: string | null;
  maxConcurrency: number | null;
  loaded: boolean;
  readsQuery: boolean;
  failureLimit: number | null;
  total: number;
  successful: number;
  failed: number;
  /** What counts against the limit: the failed records that were not carried over from an earlier run. */
  newlyFailed: number;
  exceptions: Partial<Record<Phase, ErrorSummary>>;
  createdAt: Date;
  startedAt: Date | null;
  endedAt: Date | null;
  /** Milliseconds since its turn came, until it ended. */
  elapsed: number;
}

export const RUN_COLUMNS = `r.id, r.job, r.status, r.ending, r.endings, r.reason, r.paused_for_plan as "pausedForPlan",
  r.has_turn as "hasTurn", r.input, r.retry_of as "retryOf", r.retry_from as "retryFrom", r.shape,
  r.max_concurrency as "maxConcurrency", r.loaded, r.reads_query as "readsQuery", r.failure_limit as "failureLimit",
  r.failed - r.carried_failed as "newlyFailed",
  r.total, r.successful, r.failed, r.exceptions, r.created_at as "createdAt", r.started_at as "startedAt",
  r.ended_at as "endedAt",
  coalesce(extract(epoch from coalesce(r.ended_at, clock_timestamp()) - r.started_at) * 1000, 0)::bigint as elapsed`;

export interface NewRun {
  id: string;
  job: string;
  params: Uint8Array;
  input?: StoredInput;
  idempotencyKey?: string;
  fingerprint?: string;
  retryOf?: string;
  retryFrom?: string;
}

/** False when the job is unknown, the idempotency key is taken, or some of the input is no longer stored. */
export async function insertRun(db: Connection, run: NewRun): Promise<boolean> {
  const { rowCount } = await db.query(
    `insert into rowmill.runs (id, job, takes_turns, params, input, idempotency_key, fingerprint, retry_of, retry_from)
     select $1, name, takes_turns, $3, $4, $5, $6, $7, $8 from rowmill.jobs
     where name = $2 and (select coalesce(sum(octet_length(bytes)), 0) from rowmill.inputs where run_id = $1) = $9
     on conflict (job, idempotency_key) where idempotency_key is not null do nothing`,
    [
      ...[run.id, run.job, run.params, run.input, run.idempotencyKey, run.fingerprint, run.retryOf, run.retryFrom],
      run.input?.bytes ?? 0,
    ],
  );
  return rowCount === 1;
}

async function selectRuns(db: Connection, clause: string, values: readonly unknown[]): Promise<Run[]> {
  const { rows } = await db.query<Run>(`select ${RUN_COLUMNS} from rowmill.runs r where ${clause}`, values);
  return rows;
}

export async function selectRun(db: Connection, id: string): Promise<Run | undefined> {
  return (await selectRuns(db, 'id = $1', [id]))[0];
}

export async function selectRunByKey(db: Connection, job: string, idempotencyKey: string): Promise<Run | undefined> {
  return (await selectRuns(db, 'job = $1 and idempotency_key = $2', [job, idempotencyKey]))[0];
}

/** An unended run of the same parameters and input, unless it is on its way to being cancelled. */
export async function selectRunByFingerprint(db: Connection, job: string, print: string): Promise<Run | undefined> {
  const clause = `job = $1 and fingerprint = $2 and ended_at is null and ending is distinct from 'cancelled'`;
  return (await selectRuns(db, `${clause} order by seq limit 1`, [job, print]))[0];
}

/** The job's newest loaded run of a file with this fingerprint or this name. `same` says that it is the former. */
export async function selectLastRunOfFile(
  db: Connection,
  job: string,
  file: { fingerprint: string | undefined; name: string | undefined },
): Promise<(Run & { same: boolean }) | undefined> {
  const { rows } = await db.query<Run & { same: boolean }>(
    `select ${RUN_COLUMNS}, (fingerprint = $2) is true as same from rowmill.runs r
     where job = $1 and loaded and (fingerprint = $2 or input ->> 'name' = $3) order by seq desc limit 1`,
    [job, file.fingerprint, file.name],
  );
  return rows[0];
}

export function selectUnendedRuns(db: Connection): Promise<Run[]> {
  return selectRuns(db, 'ended_at is null order by seq', []);
}

export function selectRetries(db: Connection, id: string): Promise<Run[]> {
  return selectRuns(db, 'retry_of = $1 order by seq', [id]);
}

/** The run that a queued run waits for. */
export async function selectRunAhead(db: Connection, id: string): Promise<Run | undefined> {
  const clause = `ended_at is null and exists (
    select from rowmill.runs q
    where q.id = $1 and q.status = 'queued' and q.takes_turns and r.job = q.job and (r.has_turn or r.seq < q.seq))`;
  return (await selectRuns(db, `${clause} order by has_turn desc, seq limit 1`, [id]))[0];
}

/** The newest run of the same job that has loaded since this one, apart from this one's own retries. */
export async function selectLaterRun(db: Connection, id: string): Promise<Run | undefined> {
  const clause = `loaded and retry_of is distinct from $1
    and exists (select from rowmill.runs e where e.id = $1 and r.job = e.job and r.seq > e.seq)`;
  return (await selectRuns(db, `${clause} order by seq desc limit 1`, [id]))[0];
}

export interface RunFilter {
  job?: string;
  status?: Status;
  /** Only runs submitted before the one with this id. */
  before?: string;
  limit: number;
}

export function selectRunPage(db: Connection, { job, status, before, limit }: RunFilter): Promise<Run[]> {
  return selectRuns(
    db,
    `($1::text is null or job = $1) and ($2::text is null or status = $2)
     and ($3::text is null or seq < (select seq from rowmill.runs where id = $3)) order by seq desc limit $4`,
    [job, status, before, limit],
  );
}

export interface RunTotals {
  job: string;
  status: Status;
  runs: number;
  successful: number;
  failed: number;
}

export async function selectRunTotals(db: Connection): Promise<RunTotals[]> {
  const { rows } = await db.query<RunTotals>(
    `select job, status, count(*) as runs, sum(successful)::bigint as successful, sum(failed)::bigint as failed
     from rowmill.runs group by job, status order by job, status`,
  );
  return rows;
}

/** The bulky part of a run, which does not change once it has loaded. */
export interface RunData {
  params: Uint8Array;
  vars: Uint8Array | null;
  layout: string | null;
  carried: number;
}

export async function selectRunData(db: Connection, id: string): Promise<RunData | undefined> {
  const { rows } = await db.query<RunData>('select params, vars, layout, carried from rowmill.runs where id = $1', [
    id,
  ]);
  return rows[0];
}

export async function saveFirstVars(tx: Connection, id: string, vars: Uint8Array): Promise<void> {
  await tx.query('update rowmill.runs set vars = $2 where id = $1', [id, vars]);
}

/** Shows how far a load has got. False when the run no longer wants it. */
export async function saveLoadProgress(db: Connection, id: string, total: number): Promise<boolean> {
  const { rowCount } = await db.query(
    `update rowmill.runs set total = $2 where id = $1 and status = 'loading' and ending is null`,
    [id, total],
  );
  return rowCount === 1;
}
