import { pack, unpack } from '@rowmill/core';
import type { Connection } from '@rowmill/postgres';
import pg from 'pg';
import type { Change } from './changes.ts';
import type { Run } from './runs.ts';
import type { Task } from './tasks.ts';

/** Which receipt a prepared outcome depends on, and in which of the job's databases. */
export interface Prepared {
  receipt: string;
  slot: string;
}

const PAGE_ROWS = 64;
/** Up to this size a change comes with its row, since that saves a round trip. */
const SMALL_CHANGE = 32 * 1024;

export async function insertChange(tx: Connection, receipt: string, position: number, change: Change): Promise<void> {
  await tx.query('insert into rowmill.prepared_changes values ($1, $2, $3)', [receipt, position, pack(change)]);
}

/** False if the lease is lost, the run has begun to end without waiting for this task, or a cancel has overtaken its completion. */
export async function markPrepared(
  tx: Connection,
  { ending }: Run,
  { id, lease }: Task,
  { receipt, slot }: Prepared,
): Promise<boolean> {
  const { rowCount } = await tx.query(
    `with task as (
       update rowmill.tasks set receipt = $3, receipt_slot = $4 where id = $1 and lease = $2 and receipt is null
       returning run_id, kind)
     select from rowmill.runs r, task
     where r.id = task.run_id and r.ended_at is null and (r.status = 'completing') = (task.kind = 'complete')
       and (task.kind <> 'complete' or r.ending = $5) for share of r`,
    [id, lease, receipt, slot, ending],
  );
  return rowCount === 1;
}

/** A page at a time, in the order in which they were stored. */
export async function* selectChanges(tx: Connection, receipt: string): AsyncGenerator<Change> {
  for (let from = 0; ; from += PAGE_ROWS) {
    const { rows } = await tx.query<{ position: number; length: number; change: Uint8Array | null }>(
      `select position, octet_length(change) as length, case when octet_length(change) <= ${SMALL_CHANGE} then change end as change
       from rowmill.prepared_changes where receipt = $1 and position >= $2 order by position limit ${PAGE_ROWS}`,
      [receipt, from],
    );
    for (const { position, length, change } of rows) {
      const where = `receipt = ${pg.escapeLiteral(receipt)} and position = ${position}`;
      yield unpack(
        change ?? (await tx.selectBytes(`select change from rowmill.prepared_changes where ${where}`, length)),
      );
    }
    if (rows.length < PAGE_ROWS) return;
  }
}

/** Compare and set: false unless the task still has this lease and this prepared outcome. */
export async function clearPrepared(tx: Connection, { id, lease }: Task, receipt: string): Promise<boolean> {
  const { rowCount } = await tx.query(
    `with changes as (delete from rowmill.prepared_changes where receipt = $3)
     update rowmill.tasks set receipt = null, receipt_slot = null where id = $1 and lease = $2 and receipt = $3`,
    [id, lease, receipt],
  );
  return rowCount === 1;
}

/** Those of the runs that have a prepared outcome on which no process is working. */
export async function selectRunsInDoubt(db: Connection, runIds: readonly string[]): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    'select distinct run_id as id from rowmill.tasks where run_id = any($1) and receipt is not null and lease is null',
    [runIds],
  );
  return rows.map(({ id }) => id);
}

/** For a run's completion: its other tasks' lost leases, and whether any still has a prepared outcome. */
export async function selectLooseEnds(db: Connection, runId: string): Promise<{ leases: string[]; prepared: boolean }> {
  const { rows } = await db.query<{ leases: string[]; receipt: string | null }>(
    `select to_json(lost_leases) as leases, receipt from rowmill.tasks
     where run_id = $1 and kind <> 'complete' and (ticketed_at is null or ticketed_at is not null)
       and (lost_leases <> '{}' or receipt is not null)`,
    [runId],
  );
  return { leases: rows.flatMap(({ leases }) => leases), prepared: rows.some(({ receipt }) => receipt !== null) };
}

export async function saveLostLeases(db: Connection, { id, lease }: Task, leases: readonly string[]): Promise<void> {
  await db.query('update rowmill.tasks set lost_leases = $3 where id = $1 and lease = $2', [id, lease, leases]);
}

/** Of these jobs' tasks, those that have lost leases and no holder. */
export async function selectLostLeases(
  db: Connection,
  jobs: readonly string[],
): Promise<{ id: number; job: string; leases: string[] }[]> {
  const { rows } = await db.query<{ id: number; job: string; leases: string[] }>(
    `select t.id, r.job, to_json(t.lost_leases) as leases from rowmill.tasks t
     cross join lateral (select job from rowmill.runs where id = t.run_id offset 0) r
     where t.lost_leases <> '{}' and num_nulls(t.lease) = 1 and r.job = any($1)`,
    [jobs],
  );
  return rows;
}

/** Does nothing if the task has lost another lease since, or is locked. */
export async function forgetLostLeases(db: Connection, id: number, leases: readonly string[]): Promise<void> {
  await db.query(
    `update rowmill.tasks set lost_leases = '{}' where id = (
       select id from rowmill.tasks where id = $1 and lost_leases = $2::text[] for no key update skip locked)`,
    [id, leases],
  );
}
