import {
  type Connection,
  type Ending,
  type ErrorSummary,
  hasSucceeded,
  type Status,
  statusesLeadingTo,
} from '@rowmill/core';
import { ofJob, type Phase, RUN_COLUMNS, type Run } from './runs.ts';

/** Carries a run's id when it ends or pauses. */
export const RUN_CHANNEL = 'rowmill_runs';

interface Change {
  /** Further assignments. `$1` is the run's id and `values` start at `$2`. */
  set?: string;
  where?: string;
  values?: readonly unknown[];
  /** A statement that commits with the change. It reads the changed row, if there is one, from `changed`. */
  also?: string;
}

/** The only way a status changes: a compare-and-set from a status that may lead to it. Gives the run if it changed. */
async function changeStatus(db: Connection, id: string, to: Status, change: Change = {}): Promise<Run | undefined> {
  const { set, where = 'true', values = [], also } = change;
  const from = statusesLeadingTo(to).map((status) => `'${status}'`);
  const waitedFor = to === 'paused' || statusesLeadingTo(to).includes('completing');
  const { rows } = await db.query<Run>(
    `with changed as (
       update rowmill.runs r set status = '${to}' ${set ? `, ${set}` : ''}
       where id = $1 and status in (${from}) and (${where}) returning *
     ) ${also ? `, also as (${also})` : ''}
     select ${RUN_COLUMNS} ${waitedFor ? `, pg_notify('${RUN_CHANNEL}', r.id)` : ''} from changed r`,
    [id, ...values],
  );
  return rows[0];
}

const UNIQUE_VIOLATION = '23505';

/** Starts those of the job's queued runs whose turn has come, and gives them. */
export async function startTurns(db: Connection, job: string): Promise<Run[]> {
  const { rows } = await db.query<{ id: string; loaded: boolean }>(
    `(select id, loaded from (select * from rowmill.runs where ${ofJob('$1')} and ended_at is null
        and status in ('queued', 'paused') order by job, seq limit 1) first
      where status = 'queued' and takes_turns
        and not exists (select from rowmill.runs where job = $1 and has_turn))
     union all
     (select id, loaded from rowmill.runs where job = $1 and ended_at is null and status = 'queued' and not takes_turns
      order by seq)`,
    [job],
  );
  const started: Run[] = [];
  for (const { id, loaded } of rows) {
    const run = await changeStatus(db, id, loaded ? 'running' : 'loading', {
      set: 'has_turn = true, started_at = coalesce(started_at, clock_timestamp())',
      where: `status = 'queued' and loaded = ${loaded}`,
      also: loaded ? undefined : `insert into rowmill.tasks (run_id, kind) select id, 'load' from changed`,
    }).catch((error) => {
      // Another process gave the turn to another run first.
      if (error.code !== UNIQUE_VIOLATION) throw error;
    });
    if (run) started.push(run);
  }
  return started;
}

export interface Loaded {
  total: number;
  carried: number;
  layout: string;
  shape: string;
  failureLimit: number | null;
  maxConcurrency: number | null;
  readsQuery: boolean;
  partial: boolean;
  alreadyDone: number;
  leftToOthers: number;
  keyedBy: string[];
}

/** The one update that makes a load's blocks count. It also gives each step that can hold records its gather task. */
export function publishLoad(tx: Connection, id: string, loaded: Loaded): Promise<Run | undefined> {
  const {
    total,
    layout,
    shape,
    failureLimit,
    maxConcurrency,
    readsQuery,
    partial,
    alreadyDone,
    leftToOthers,
    carried,
    keyedBy,
  } = loaded;
  return changeStatus(tx, id, 'running', {
    set: `loaded = true, loaded_at = clock_timestamp(), total = $2, layout = $3, shape = $4, failure_limit = $5,
          max_concurrency = $6, reads_query = $7, carried = $11, keyed_by = $12,
          ending = case when failed - carried_failed > $5::bigint then 'stopped' end,
          partial = $8, already_done = $9, left_to_others = $10, forced = false,
          oldest_origin = (select min(origin_seq) from rowmill.claims where run_id = $1)`,
    where: `status = 'loading' and ending is null`,
    values: [
      total,
      layout,
      shape,
      failureLimit,
      maxConcurrency,
      readsQuery,
      partial,
      alreadyDone,
      leftToOthers,
      carried,
      keyedBy,
    ],
    also: `insert into rowmill.tasks (run_id, kind, step)
           select run_id, 'gather', position from rowmill.steps join changed on run_id = changed.id
           where aggregator = 'stream' or ordered or size is not null`,
  });
}

/** Decides how the run will end. It does so once its work in flight is done. False when it is too late for that. */
export async function decideEnding(
  db: Connection,
  id: string,
  ending: 'failed' | 'cancelled',
  exceptions: Partial<Record<Phase, ErrorSummary>> = {},
): Promise<boolean> {
  const { rowCount } = await db.query(
    `update rowmill.runs r
     set ending = case when ending = 'cancelled' then ending else $2 end, exceptions = exceptions || $3,
       ended_at = null
     where id = $1 and (ended_at is null or status = 'stopped') and not published
       and not exists (select from rowmill.tasks where run_id = r.id and kind = 'complete' and lease is not null)`,
    [id, ending, exceptions],
  );
  return rowCount === 1;
}

