import type { SqlColumn } from '@rowmill/core';
import { parseExactJson } from '@rowmill/core';
import { parse as parseArray } from 'postgres-array';
import { fromMoneyText } from './money.ts';
import { timesInUtc } from './time-zones.ts';

const PARSERS = {
  text: (text: string): unknown => text,
  /** Kept as text too, but of a type in which '' is a value and not a missing one, such as `tsvector`. */
  other: (text: string): unknown => text,
  number: Number,
  boolean: (text: string) => text === 't',
  bytes: (text: string) => Buffer.from(text.slice(2), 'hex'),
  json: parseExactJson,
  jsonb: parseExactJson,
  time: (text: string) => new Date(timesInUtc(text)),
  utc: timesInUtc,
  money: fromMoneyText,
};

/** Reads the column's values from Postgres's text for them. */
export function parserFor({ kind, array, scale = 0 }: SqlColumn): (text: string | null) => unknown {
  const parse = kind === 'money' ? (text: string) => PARSERS.money(text, scale) : PARSERS[kind];
  return (text) => (text === null ? null : array ? parseArray(text, parse) : parse(text));
}
