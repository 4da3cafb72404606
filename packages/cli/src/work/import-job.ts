import { describeTable, insertInto, sourceForTable, upsertInto } from '@rowmill/connectors';
import { type Connection, type Job, JobError, job, toJob, UserError, unpack } from '@rowmill/core';
import type { Engine } from '@rowmill/engine';
import { selectRunData } from '@rowmill/ledger';
import type { ImportTask } from './task.ts';

type ImportCall = Pick<ImportTask, 'into' | 'key' | 'maxFailedRecords' | 'dateOrder' | 'sheet' | 'timeZone'>;

/** A run's parameters hold the call, so that `resume` and `retry` can make the job again without a job file. */
const CALL = 'rowmill import';

export function importParams({
  into,
  key,
  maxFailedRecords,
  dateOrder,
  sheet,
  timeZone,
}: ImportCall): Record<string, unknown> {
  return { [CALL]: JSON.stringify({ into, key, maxFailedRecords, dateOrder, sheet, timeZone }) };
}

export async function findImport(engine: Engine, id: string): Promise<ImportCall | undefined> {
  const data = await selectRunData(engine.database, id);
  const call = data && unpack<Record<string, string> | undefined>(data.params)?.[CALL];
  return call ? JSON.parse(call) : undefined;
}

/** An upsert can be repeated, and an empty table has nothing to double. */
export async function couldDoubleRows(db: Connection, { into, key }: ImportCall): Promise<boolean> {
  if (key) return false;
  const table = await describeTable(db, into);
  const { rows } = await db.query("select where has_any_column_privilege($1, 'select')", [table.sql]);
  return rows.length === 0 || (await db.query(`select from ${table.sql} limit 1`)).rows.length > 0;
}

/** The built-in job behind `rowmill import`. Each table has its own, so imports into one table take turns. */
export async function importJob(db: Connection, call: ImportCall): Promise<Job> {
  const { into, key, maxFailedRecords, dateOrder, sheet, timeZone } = call;
  const table = await describeTable(db, into).catch((error) => {
    throw error instanceof JobError ? new UserError('not-found', error.message) : error;
  });
  const { rows: notNull } = await db.query<{ name: string }>(
    'select attname as name from pg_attribute where attrelid = $1::regclass and attnotnull',
    [table.sql],
  );
  const columns = table.columns
    .filter(({ generated }) => !generated)
    .map(({ name, type, kind, fallback }) => ({
      name,
      type,
      isWhole: kind === 'integer',
      required: !fallback && notNull.some((row) => row.name === name),
    }));
  const name = `import-${into.replace(/[^\p{L}\p{N}._-]+/gu, '_')}`.slice(0, 100);
  return toJob(
    job(name, { timeZone, maxFailedRecords })
      .from(sourceForTable(columns, { dateOrder, sheet }))
      .step('import', (s) => s.aggregate(key ? upsertInto(into, { key }) : insertInto(into))),
  );
}
