import type { CellRows, Destination, TableColumn } from '@rowmill/core';

/** Rows as one JSON parameter, so that no table is too wide. A cell with no value is `false`. */
export function rowsAsJson({ columns, sparse, rows }: CellRows): string {
  if (sparse.size === 0) return JSON.stringify(rows);
  return JSON.stringify(rows.map((row) => columns.map((_, slot) => (row[slot] === undefined ? false : row[slot]))));
}

/**
 * An INSERT of the row in the jsonb value `rowmill_row`, which `from` may supply. With a `key` it updates the row
 * that is there instead, where a cell with no value leaves its column alone; that part cannot see `from`.
 */
export function insertStatement(destination: Destination, shape: Shape, from = ''): string {
  const values = shape.columns.map((column, slot) =>
    orElse(shape, column, `(rowmill_row->>${slot})::${column.type}`, column.fallback ?? 'null'),
  );
  return insertSelecting(destination, shape, `${values.join(', ')} ${from}`);
}

/** As `insertStatement`, for rows that lack no cell, with the text of an array as the parameter for each column. */
export function insertFromArrays(destination: Destination, columns: TableColumn[]): string {
  // Outside a subquery, the planner would read each array too, to count its items.
  const items = (slot: number, type: string) => `unnest((select $${slot + 1}::text::${type}[]))`;
  const values = columns.map(({ type, kind, array }, slot) =>
    // There are no arrays of arrays, and some types separate their items by other than a comma.
    array || kind === 'other' ? `${items(slot, 'text')}::${type}` : items(slot, type),
  );
  return insertSelecting(destination, { columns, sparse: new Set() }, values.join(', '));
}

type Shape = Pick<CellRows, 'columns' | 'sparse'>;

function orElse({ columns, sparse }: Shape, column: TableColumn, value: string, otherwise: string): string {
  if (!sparse.has(column)) return value;
  return `case when rowmill_row->${columns.indexOf(column)} = 'false' then ${otherwise} else ${value} end`;
}

function insertSelecting({ table, key }: Destination, shape: Shape, selection: string): string {
  const { columns } = shape;
  const names = columns.length === 0 ? '' : `(${columns.map(({ sql }) => sql).join(', ')})`;
  // COPY, too, takes a given value for an identity column.
  const insert = `insert into ${table.sql} as target ${names} overriding system value select ${selection}`;
  if (key.length === 0) return insert;

  const changes = columns
    .filter((column) => !key.includes(column) && !column.identity)
    .map((column) => `${column.sql} = ${orElse(shape, column, `excluded.${column.sql}`, `target.${column.sql}`)}`);
  const action = changes.length === 0 ? 'nothing' : `update set ${changes.join(', ')}`;
  return `${insert} on conflict (${key.map(({ sql }) => sql).join(', ')}) do ${action}`;
}

/** Text as an SQL string, whatever `standard_conforming_strings` is. */
export function literal(text: string): string {
  return `E'${text.replace(/['\\]/g, '$&$&')}'`;
}
