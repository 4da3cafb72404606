import { isWhole, JobError, jsonText, quote, RecordError } from '@rowmill/core';
import mysql2 from 'mysql2';
import { localText, readTime } from '../driver/times.ts';
import type { Placeholder, Statement } from './statement.ts';

const { TypedParameter } = mysql2;
const NO_ITEMS = 'select null from dual where false';
const MIN_INTEGER = -(2n ** 63n);
const MAX_INTEGER = 2n ** 63n - 1n;

/** A statement as the server takes it. */
export interface Bound {
  sql: string;
  values: unknown[];
  /** About how large it is. */
  bytes: number;
}

/** `zone` is the one in which the session reads a time. `fit` may change a value for its place. */
export function bind(
  { text, placeholders }: Statement,
  given: readonly unknown[],
  zone: string,
  fit: (value: unknown, placeholder: Placeholder) => unknown = (value) => value,
): Bound {
  const wanted = placeholders.reduce((most, { index }) => Math.max(most, index + 1), 0);
  if (!Array.isArray(given) || given.length !== wanted) {
    throw new JobError(
      `The statement takes a list of ${wanted} value${wanted === 1 ? '' : 's'}, but got ${quote(given)}.`,
    );
  }
  const bound: Bound = { sql: '', values: [], bytes: text.length };
  let copied = 0;
  for (const placeholder of placeholders) {
    const value = given[placeholder.index];
    const items = placeholder.isList && Array.isArray(value) ? value : [value];
    for (const item of items) {
      const parameter = toParameter(fit(item, placeholder), zone);
      bound.values.push(parameter);
      bound.bytes +=
        typeof parameter === 'string' || parameter instanceof Uint8Array ? Buffer.byteLength(parameter) + 12 : 32;
    }
    bound.sql += text.slice(copied, placeholder.start) + (items.map(() => '?').join(', ') || NO_ITEMS);
    copied = placeholder.end;
  }
  bound.sql += text.slice(copied);
  return bound;
}

/** A number goes as the decimal that it prints as, so that arithmetic with it is exact. */
function toParameter(value: unknown, zone: string): unknown {
  if (value === undefined || value === null) return null;
  if (typeof value === 'boolean' || value instanceof Uint8Array) return value;
  if (typeof value === 'string') return isWhole(value) ? value : refuse(value, 'half a surrogate pair');
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) {
    const fits = (value as bigint) >= MIN_INTEGER && (value as bigint) <= MAX_INTEGER;
    return fits ? TypedParameter.BIGINT(String(value)) : TypedParameter.NEWDECIMAL(String(value));
  }
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) return refuse(value, 'such a number');
    return String(value).includes('e') ? value : TypedParameter.NEWDECIMAL(String(value));
  }
  if (!(value instanceof Date)) return jsonText(value);
  const time = readTime(value.toJSON() ?? '');
  return time ? localText(time, zone) : refuse(value, 'such a date');
}

function refuse(value: unknown, what: string): never {
  throw new RecordError('INVALID_VALUE', `A value of the statement is ${quote(value)}, and MySQL cannot hold ${what}.`);
}
