import type { SqlColumn } from './sql-column.ts';

// biome-ignore lint/suspicious/noExplicitAny: the compiler cannot know a query's columns, and jobs need no annotations
export type AnyRow = Record<string, any>;

/** A query can become a subquery, so it has no semicolon at its end. */
export interface Query {
  text: string;
  values: readonly unknown[];
}

/** Adds a value to a statement's, and gives its placeholder. */
export type AddValue = (value: unknown) => string;

/** How `sql()` reads a database. One cursor is open at a time. */
export interface Reader {
  /** Pages of a query's rows from one snapshot, with exact values. Each page has a bounded size. */
  cursor(query: Query): AsyncIterable<AnyRow[]>;
  /** As `cursor`, with each row as one `text` in the form `(1,"a b",)`, which workers parse. */
  textCursor?(query: Query, onColumns: (columns: SqlColumn[]) => void): AsyncIterable<AnyRow[]>;

  identifier(name: string): string;
  /** For a statement's value at `position`, from 1. */
  placeholder(position: number): string;
  /** SQL for whether a column has one of these values. */
  isAnyOf(column: string, values: readonly unknown[], add: AddValue): string;
  /** Rejects with a `UserError` if the query's column cannot be a watermark. */
  scaleOf(query: Query, column: string): Promise<Scale>;
  /**
   * Ids of the transactions that could yet add rows, or why they cannot be seen. One that has got a new id by being
   * prepared starts with `prepared `.
   */
  openTransactions(): Promise<string[] | { hidden: string }>;
}

/** A watermark column. All arithmetic on it happens in the database, which keeps every digit. */
export interface Scale {
  isTime: boolean;
  /** SQL for a row's value as the text of an exact number: seconds for a time, and `NaN` for null. */
  position: string;
  /** SQL for a watermark's value, which a person may have typed. */
  stored(value: string, add: AddValue): string;
  positionOf(value: string): Promise<string>;
  /**
   * The highest value so far, and where the next run could start: `overlap` before that. The start never passes the
   * clock, or one row stamped with next year would hide every change until then. Neither goes back.
   */
  measure(current: { value: string; since: string }, overlap: number): Promise<{ value: string; since: string }>;
}
