import { asBuffer } from './bytes.ts';
import type { RecordError } from './errors.ts';

/** How a column's values are checked and written. Money that is written with a decimal point counts as `decimal`. */
export type ColumnKind = 'text' | 'integer' | 'decimal' | 'money' | 'date' | 'json' | 'bytes' | 'other';

export interface TableColumn {
  name: string;
  /** The name, quoted for SQL. */
  sql: string;
  /** As Postgres names it: under any domains, and without a length, so that a cast to it never cuts a value short. */
  type: string;
  /** For an array, the kind of its elements. */
  kind: ColumnKind;
  array: boolean;
  /** For a `timestamp` or a `date`, which hold no zone: the session's. */
  local: { timeZone: string; dayOnly: boolean } | null;
  /** For a `timestamptz`: the zone of a value that has no offset. */
  zone: string | null;
  /** The decimal mark of the database's currency, if that has cents. */
  moneyMark: string | null;
  /** The SQL that gives its default, if it has one. */
  fallback: string | null;
  notNull: boolean;
  identity: boolean;
  generated: boolean;
  /** The database's own last word on a cell, which may throw a `RecordError`. A `local` column's plain days skip it. */
  refine?(cell: string | null, column: TableColumn, value: unknown): string | null;
}

export interface Table {
  /** As the job wrote it. */
  name: string;
  /** With its schema, quoted for SQL. */
  sql: string;
  /** As the database's messages give it: without its schema or quotes. */
  bareName: string;
  columns: TableColumn[];
  /** The column names of each unique index. */
  uniqueKeys: string[][];
  /** `writeText` can insert into it. Postgres refuses COPY under row-level security. */
  takesText: boolean;
  /** Set when it is a stage, which stands in for the table `name`. */
  stage?: string;
}

/** Rows as lines of tab-separated UTF-8, with `\N` for null and a backslash before t, n, r and itself. */
export interface TextRows {
  columns: TableColumn[];
  bytes: Uint8Array;
}

/** A row's cells. One is undefined where the row has no value, and so gets the default or keeps what it has. */
export type RowCells = (string | null | undefined)[];

/** Rows that may differ in which columns they have. */
export interface CellRows {
  /** The columns for which any row has a value, in the order of the cells. */
  columns: TableColumn[];
  /** Those of them for which some row has none. */
  sparse: Set<TableColumn>;
  rows: RowCells[];
  /** If some of a group's records have made no row: the place in the group of each row's record. */
  positions?: number[];
}

/** Where rows go. With `key` columns they are upserted, and of two with one key the later wins. */
export interface Destination {
  table: Table;
  key: readonly TableColumn[];
}

/** Bulk writes. The table sinks and `db.insert` check every value, and then use only these. */
export interface Tables {
  /** Rejects with a `JobError` if there is no such table. */
  describeTable(name: string): Promise<Table>;
  /** Writes all of the rows, or rejects. No two have the same key. */
  writeText(destination: Destination, rows: TextRows): Promise<void>;
  /** Writes all of the rows, or rejects. */
  writeCells(destination: Destination, rows: CellRows): Promise<void>;
  /** Tries to write `count` rows around the few that the table refuses. Without a result, it has written none. */
  writeTextAround(table: Table, rows: TextRows, count: number): Promise<Refusals | undefined>;
  /** Writes each row as if on its own. `suspect`: some row is known to be refused. */
  writeEach(destination: Destination, rows: CellRows, suspect: boolean): Promise<Refusals>;

  /** Makes sure of a table called `name` that refuses the rows which `table` would. */
  openStage(table: Table, name: string): Promise<Table>;
  /** Keeps other writers out of the table, and calls `approve`. Then the stage's rows replace the table's. */
  swap(table: Table, stage: Table, approve?: (counts: { old: number; staged: number }) => void): Promise<void>;
  dropStage(name: string): Promise<void>;

  /** The `sql` of each table that its foreign keys refer to. */
  parentsOf(table: Table): Promise<string[]>;
  /** Checks the constraints that would wait for the commit, now and from now on. */
  checkAtOnce(): Promise<void>;
}

/** The database's errors for the rows that it refused, by their place. */
export type Refusals = Map<number, RecordError>;

const UNESCAPES: Record<string, string> = { '\\t': '\t', '\\n': '\n', '\\r': '\r', '\\\\': '\\' };

export function textAsCells({ columns, bytes }: TextRows): CellRows {
  const cellOf = (text: string): string | null =>
    !text.includes('\\') ? text : text === '\\N' ? null : text.replace(/\\./g, (pair) => UNESCAPES[pair] as string);
  const lines = asBuffer(bytes).toString().split('\n').slice(0, -1);
  return { columns, sparse: new Set(), rows: lines.map((line) => line.split('\t').map(cellOf)) };
}

export function countLines({ bytes }: TextRows): number {
  const [buffer, LF] = [asBuffer(bytes), 10];
  let count = 0;
  for (let at = buffer.indexOf(LF); at >= 0; at = buffer.indexOf(LF, at + 1)) count++;
  return count;
}