/** Decides that the run ends `skipped`, unless it is being cancelled. */
export async function decideToSkip(tx: Connection, id: string, reason: string): Promise<void> {
  await tx.query(
    `update rowmill.runs set ending = 'skipped', reason = $2, needs_consent = true where id = $1 and ending is null`,
    [id, reason],
  );
}

const COMPLETE_TASK = `insert into rowmill.tasks (run_id, kind) select id, 'complete' from changed`;

/** Moves a run to `completing` if it has no block left, or has an ending and no work in flight. */
export function beginCompletion(db: Connection, id: string): Promise<Run | undefined> {
  return changeStatus(db, id, 'completing', {
    set: `ending = coalesce(ending, case when failed > 0 then 'completed_with_failures' else 'completed' end),
          reason = case when ending = 'skipped' then reason end, needs_consent = ending is not distinct from 'skipped',
          paused_for_plan = false, exceptions = exceptions - 'complete'`,
    where: `ended_at is null and case when ending is null
              then status = 'running' and not exists (select from rowmill.blocks where run_id = r.id)
              else (ending <> 'stopped' or status = 'running') and not exists (
                select from rowmill.tasks where run_id = r.id and ticketed_at is not null and lease is not null)
            end and (status <> 'stopped' or ending = 'cancelled')`,
    also: COMPLETE_TASK,
  });
}

/** Lets an ended run whose On Complete failed come to the same ending again. */
export function repeatCompletion(db: Connection, id: string): Promise<Run | undefined> {
  return changeStatus(db, id, 'completing', {
    set: `ended_at = null, endings = endings - 1, exceptions = exceptions - 'complete'`,
    where: `ended_at is not null and exceptions ? 'complete'`,
    also: COMPLETE_TASK,
  });
}

export interface RunEnd {
  ending: Ending;
  reason: string | null;
  needsConsent: boolean;
  /** On Complete's. */
  exception: ErrorSummary | null;
}

export function endRun(
  tx: Connection,
  run: Run,
  { ending, reason, needsConsent, exception }: RunEnd,
): Promise<Run | undefined> {
  return changeStatus(tx, run.id, ending, {
    set: `ending = $3, reason = $4, has_turn = false, endings = endings + 1, ended_at = clock_timestamp(),
          exceptions = exceptions || $5, published = $6, needs_consent = $7`,
    where: 'ending = $2',
    values: [run.ending, ending, reason, { complete: exception ?? undefined }, hasSucceeded(ending), needsConsent],
  });
}

export function markPaused(db: Connection, id: string, reason: string, forPlan = false): Promise<Run | undefined> {
  return changeStatus(db, id, 'paused', {
    set: 'reason = $2, paused_for_plan = $3',
    where: `status <> 'completing' and (ending is null or ending = 'stopped')`,
    values: [reason, forPlan],
  });
}

/** For a run whose rows could not be published. Once resumed, it has no block left, and so completes again. */
export function pauseCompletion(
  tx: Connection,
  run: Run,
  reason: string,
  needsConsent: boolean,
): Promise<Run | undefined> {
  return changeStatus(tx, run.id, 'paused', {
    set: 'ending = null, reason = $3, needs_consent = $4, forced = false',
    where: `status = 'completing' and ending = $2`,
    values: [run.ending, reason, needsConsent],
  });
}

export interface Resumption {
  /** Null is none; undefined keeps the run's. */
  failureLimit?: number | null | undefined;
  /** Accepts the risks for which the run was skipped or paused. */
  force?: boolean | undefined;
}

/** Takes a paused, stopped or skipped run back to where it was. */
export function markResumed(
  db: Connection,
  run: Run,
  { failureLimit, force }: Resumption = {},
): Promise<Run | undefined> {
  const to = !run.hasTurn ? 'queued' : run.loaded ? 'running' : 'loading';
  const limit = 'case when $4 then $5::bigint else failure_limit end';
  return changeStatus(db, run.id, to, {
    set: `reason = null, paused_for_plan = false, ended_at = null, failure_limit = ${limit},
          ending = case when failed - carried_failed > ${limit} then 'stopped' end,
          forced = forced or (needs_consent and $6), needs_consent = false, exceptions = exceptions - 'complete'`,
    where: `status in ('paused', 'stopped', 'skipped') and has_turn = $2 and loaded = $3
            and (ending is null or ending in ('stopped', 'skipped'))`,
    values: [run.hasTurn, run.loaded, failureLimit !== undefined, failureLimit, force ?? false],
    // An outage gets its full time again.
    also: `update rowmill.tasks set outage_since = null, not_before = now()
           where run_id in (select id from changed) and ticketed_at is null and outage_since is not null`,
  });
}

/** For a run that is under way. It has no effect once the run has begun to stop. */
export async function saveFailureLimit(db: Connection, id: string, limit: number | null): Promise<void> {
  await db.query(
    `update rowmill.runs set failure_limit = $2, ending = case when failed - carried_failed > $2::bigint then 'stopped' end
     where id = $1 and status = 'running' and ending is null`,
    [id, limit],
  );
}
