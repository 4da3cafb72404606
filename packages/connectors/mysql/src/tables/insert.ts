import { type CellRows, type Destination, quote, RecordError, type RowCells, type TableColumn } from '@rowmill/core';
import { ERRNO, errnoOf, refuseChanges } from '../driver/errors.ts';
import type { Session } from '../driver/session.ts';
import { valueSql } from './cells.ts';

/** Larger statements are no quicker. */
const STATEMENT_CHARACTERS = 256 * 1024;
const MAX_BYTES_PER_CHARACTER = 3;
/** `exp` of this is too large for a number. */
const OVERFLOW = 710;
/** The error quotes the expression, to which MySQL adds parentheses. */
const OVERFLOWED = new RegExp(`exp\\(+${OVERFLOW} `);

/** Writes the rows with multi-row INSERTs. If it rejects, the caller must undo what it has written. */
export async function insertCells(
  session: Session,
  destination: Destination,
  cells: CellRows,
  offset: number,
): Promise<void> {
  const limit = Math.min(STATEMENT_CHARACTERS, session.server.maxBytes / MAX_BYTES_PER_CHARACTER / 2);
  for (const { columns, rows } of destination.key.length > 0 ? byShape(cells) : [cells]) {
    const start = `insert into ${destination.table.sql} (${columns.map(({ sql }) => sql).join(', ')}) values `;
    const end = destination.key.length > 0 ? onDuplicateKey(destination.key, columns) : '';
    let values = '';
    const flush = async (): Promise<void> => {
      const sql = start + values + end;
      values = '';
      if (sql.length > limit) session.refuseIfTooLarge(Buffer.byteLength(sql));
      const answer = await session.run(sql).catch((error) => explainClash(error, destination, { columns, rows }));
      refuseChanges(await session.warningsOf(answer));
    };
    for (const row of rows) {
      const tuple = tupleOf(session, columns, row, offset);
      if (values && values.length + tuple.length > limit) await flush();
      values += values ? `,${tuple}` : tuple;
    }
    if (values) await flush();
  }
}

function tupleOf(session: Session, columns: readonly TableColumn[], row: RowCells, offset: number): string {
  let tuple = '(';
  for (let slot = 0; slot < columns.length; slot++) {
    const cell = row[slot];
    const column = columns[slot] as TableColumn;
    if (slot > 0) tuple += ',';
    // The default of an auto-increment column is 0, which the session would store. Null asks for the next number.
    if (cell == null) tuple += cell === null || column.identity ? 'null' : 'default';
    else tuple += valueSql(session.literal(cell), column, offset);
  }
  return `${tuple})`;
}

type Shape = Pick<CellRows, 'columns' | 'rows'>;

/** Runs of rows that have the same columns, since an update must leave the others as they are. */
function byShape({ columns, sparse, rows }: CellRows): Shape[] {
  if (sparse.size === 0) return [{ columns, rows }];
  const shapes: Shape[] = [];
  for (const row of rows) {
    const own = columns.filter((_, slot) => row[slot] !== undefined);
    const last = shapes.at(-1);
    const isSame = last?.columns.length === own.length && own.every((column, at) => column === last.columns[at]);
    if (!isSame) shapes.push({ columns: own, rows: [] });
    shapes.at(-1)?.rows.push(row.filter((cell) => cell !== undefined));
  }
  return shapes;
}

/**
 * The clause matches a row by any unique index, and by the collation, which as a rule ignores case. So its first
 * assignment changes nothing, and fails with an overflow unless the row that was matched has exactly this key.
 */
function onDuplicateKey(key: readonly TableColumn[], columns: readonly TableColumn[]): string {
  const isSame = key.map(({ sql }) => `cast(${sql} as binary) <=> cast(values(${sql}) as binary)`).join(' and ');
  const { sql: first } = key[0] as TableColumn;
  const changes = columns.filter((column) => !key.includes(column) && !column.identity);
  return ` on duplicate key update ${[
    `${first} = if(exp(${OVERFLOW} * (1 - (${isSame}))) = 1, ${first}, null)`,
    ...changes.map(({ sql }) => `${sql} = values(${sql})`),
  ].join(', ')}`;
}

function explainClash(error: Error, { table, key }: Destination, { columns, rows }: Shape): never {
  if (errnoOf(error) !== ERRNO.outOfRange || !OVERFLOWED.test(error.message)) throw error;
  const own = key.map((column) => `${column.name} ${quote(rows[0]?.[columns.indexOf(column)])}`).join(', ');
  throw new RecordError(
    'ER_DUP_ENTRY',
    `The row with ${own} clashes in a unique index of table "${table.bareName}" with a row that has another key. ` +
      'Keys that differ only in case, accents or spaces at the end can clash too.',
  );
}
