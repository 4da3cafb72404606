import { type Job, JobError, job, toJob, UserError, unpack } from '@rowmill/core';
import type { Engine } from '@rowmill/engine';
import { fieldChooser, type ReadingOptions, sourceForTable } from '@rowmill/formats';
import { type Connection, selectRunData, undoInputsIfEmpty } from '@rowmill/ledger';
import { describeTable } from '@rowmill/postgres';
import { insertInto, upsertInto } from '@rowmill/sql';
import type { ImportCall } from './call.ts';

/** A call that 0.1 stored has its `dateOrder` and `sheet` here. Reading options are now stored with the input. */
type ImportOptions = Pick<ImportCall, 'into' | 'key' | 'maxFailedRecords' | 'timeZone' | 'map' | 'leaveOut'> &
  Pick<ReadingOptions, 'dateOrder' | 'sheet'>;

/** Stores an import's options, so that `resume` and `retry` can rebuild the job without a job file. */
const CALL = 'rowmill import';

export function importParams(options: ImportOptions): Record<string, unknown> {
  const { into, key, maxFailedRecords, timeZone, map, leaveOut } = options;
  return { [CALL]: JSON.stringify({ into, key, maxFailedRecords, timeZone, map, leaveOut }) };
}

export async function findImport(engine: Engine, id: string): Promise<ImportOptions | undefined> {
  const data = await selectRunData(engine.database, id);
  const options = data && unpack<Record<string, string> | undefined>(data.params)?.[CALL];
  return options ? JSON.parse(options) : undefined;
}

/** If the table is empty, this also lets every earlier file be imported again, because no row can be duplicated. */
export async function isTableEmpty(db: Connection, { name }: Job, { into }: ImportOptions): Promise<boolean> {
  const table = await describeTable(db, into);
  // Under row-level security a table can look empty and not be.
  const { rowCount } = await db.query("select where has_any_column_privilege($1, 'select')", [table.sql]);
  return rowCount > 0 && table.takesText && undoInputsIfEmpty(db, name, table.sql);
}

/** The built-in job behind `rowmill import`. Each table has its own, so imports into one table take turns. */
export async function importJob(db: Connection, options: ImportOptions): Promise<Job> {
  const { into, key, maxFailedRecords, dateOrder, sheet, timeZone, map, leaveOut } = options;
  const table = await describeTable(db, into).catch((error) => {
    throw error instanceof JobError ? new UserError('not-found', error.message) : error;
  });
  const columns = table.columns
    .filter(({ generated }) => !generated)
    .map(({ name, type, kind, array, fallback, notNull }) => ({
      name,
      type,
      isWhole: kind === 'integer',
      keepsEmpty: kind === 'text' && !array && notNull,
      required: !fallback && notNull,
    }));
  // Every spelling of the table's name gives the same job.
  const spelling = table.sql.replace(/^public\./, '').replaceAll('"', '');
  const name = `import-${spelling.replace(/[^\p{L}\p{N}._-]+/gu, '_')}`.slice(0, 100);
  const sink = key ? upsertInto(into, { key }) : insertInto(into);
  return toJob(
    job(name, { timeZone, maxFailedRecords })
      .from(sourceForTable(columns, { dateOrder, sheet, map, leaveOut }))
      .step('import', (s) => (map || leaveOut ? s.map(fieldChooser({ map, leaveOut })) : s).aggregate(sink)),
  );
}
