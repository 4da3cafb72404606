import type { Connection } from '../driver/connection.ts';

export type Use<T = unknown> = (tx: Connection) => Promise<T>;

/** A job's statement with its input, in a form that can be sent again with other input. */
export interface Sent<Input = unknown> {
  form: Form<Input>;
  /** The same for all input. */
  text: string;
  input: Input;
  /** It adds rows that are made of its input. */
  inserts: boolean;
}

/** What can be done with the statements of one kind. Each function that sends gives the number of rows. */
export interface Form<Input> {
  send(tx: Connection, text: string, input: Input): Promise<number>;
  sendNoRows(tx: Connection, text: string, input: Input): Promise<number>;
  /** One row in which every value is null. */
  nulls(input: Input): Input;
  /** What to remember of input that has succeeded. */
  sample(input: Input): Input;
  /** The values of the first row. */
  values(input: Input): readonly unknown[];
}

type Values = readonly unknown[];

const query = async (tx: Connection, text: string, values: Values) => (await tx.queryExact(text, values)).rowCount;
const allNull = (values: Values): Values => values.map(() => null);

/** `db.query`. EXPLAIN finds the names, takes the locks and checks the permissions, and touches no row. */
export const QUERY: Form<Values> = {
  send: query,
  sendNoRows: (tx, text, values) => query(tx, `explain ${text}`, allNull(values)),
  nulls: allNull,
  sample: (values) => values,
  values: (values) => values,
};

/** A table sink's statement. Its parameters are the bytes of an array for each column, or the rows as JSON. */
export const ROWS: Form<Values> = {
  send: query,
  sendNoRows: (tx, text, values) => query(tx, text, allNull(values)),
  nulls: (values) => values.map((value) => (isBytes(value) ? '{NULL}' : '[[]]')),
  sample: (values) => (values.every(isBytes) ? values.map(firstItem) : values),
  values: (values) => values.filter(isBytes).map((array) => textOf(firstItem(array)).slice(2, -2)),
};

const isBytes = (value: unknown): value is Uint8Array => value instanceof Uint8Array;
const [QUOTE, BACKSLASH] = [34, 92];

/** An array of just the first item. Items are quoted, unless null. */
function firstItem(array: Uint8Array): Uint8Array {
  if (array[1] !== QUOTE) return Buffer.from('{NULL}');
  let end = 2;
  while (end < array.length && array[end] !== QUOTE) end += array[end] === BACKSLASH ? 2 : 1;
  return Buffer.concat([array.subarray(0, end), Buffer.from('"}')]);
}

const LF = 10;
const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
const firstLine = (data: Uint8Array): Uint8Array => data.subarray(0, data.indexOf(LF) + 1);
const firstCells = (data: Uint8Array): string[] => textOf(firstLine(data)).slice(0, -1).split('\t');

/** COPY in text format. */
export const COPY: Form<Uint8Array> = {
  send: (tx, target, data) => tx.copy(target, data),
  sendNoRows: (tx, target) => tx.copy(target, new Uint8Array()),
  nulls: (data) => Buffer.from(`${firstCells(data).fill('\\N').join('\t')}\n`),
  sample: (data) => new Uint8Array(firstLine(data)),
  values: firstCells,
};
