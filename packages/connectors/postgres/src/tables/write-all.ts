import type { CellRows, Destination, TextRows } from '@rowmill/core';
import { cellsAsText, findRepeats } from '@rowmill/sql';
import type { Connection } from '../driver/connection.ts';
import { copyAsArrays } from './copy-arrays.ts';
import { insertFromArrays, insertStatement, literal, rowsAsJson } from './statement.ts';

/** One statement: COPY, or an upsert from arrays. */
export async function writeText(connection: Connection, destination: Destination, rows: TextRows): Promise<void> {
  const { table, key } = destination;
  if (key.length > 0) await connection.queryExact(insertFromArrays(destination, rows.columns), copyAsArrays(rows));
  else await connection.copy(`${table.sql} (${rows.columns.map(({ sql }) => sql).join(', ')})`, rows.bytes);
}

/** Takes the quickest way that fits the rows. */
export async function writeCells(connection: Connection, destination: Destination, cells: CellRows): Promise<void> {
  const { columns, sparse, rows } = cells;
  if (rows.length === 0) return;
  if (destination.key.length > 0) return upsert(connection, destination, cells);

  // COPY cannot ask for a default in one row and not in the next.
  if (destination.table.takesText && columns.length > 0 && [...sparse].every((column) => column.fallback === null)) {
    await writeText(connection, destination, cellsAsText(columns, rows));
  } else {
    const from = 'from jsonb_array_elements($1::text::jsonb) as rowmill_row';
    await connection.queryExact(insertStatement(destination, cells, from), [rowsAsJson(cells)]);
  }
}

async function upsert(connection: Connection, destination: Destination, cells: CellRows): Promise<void> {
  if (cells.sparse.size > 0) return oneByOne(connection, destination, cells);
  const repeats = findRepeats(
    cells,
    destination.key.map(({ name }) => name),
  );
  const firsts = cells.rows.filter((_, i) => !repeats[i]);
  const others = cells.rows.filter((_, i) => repeats[i]);
  await writeText(connection, destination, cellsAsText(cells.columns, firsts));
  if (others.length > 0) await oneByOne(connection, destination, { ...cells, rows: others });
}

function oneByOne(connection: Connection, destination: Destination, cells: CellRows): Promise<void> {
  const loop = `begin foreach rowmill_row in array rowmill_rows loop ${insertStatement(destination, cells)}; end loop; end`;
  return runOverRows(connection, rowsAsJson(cells), loop);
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
