import type { Connection } from '@rowmill/core';
import { type Batch, findRepeats, type Row } from './batch.ts';
import { copyAsArrays } from './copy-arrays.ts';
import { type CopyData, rowsAsCopy } from './copy-data.ts';
import { insertFromArrays, insertStatement, literal, rowsAsJson } from './statement.ts';
import type { Column, Table } from './table.ts';

/** Writes every row of the batch by the quickest way that fits it, or throws. With a `key` it upserts. */
export async function writeAll(connection: Connection, batch: Batch, key: readonly Column[] = []): Promise<void> {
  const { table, columns, sparse, rows } = batch;
  if (rows.length === 0) return;
  if (key.length > 0) return upsert(connection, batch, key);

  // COPY cannot ask for a default in one row and not in the next.
  if (table.takesCopy && columns.length > 0 && [...sparse].every((column) => column.fallback === null)) {
    await writeData(connection, table, rowsAsCopy(columns, rows));
  } else {
    const from = 'from jsonb_array_elements($1::text::jsonb) as rowmill_row';
    await connection.queryExact(insertStatement(batch, key, from), [rowsAsJson(batch, rows)]);
  }
}

/** One statement. With a `key` it upserts, and no two rows may have the same. */
export async function writeData(connection: Connection, table: Table, data: CopyData, key: readonly Column[] = []) {
  const { columns, bytes } = data;
  if (key.length > 0) await connection.queryExact(insertFromArrays(table, columns, key), copyAsArrays(data));
  else await connection.copy(`${table.sql} (${columns.map(({ sql }) => sql).join(', ')})`, bytes);
}

async function upsert(connection: Connection, batch: Batch, key: readonly Column[]): Promise<void> {
  if (batch.sparse.size > 0) return oneByOne(connection, batch, key, batch.rows);
  const repeats = findRepeats(
    batch,
    key.map(({ name }) => name),
  );
  const firsts = batch.rows.filter((_, i) => !repeats[i]);
  const others = batch.rows.filter((_, i) => repeats[i]);
  await writeData(connection, batch.table, rowsAsCopy(batch.columns, firsts), key);
  if (others.length > 0) await oneByOne(connection, batch, key, others);
}

async function oneByOne(connection: Connection, batch: Batch, key: readonly Column[], rows: Row[]) {
  await runOverRows(
    connection,
    rowsAsJson(batch, rows),
    `begin foreach rowmill_row in array rowmill_rows loop ${insertStatement(batch, key)}; end loop; end`,
  );
}

/**
 * Runs a PL/pgSQL block that has the rows in `rowmill_rows` and a spare variable `rowmill_row`. `DO` takes no
 * parameters, so they travel in a setting that ends with the transaction, and stay out of the server's log.
 */
export async function runOverRows(connection: Connection, json: string, block: string): Promise<void> {
  await connection.query(`select set_config('rowmill.rows', $1, true) is null`, [json]);
  await connection.exec(
    `do ${literal(`
      #variable_conflict use_column
      declare
        rowmill_rows jsonb[] := array(select jsonb_array_elements(current_setting('rowmill.rows')::jsonb));
        rowmill_row jsonb;
      begin ${block}; end`)}`,
  );
}
