// The two tables are named after the first triggers that used them, and serve every trigger.

import type { TriggerState } from '@rowmill/core';
import type { Connection } from '@rowmill/postgres';

export function triggerTimes(db: Connection, job: string): TriggerState<Date> {
  return stateIn(db, job, { table: 'rowmill.schedules', key: 'schedule', value: 'due_at' });
}

export function triggerTexts(db: Connection, job: string): TriggerState<string> {
  return stateIn(db, job, { table: 'rowmill.watched_files', key: 'version', value: 'run_id' });
}

function stateIn<Value>(
  db: Connection,
  job: string,
  names: Record<'table' | 'key' | 'value', string>,
): TriggerState<Value> {
  const { table, value } = names;
  const row = `job = $1 and ${names.key} = $2`;
  return {
    async get(key) {
      const { rows } = await db.query<{ value: Value }>(`select ${value} as value from ${table} where ${row}`, [
        job,
        key,
      ]);
      return rows[0]?.value;
    },
    async set(key, expected, next) {
      const { rowCount } = await (expected === undefined
        ? db.query(`insert into ${table} values ($1, $2, $3) on conflict do nothing`, [job, key, next])
        : db.query(`update ${table} set ${value} = $3 where ${row} and ${value} = $4`, [job, key, next, expected]));
      return rowCount > 0;
    },
  };
}

/** True for one caller only. Other callers wait until that caller's transaction ends. */
export async function finishKey(tx: Connection, job: string, key: string): Promise<boolean> {
  const { rowCount } = await tx.query(
    'update rowmill.watched_files set finished = true where job = $1 and version = $2 and not finished',
    [job, key],
  );
  return rowCount > 0;
}

export async function selectNow(db: Connection): Promise<Date> {
  const { rows } = await db.query<{ now: Date }>('select now()');
  return rows[0]?.now as Date;
}

/** Whether a run whose idempotency key starts with `keyPrefix` is still waiting for its turn. */
export async function hasQueuedRun(db: Connection, job: string, keyPrefix: string): Promise<boolean> {
  const { rowCount } = await db.query(
    `select from rowmill.runs
     where job = $1 and ended_at is null and status = 'queued' and starts_with(idempotency_key, $2) limit 1`,
    [job, keyPrefix],
  );
  return rowCount > 0;
}
