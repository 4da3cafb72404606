import type { TableColumn } from '@rowmill/core';
import { standardTime } from '../values/time-zones.ts';
import { toCell } from './cell.ts';

const PLAIN_NUMBER = /^[1-9]\d*$/;
const NUMBER = /^\s*(?:\+|(-))?0*(\d+)(?:\.0*|(\.\d*[1-9])0*)?\s*$/;
const TIME_OF_DAY = /[T ]\d\S*/;

/**
 * Text that is the same for two payloads if the table takes them for one row, however they spell a number, a time or a uuid.
 * `names` are the payload's keys for the columns `key`. Undefined if one has no value. Throws for one that does not fit.
 */
export function rowKeyOf(
  payload: Record<string, unknown>,
  names: readonly (string | undefined)[],
  key: readonly TableColumn[],
) {
  let text = '';
  for (let at = 0; at < key.length; at++) {
    const name = names[at];
    const value = name === undefined ? undefined : payload[name];
    const part = value === undefined || value === null ? null : partOf(value, key[at] as TableColumn);
    if (part === null) return undefined;
    text += at === 0 ? part : `\0${part}`;
  }
  return text;
}

function partOf(value: unknown, column: TableColumn): string | null {
  const { kind, type } = column;
  const cell = typeof value === 'string' && kind === 'text' ? value : toCell(value, column);
  if (cell === null) return null;
  if (kind === 'integer' || kind === 'decimal') return PLAIN_NUMBER.test(cell) ? cell : cell.replace(NUMBER, '$1$2$3');
  if (kind === 'date' && !column.array)
    return column.local?.dayOnly ? cell.replace(TIME_OF_DAY, '') : standardTime(cell, column.zone ?? 'UTC');
  return type === 'uuid' || type.endsWith('citext') ? cell.toLowerCase() : cell;
}
