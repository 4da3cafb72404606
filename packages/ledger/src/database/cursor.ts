import { setImmediate } from 'node:timers/promises';
import { type AnyRow, type Connection, CURSOR_TRANSACTION, type CursorQuery, waitOutTimeout } from '@rowmill/core';
import { setTimeZone } from './transaction.ts';

const FIRST_PAGE_ROWS = 16;
const MAX_PAGE_ROWS = 4096;
const PAGE_BYTES = 1024 * 1024;
const SAMPLED_ROWS = 16;

/** For the setup of a transaction that only reads the query. */
export function cursorSettings({ timeZone }: CursorQuery): string {
  const named = `set local application_name = '${CURSOR_TRANSACTION}'`;
  return ['set local cursor_tuple_fraction = 1', named, ...setTimeZone(timeZone)].join('; ');
}

export async function* readCursor(tx: Connection, query: CursorQuery): AsyncGenerator<AnyRow[]> {
  // This runs none of the query, so only a lock can make it slow.
  await declareCursor(tx, 'pages no scroll cursor', query).catch(waitOutTimeout);
  yield* fetchPages(tx, 'pages');
}

/** `declaration` is what stands between `declare` and `for`. */
export async function declareCursor(connection: Connection, declaration: string, query: CursorQuery): Promise<void> {
  const { text, values, asText } = query;
  const source = `(${text}\n) as source`;
  asText?.(await connection.describe(`select * from ${source} limit 0`, values));
  await connection.queryExact(
    `declare ${declaration} for ${asText ? `select row(source.*)::text as text from ${source}` : text}`,
    values,
  );
}

/** Fetches a declared cursor to its end, in pages of about a megabyte however wide the rows are. */
export async function* fetchPages(connection: Connection, cursor: string): AsyncGenerator<AnyRow[]> {
  let count = FIRST_PAGE_ROWS;
  const fetchPage = () => connection.queryExact<AnyRow>(`fetch ${count} from ${cursor}`);
  for (let next = fetchPage(); ; ) {
    const { rows } = await next;
    const isLast = rows.length < count;
    const sample = rows.slice(-SAMPLED_ROWS);
    const fitting = Math.ceil((PAGE_BYTES * sample.length) / sizeOf(sample));
    count = Math.min(fitting, count * 4, MAX_PAGE_ROWS);
    if (!isLast) {
      // The server works on the next page meanwhile, once the request has left.
      next = fetchPage();
      next.catch(() => {});
      await setImmediate();
    }
    if (rows.length > 0) yield rows;
    if (isLast) return;
  }
}

function sizeOf(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length + 8;
  if (typeof value !== 'object' || value === null) return 8;
  return Object.values(value).reduce((sum: number, field) => sum + sizeOf(field), 8);
}
