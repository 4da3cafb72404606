import { mustBe } from '@rowmill/core';

export type DecimalMark = '.' | ',';
export type DateOrder = 'DMY' | 'MDY' | 'YMD';
export type PercentReading = 'fraction' | 'number';

const TYPES = ['text', 'integer', 'decimal', 'date', 'timestamp', 'boolean'] as const;

/** How a column's cells are read. Plain data, because it is stored with the run. */
export interface ColumnSpec {
  type: (typeof TYPES)[number];
  optional?: true;
  mark?: DecimalMark;
  order?: DateOrder;
  century?: number;
  percent?: PercentReading;
  nulls?: readonly string[];
}

/** A declared column whose cells become values of type `Value`. */
export interface Column<Value = unknown> extends ColumnSpec {
  /** Carries the type to the payload; never set. */
  readonly types?: { value: Value };
}

export type Columns = Record<string, Column>;

/** A row's cells by header name, as written. */
export type Row = Record<string, string>;

export type PayloadOf<C extends Columns | undefined> = C extends Columns
  ? { -readonly [Name in keyof C]: C[Name] extends Column<infer Value> ? Value : never }
  : Row;

/** Text, without the spaces around it. */
export function text(): Column<string> {
  return { type: 'text' };
}

/** A whole number: a `number`, or a `bigint` beyond 2^53. `mark` is the file's decimal mark, as for `decimal`. */
export function integer(mark?: DecimalMark): Column<number | bigint> {
  return { type: 'integer', ...checkMark('integer()', mark) };
}

/** An exact number as a string, such as `'1234.50'`. Without `mark`, the file's first rows show which it uses. */
export function decimal(mark?: DecimalMark): Column<string> {
  return { type: 'decimal', ...checkMark('decimal()', mark) };
}

/** A date as ISO text, such as `'2030-03-04'`. Without `order`, the file's first rows show how to read 3/4/2030. */
export function date(order?: DateOrder): Column<string> {
  return { type: 'date', ...checkOrder('date()', order) };
}

/** A date and time as ISO text, such as `'2030-03-04T17:30:00'`, with the offset if the cell has one. */
export function timestamp(order?: DateOrder): Column<string> {
  return { type: 'timestamp', ...checkOrder('timestamp()', order) };
}

/** `true` or `false`, from true/false, yes/no, t/f, y/n, on/off or 1/0 in any letter case. */
export function boolean(): Column<boolean> {
  return { type: 'boolean' };
}

/** Lets a column's cells be empty. An empty cell gives `null`. */
export function optional<Value>(column: Column<Value>): Column<Value | null> {
  aColumn(column, 'optional(): the argument');
  return { ...column, optional: true };
}

export const aMark = mustBe<DecimalMark>("'.' or ','", (value) => value === '.' || value === ',');

export const anOrder = mustBe<DateOrder>("'DMY', 'MDY' or 'YMD'", (value) =>
  ['DMY', 'MDY', 'YMD'].includes(value as string),
);

export const aCentury = mustBe<number>(
  'the first of a hundred years, such as 1950',
  (value) => Number.isInteger(value) && Number(value) >= 1000 && Number(value) <= 9900,
);

export const aPercentReading = mustBe<PercentReading>(
  "'fraction' (80% is 0.80) or 'number' (80% is 80)",
  (value) => value === 'fraction' || value === 'number',
);

const aColumn = mustBe<Column>(`a call of ${TYPES.map((type) => `${type}()`).join(', ')} or optional(...)`, (value) =>
  TYPES.some((type) => type === (value as ColumnSpec | undefined)?.type),
);

function checkMark(call: string, mark: DecimalMark | undefined): Pick<ColumnSpec, 'mark'> {
  return mark === undefined ? {} : { mark: aMark(mark, `${call}: the decimal mark`) };
}

export function checkOrder(call: string, order: DateOrder | undefined): Pick<ColumnSpec, 'order'> {
  return order === undefined ? {} : { order: anOrder(order, `${call}: the date order`) };
}

export const someColumns = mustBe<Columns>(
  'an object such as { Name: text(), Price: decimal() }',
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value) && Object.keys(value).length > 0,
);

export function checkColumns(call: string, columns: Columns): Columns {
  for (const [name, column] of Object.entries(columns)) aColumn(column, `${call}: column "${name}"`);
  return columns;
}
