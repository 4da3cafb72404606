import type { Connection, Postgres } from '@rowmill/postgres';
import type { Part } from '@rowmill/steps';
import { RUN_COLUMNS, type Run } from './runs.ts';
import { isInStep, type TaskKind, WANTED } from './tickets.ts';

/** A leased task. Only the owner of `lease` can commit the task's work. */
export interface Task {
  id: number;
  lease: string;
  kind: TaskKind;
  /** The step's position; 0 for a task that has no step. */
  step: number;
  /** For a gather task of a keyed step. */
  lane: number | null;
  attempt: number;
  expiries: number;
  crashes: number;
  suspect: boolean;
  narrowTo: number | null;
  narrowUntil: number | null;
  /** For how many milliseconds outages have blocked the task. */
  outageAge: number;
  /** False if the run has stopped running, or the step has backed off, since the ticket was sent. */
  startable: boolean;
  /** The positions of the run's steps that are waiting out an outage. */
  backedOffSteps: number[];
  /** An earlier holder's outcome, which must be resolved before anything else happens to the task. */
  prepared: { receipt: string; slot: string } | null;
  /** Earlier leases, whose transactions another database may still have open. */
  lostLeases: string[];
  /** For a run's completion: the last thing that it has committed. */
  milestone: 'published' | 'on complete' | null;
}

export interface LeaseRequest {
  id: number;
  generation: number;
  lease: string;
  holder: string;
}

/** Takes the lease, unless the ticket is out of date or has been claimed already. */
export async function claimTask(db: Connection, claim: LeaseRequest): Promise<{ task: Task; run: Run } | undefined> {
  const { rows } = await db.query<Run & { task: Task }>(
    `update rowmill.tasks t set lease = $3, holder = $4, renewed_at = clock_timestamp()
     from rowmill.runs r
     where t.id = $1 and t.generation = $2 and t.ticketed_at is not null and t.lease is null and r.id = t.run_id
     returning ${RUN_COLUMNS}, json_build_object(
       'id', t.id, 'lease', t.lease, 'kind', t.kind, 'step', coalesce(t.step, 0), 'lane', t.lane, 'attempt', t.attempt,
       'expiries', t.expiries, 'crashes', t.crashes, 'suspect', t.suspect,
       'narrowTo', t.narrow_to, 'narrowUntil', t.narrow_until,
       'outageAge', coalesce(extract(epoch from now() - t.outage_since) * 1000, 0)::bigint,
       'startable', ${WANTED}, 'lostLeases', t.lost_leases, 'milestone', t.milestone,
       'prepared', case when t.receipt is not null then json_build_object('receipt', t.receipt, 'slot', t.receipt_slot) end,
       'backedOffSteps', array(select position from rowmill.steps where run_id = r.id and wait_until > now())) as task`,
    [claim.id, claim.generation, claim.lease, claim.holder],
  );
  if (!rows[0]) return undefined;
  const { task, ...run } = rows[0];
  if (isInStep(task.kind) && task.backedOffSteps.includes(task.step) && !task.prepared) task.startable = false;
  return { task, run };
}

/** Renews leases, and returns those whose work should stop: the lease is `lost`, or the run was cancelled. */
export async function renewLeases(
  db: Connection,
  owned: readonly Pick<Task, 'id' | 'lease'>[],
): Promise<{ lease: string; lost: boolean }[]> {
  const { rows } = await db.query<{ lease: string; lost: boolean }>(
    `with owned as (select * from unnest($1::bigint[], $2::text[]) as owned(id, lease)),
     renewed as (
       update rowmill.tasks set renewed_at = clock_timestamp() where id = any(array(
         select id from rowmill.tasks where id = any($1) and lease = any($2) for no key update skip locked))
     )
     select owned.lease, t.id is null as lost from owned
     left join rowmill.tasks t on t.id = owned.id and t.lease = owned.lease left join rowmill.runs r on r.id = t.run_id
     where t.id is null or (r.ending = 'cancelled' and t.kind <> 'complete' and t.receipt is null)`,
    [owned.map(({ id }) => id), owned.map(({ lease }) => lease)],
  );
  return rows;
}

/** Keeps the lease from expiring until the transaction ends. False when it is lost already. */
export async function pinLease(tx: Connection, { id, lease }: Task): Promise<boolean> {
  const { rowCount } = await tx.query('select from rowmill.tasks where id = $1 and lease = $2 for key share', [
    id,
    lease,
  ]);
  return rowCount === 1;
}

/** Removes a finished task, and its block if it has one. False when the lease is lost. */
export async function deleteTask(tx: Connection, { id, lease }: Task): Promise<boolean> {
  const { rowCount } = await tx.query(
    `with task as (delete from rowmill.tasks where id = $1 and lease = $2 returning id),
       block as (delete from rowmill.blocks where id = (select id from task))
     select from task`,
    [id, lease],
  );
  return rowCount === 1;
}

export async function saveMilestone(
  tx: Connection,
  { id, lease }: Task,
  milestone: Task['milestone'],
): Promise<boolean> {
  const update = 'update rowmill.tasks set milestone = $3 where id = $1 and lease = $2';
  return (await tx.query(update, [id, lease, milestone])).rowCount === 1;
}

/** What is left of a block when its first records are done. */
export type Remainder = Pick<Part, 'firstIndex' | 'count'>;

