import { aText, type GroupSink, type JobRecord, type Tables } from '@rowmill/core';
import { payloadsAsCells } from './cell-rows.ts';
import { findOwner } from './row-owners.ts';
import { asJobError, TableWriter } from './table-writer.ts';
import { payloadsAsText } from './text-rows.ts';
import { restorer } from './unchanged.ts';

/**
 * Adds each payload to `table` (or `schema.table`) in bulk, exactly once. Keys match columns ignoring case, spaces
 * and underscores, and a missing key gets the column's default. A row that the table refuses fails alone.
 */
export function insertInto(table: string): GroupSink<object> {
  aText(table, 'insertInto: the table');
  const writer = new TableWriter(table, async ({ connection }) => ({
    table: await connection.describeTable(table),
    key: [],
  }));
  return {
    kind: 'sink',
    takes: 'groups',
    ordered: false,
    transactional: true,
    repeatable: false,
    write: (records, context) => writer.write(records, context),
  };
}

/** For `db.insert`: adds all of the rows, or throws at the first bad one. `recordsOf` gives a row's possible records. */
export async function insertRows(
  tables: Pick<Tables, 'describeTable' | 'writeText' | 'writeCells'>,
  name: string,
  rows: readonly unknown[],
  recordsOf: (at: number) => readonly JobRecord[],
): Promise<void> {
  try {
    const destination = { table: await tables.describeTable(name), key: [] };
    const restore = restorer(destination.table, recordsOf(0)[0]);
    const exact = rows.map((row, at) => restore(row, (key) => findOwner(recordsOf(at), row as object, key)));
    const text = payloadsAsText(destination.table, exact);
    if (text) return await tables.writeText(destination, text);
    const cells = payloadsAsCells(destination, exact);
    const [error] = cells.refused.values();
    if (error) throw error;
    await tables.writeCells(destination, cells);
  } catch (error) {
    throw asJobError(name, error);
  }
}
