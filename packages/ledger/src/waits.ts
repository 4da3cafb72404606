import type { Connection } from '@rowmill/postgres';
import type { Task } from './tasks.ts';

export interface LockWait {
  pid: number;
  /**
   * Null if the lock is not on a table. A wait for a row often shows only as a wait for the transaction that locked the
   * row.
   */
  table: string | null;
  /** The first blocking process, or 0 for a prepared transaction. */
  blocker: number | null;
}

/** The Postgres processes among `pids` that are waiting for a lock. */
export async function selectLockWaits(db: Connection, pids: readonly number[]): Promise<LockWait[]> {
  if (pids.length === 0) return [];
  const { rows } = await db.query<LockWait>(
    `select pid, null as table, (pg_blocking_pids(pid))[1] as blocker
     from pg_stat_activity where pid = any($1) and wait_event_type = 'Lock'`,
    [pids],
  );
  if (rows.length === 0) return [];
  const tables = await db
    .query<LockWait>(
      `select pid, (pg_identify_object('pg_class'::regclass, relation, 0)).identity as table from pg_locks
       where pid = any($1) and relation is not null and (not granted or locktype = 'tuple')`,
      [pids],
    )
    // A server may hide pg_locks, and the table's name is optional.
    .catch(() => ({ rows: [] }));
  return rows.map((wait) => ({ ...wait, table: tables.rows.find(({ pid }) => pid === wait.pid)?.table ?? null }));
}

/** Records what leased tasks are waiting for. Each entry is valid for two seconds. */
export async function saveWaits(
  db: Connection,
  waits: readonly (Task & { reason: string; isLock: boolean })[],
): Promise<void> {
  if (waits.length === 0) return;
  await db.query(
    `update rowmill.tasks t set wait_reason = w.reason, wait_is_lock = w."isLock", wait_seen_at = now()
     from (select id, reason, "isLock" from rowmill.tasks
           join json_to_recordset($1) as given(id bigint, lease text, reason text, "isLock" boolean) using (id, lease)
           for no key update of tasks skip locked) w
     where t.id = w.id`,
    [JSON.stringify(waits.map(({ id, lease, reason, isLock }) => ({ id, lease, reason, isLock })))],
  );
}

export interface Wait extends Pick<Task, 'kind' | 'step'> {
  runId: string;
  reason: string;
}

/** One wait for each run. A wait for a lock is preferred, because it may cause the others. */
export async function selectWaits(db: Connection, runIds: readonly string[]): Promise<Wait[]> {
  const { rows } = await db.query<Wait>(
    `select distinct on (run_id) run_id as "runId", kind, coalesce(step, 0) as step, wait_reason as reason
     from rowmill.tasks where run_id = any($1) and ticketed_at is not null and wait_seen_at > now() - interval '2s'
     order by run_id, wait_is_lock desc, id`,
    [runIds],
  );
  return rows;
}