/** Removes the finished records from the task's block, and keeps the lease. False when the lease is lost. */
export async function trimTask(
  tx: Connection,
  { id, lease }: Task,
  { firstIndex, count }: Remainder,
): Promise<boolean> {
  const { rowCount } = await tx.query(
    `with task as (update rowmill.tasks set outage_since = null where id = $1 and lease = $2 returning id)
     update rowmill.blocks set first_index = $3, count = $4 where id = (select id from task)`,
    [id, lease, firstIndex, count],
  );
  return rowCount === 1;
}

export interface Release {
  /** Milliseconds before the task may start again. */
  delay?: number;
  /** The message of the outage that blocked the task. */
  outage?: string | undefined;
  /** The task ran without crashing its process, which resets its count of crashes. */
  survived?: boolean;
  attempt?: number;
  narrow?: { to: number; until: number } | null;
}

/** Releases a task for a later ticket, and a lane's behind the other lanes. Waits for any transaction that pins the lease. False when the lease is lost. */
export async function releaseTask(db: Connection, task: Task, release: Release = {}): Promise<boolean> {
  const { delay = 0, outage = null, survived = false, attempt = task.attempt } = release;
  const { to, until } =
    release.narrow === undefined ? { to: task.narrowTo, until: task.narrowUntil } : (release.narrow ?? {});
  const { rowCount } = await db.query(
    `update rowmill.tasks set lease = null, holder = null, ticketed_at = null,
       not_before = clock_timestamp() + $3::float8 * interval '1ms', attempt = $6, narrow_to = $7, narrow_until = $8,
       outage_since = case when $4::text is not null then coalesce(outage_since, now()) when not $5 then outage_since end,
       outage_reason = coalesce($4, outage_reason),
       first_index = case when lane is null then first_index else nextval('rowmill.task_ids') end,
       crashes = case when $5 then 0 else crashes end,
       suspect = case when $5 then $7::int is not null else suspect end
     where id = (select id from rowmill.tasks where id = $1 and lease = $2 for update)`,
    [task.id, task.lease, delay, outage, survived, attempt, to, until],
  );
  return rowCount === 1;
}

export interface Outage extends Pick<Task, 'kind' | 'step'> {
  runId: string;
  reason: string;
}

/**
 * Each run's longest outage, if it has lasted a second. Shorter ones are usually blocks that met each other's locks.
 */
export async function selectOutages(db: Connection, runIds: readonly string[]): Promise<Outage[]> {
  const { rows } = await db.query<Outage>(
    `select t.* from unnest($1::text[]) as r(id), lateral (
       select run_id as "runId", kind, coalesce(step, 0) as step, outage_reason as reason from rowmill.tasks
       where run_id = r.id and outage_since < now() - interval '1s' and outage_reason is not null
       order by outage_since limit 1) t`,
    [runIds],
  );
  return rows;
}

/**
 * SQL: terminates the session whose `application_name` is the lease, so that its locks are freed. The database is
 * checked because a copy on the same server has the same leases.
 */
const endTransaction = (lease: string): string => `select count(pg_terminate_backend(pid)) from pg_stat_activity
  where application_name = ${lease} and usename = current_user and datname = current_database()`;

/** Call after a connection breaks, because the server may still have its transaction open. */
export async function endLostTransaction(db: Connection, { lease }: Task): Promise<void> {
  await db.query(endTransaction('$1'), [lease]);
}

/** A lease lasts this long without renewal, and twice as long after each expiry. */
const LEASE = `interval '10s'`;
export const RENEWAL_INTERVAL = 1000;
/**
 * A lease's owner is dead if it has lost its connection and missed a renewal. An owner that is still connected is only
 * slow.
 */
const DEAD = `t.renewed_at < now() - interval '1500ms'
  and not exists (select from pg_stat_activity where application_name = t.holder and datname = current_database())`;

export interface Expired {
  runId: string;
  kind: TaskKind;
  dead: boolean;
}

/**
 * Expires the leases of dead and unresponsive processes, except the leases in `own`, and ends their transactions. Every
 * task of a dead process becomes a suspect. The crash counts against all of those tasks, or only against one that was
 * already a suspect. It counts against none if the database server restarted. A completion's outage starts afresh, as
 * the time with a lost holder does not show that a database is gone.
 */
export async function expireLeases(database: Postgres, own: () => string[]): Promise<Expired[]> {
  const { housekeeping, embedded } = database;
  const lapsed = `t.ticketed_at is not null and t.lease <> all($1) and t.lease is not null
    and (t.renewed_at < now() - ${LEASE} * 2 ^ least(t.expiries, 12) or ${DEAD})`;
  const ending = `select (${endTransaction('t.lease')}) from rowmill.tasks t where ${lapsed}`;
  if ((await housekeeping.query(ending, [own()])).rowCount === 0) return [];
  const { rows } = await housekeeping.query<Expired>(
    `with lapsed as (
       select id, holder, suspect, ${DEAD} as dead, not $2 and renewed_at < pg_postmaster_start_time() as cut_off
       from rowmill.tasks t where ${lapsed} for update skip locked
     ), judged as (
       select id, not (dead or cut_off) as slow, dead and not cut_off as dead,
         suspect or not bool_or(suspect) over (partition by holder) as blamed
       from lapsed
     )
     update rowmill.tasks t set lease = null, holder = null, ticketed_at = null, lost_leases = lost_leases || lease,
       expiries = expiries + slow::int, crashes = crashes + (dead and blamed)::int, suspect = suspect or dead,
       outage_since = case when kind <> 'complete' then outage_since end
     from judged where t.id = judged.id returning run_id as "runId", kind, dead`,
    [own(), embedded],
  );
  return rows;
}
