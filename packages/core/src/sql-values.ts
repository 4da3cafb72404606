import { parse as parseArray } from 'postgres-array';
import { parseExactJson } from './exact-json.ts';

const PARSERS = {
  text: (text: string): unknown => text,
  number: Number,
  boolean: (text: string) => text === 't',
  bytes: (text: string) => Buffer.from(text.slice(2), 'hex'),
  json: parseExactJson,
  time: (text: string) => new Date(text),
};

/** What a column's text is read as. Part of the stored format. */
export type SqlKind = keyof typeof PARSERS;

/** A column of a query's result. */
export interface SqlColumn {
  name: string;
  /** For an array, the kind of its items. */
  kind: SqlKind;
  array: boolean;
}

/** Reads the column's values from Postgres's text for them. */
export function parserFor({ kind, array }: SqlColumn): (text: string | null) => unknown {
  const parse = PARSERS[kind];
  return (text) => (text === null ? null : array ? parseArray(text, parse) : parse(text));
}
