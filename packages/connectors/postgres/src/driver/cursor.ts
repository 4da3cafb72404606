import { setImmediate } from 'node:timers/promises';
import type { AnyRow, Query, SqlColumn } from '@rowmill/core';
import { type Connection, waitOutTimeout } from './connection.ts';
import { setTimeZone } from './time-zone.ts';

/** The `application_name` of a transaction that only reads a source's rows. */
export const CURSOR_TRANSACTION = 'rowmill cursor';

export interface CursorQuery extends Query {
  /** The zone in which it runs, if not the database's. */
  timeZone?: string | undefined;
  /** If given, it is called with the query's columns, and each row comes as Postgres's `text` for the whole of it. */
  asText?(columns: SqlColumn[]): void;
}

/**
 * FETCH counts rows, and says nothing of how wide the next ones are. So each row is followed by an empty one for every
 * kilobyte that it has, and no page is much bigger than this many kilobytes.
 */
const PAGE_ROWS = 2048;
const padding = (text: string): string => `generate_series(0, octet_length(${text}) / 1024) as rowmill_padding`;

/** For the setup of a transaction that only reads the query. */
export function cursorSettings({ timeZone }: CursorQuery): string {
  const named = `set local application_name = '${CURSOR_TRANSACTION}'`;
  return ['set local cursor_tuple_fraction = 1', named, ...setTimeZone(timeZone)].join('; ');
}

export async function* readCursor(tx: Connection, query: CursorQuery): AsyncGenerator<AnyRow[]> {
  // This runs none of the query, so only a lock can make it slow.
  await declareCursor(tx, 'pages no scroll cursor', query).catch(waitOutTimeout);
  yield* fetchPages(tx, 'pages', query);
}

/** `declaration` is what stands between `declare` and `for`. */
export async function declareCursor(connection: Connection, declaration: string, query: CursorQuery): Promise<void> {
  const { text, values, asText } = query;
  const source = `(${text}\n) as rowmill_row`;
  asText?.(await connection.describe(`select * from ${source} limit 0`, values));
  const padded = asText
    ? `select case when rowmill_padding = 0 then text end as text from (
         select text, ${padding('text')} from (select row(rowmill_row.*)::text as text from ${source} offset 0) whole) padded`
    : `select own.* from (
         select rowmill_row, ${padding('rowmill_row::text')} from (select rowmill_row from ${source} offset 0) whole) padded
       left join lateral (select (rowmill_row).*, true as rowmill_real where rowmill_padding = 0 offset 0) own on true`;
  await connection.queryExact(`declare ${declaration} for ${padded}`, values);
}

/** Fetches a declared cursor to its end, without the padding. */
export async function* fetchPages(connection: Connection, cursor: string, { asText }: CursorQuery) {
  const fetchPage = () => connection.queryExact<AnyRow>(`fetch ${PAGE_ROWS} from ${cursor}`);
  for (let next = fetchPage(); ; ) {
    const { rows } = await next;
    const isLast = rows.length < PAGE_ROWS;
    if (!isLast) {
      // The server works on the next page meanwhile, once the request has left.
      next = fetchPage();
      next.catch(() => {});
      await setImmediate();
    }
    const page = rows.filter((row) => (asText ? row.text !== null : row.rowmill_real && delete row.rowmill_real));
    if (page.length > 0) yield page;
    if (isLast) return;
  }
}
