import type { AnyRow } from './context.ts';
import type { SqlColumn } from './sql-column.ts';

export interface CursorQuery {
  /** It becomes a subquery, so it must not end in a semicolon. */
  text: string;
  values: readonly unknown[];
  /** The zone in which it runs, if not the database's. */
  timeZone?: string | undefined;
  /** If given, it is called with the query's columns, and each row comes as Postgres's `text` for the whole of it. */
  asText?(columns: SqlColumn[]): void;
}

export interface Reader {
  /** The `application_name` of the transaction behind `context.db`. */
  transactionName: string;
  /** Pages of a query's rows, with exact values. */
  cursor(query: CursorQuery): AsyncIterable<AnyRow[]>;
}
