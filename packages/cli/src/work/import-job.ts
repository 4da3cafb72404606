import { type Connection, type Job, JobError, job, toJob, UserError, unpack } from '@rowmill/core';
import type { Engine } from '@rowmill/engine';
import { fieldChooser, type ReadingOptions, sourceForTable } from '@rowmill/formats';
import { selectRunData, undoInputsIfEmpty } from '@rowmill/ledger';
import { describeTable, insertInto, upsertInto } from '@rowmill/sql';
import type { ImportTask } from './task.ts';

/** A call that 0.1 stored has its `dateOrder` and `sheet` here. Reading options are now stored with the input. */
type ImportCall = Pick<ImportTask, 'into' | 'key' | 'maxFailedRecords' | 'timeZone' | 'map' | 'leaveOut'> &
  Pick<ReadingOptions, 'dateOrder' | 'sheet'>;

/** A run's parameters hold the call, so that `resume` and `retry` can make the job again without a job file. */
const CALL = 'rowmill import';

export function importParams(call: ImportCall): Record<string, unknown> {
  const { into, key, maxFailedRecords, timeZone, map, leaveOut } = call;
  return { [CALL]: JSON.stringify({ into, key, maxFailedRecords, timeZone, map, leaveOut }) };
}

export async function findImport(engine: Engine, id: string): Promise<ImportCall | undefined> {
  const data = await selectRunData(engine.database, id);
  const call = data && unpack<Record<string, string> | undefined>(data.params)?.[CALL];
  return call ? JSON.parse(call) : undefined;
}

/** An empty table has nothing to double, so the ledger then lets every earlier file be imported again. */
export async function isTableEmpty(db: Connection, { name }: Job, { into }: ImportCall): Promise<boolean> {
  const table = await describeTable(db, into);
  // Under row-level security a table can look empty and not be.
  const { rowCount } = await db.query("select where has_any_column_privilege($1, 'select')", [table.sql]);
  return rowCount > 0 && table.takesCopy && undoInputsIfEmpty(db, name, table.sql);
}

/** The built-in job behind `rowmill import`. Each table has its own, so imports into one table take turns. */
export async function importJob(db: Connection, call: ImportCall): Promise<Job> {
  const { into, key, maxFailedRecords, dateOrder, sheet, timeZone, map, leaveOut } = call;
  const table = await describeTable(db, into).catch((error) => {
    throw error instanceof JobError ? new UserError('not-found', error.message) : error;
  });
  const { rows: notNull } = await db.query<{ name: string }>(
    'select attname as name from pg_attribute where attrelid = $1::regclass and attnotnull',
    [table.sql],
  );
  const columns = table.columns
    .filter(({ generated }) => !generated)
    .map(({ name, type, kind, array, fallback }) => ({
      name,
      type,
      isWhole: kind === 'integer',
      keepsEmpty: kind === 'text' && !array && notNull.some((row) => row.name === name),
      required: !fallback && notNull.some((row) => row.name === name),
    }));
  // However the call spells the table, it is one job.
  const spelling = table.sql.replace(/^public\./, '').replaceAll('"', '');
  const name = `import-${spelling.replace(/[^\p{L}\p{N}._-]+/gu, '_')}`.slice(0, 100);
  const sink = key ? upsertInto(into, { key }) : insertInto(into);
  return toJob(
    job(name, { timeZone, maxFailedRecords })
      .from(sourceForTable(columns, { dateOrder, sheet, map, leaveOut }))
      .step('import', (s) => (map || leaveOut ? s.map(fieldChooser({ map, leaveOut })) : s).aggregate(sink)),
  );
}
