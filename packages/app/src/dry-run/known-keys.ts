import { type CellRows, classify, type Destination, type DrySession, type TableColumn } from '@rowmill/core';

const ROWS_PER_QUERY = 100;

/** Which rows of an upsert have a key that the table has already. Ask before they are written. */
export async function findKnownKeys(
  session: DrySession,
  destination: Destination,
  cells: CellRows,
): Promise<boolean[]> {
  const known: boolean[] = [];
  const keys = keysOf(destination, cells);
  for (let at = 0; at < keys.length; at += ROWS_PER_QUERY)
    known.push(...(await lookUp(session, destination, keys.slice(at, at + ROWS_PER_QUERY))));
  return known;
}

export function keysOf({ key }: Destination, { columns, rows }: CellRows): (string | null)[][] {
  const slots = key.map(({ name }) => columns.findIndex((column) => column.name === name));
  return rows.map((row) => slots.map((slot) => row[slot] ?? null));
}

/** A key that its column cannot hold fails the query, so the keys are halved until it is alone. */
async function lookUp(session: DrySession, destination: Destination, keys: (string | null)[][]): Promise<boolean[]> {
  const { table, key } = destination;
  const questions = keys.map((_, row) => {
    const conditions = key.map(({ sql }, part) => `${sql} = $${row * key.length + part + 1}`);
    return `exists (select 1 from ${table.sql} where ${conditions.join(' and ')}) as known_${row}`;
  });
  const values = keys.flatMap((cells) => key.map((column, part) => asValue(column, cells[part] ?? null)));
  try {
    const [answers] = await session.peek(`select ${questions.join(', ')}`, values);
    return keys.map((_, row) => Number(answers?.[`known_${row}`]) === 1);
  } catch (error) {
    if (classify(error) !== 'record') throw error;
    if (keys.length === 1) return [false];
    const half = Math.ceil(keys.length / 2);
    const first = await lookUp(session, destination, keys.slice(0, half));
    return [...first, ...(await lookUp(session, destination, keys.slice(half)))];
  }
}

function asValue({ kind, array }: TableColumn, cell: string | null): unknown {
  return kind === 'bytes' && !array && cell?.startsWith('\\x') ? Buffer.from(cell.slice(2), 'hex') : cell;
}
