import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '@rowmill/core';
import { copyValue, type JobRecord, type Original, originalsOf, type Table, type TableColumn } from '@rowmill/core';
import { type AsRead, asRead, isFromJson, mayBeFromPostgres } from '../values/as-read.ts';
import { hasSpelledNumber } from '../values/originals.ts';
import { parserFor } from '../values/parsers.ts';
import { type Member, numbersAsWritten, Spelling } from '../values/spelling.ts';
import { toCell, Verbatim } from './cell.ts';
import { columnsNamed } from './columns.ts';

/** Gives the record that a row's field came from, if that is known. */
export type FindRecord = (key: string) => JobRecord | undefined;

/**
 * Parsing loses what a payload cannot show: that `'123'` was a JSON string, `1.1` was `1.10`, or an array began at 0.
 * This makes a function that gives a row with a `Verbatim` in place of each such value that is unchanged. `sample` is
 * any record of the run.
 */
export function restorer(table: Table, sample: JobRecord | undefined): (row: unknown, find: FindRecord) => unknown {
  const fromJson = isFromJson(sample);
  const isConcerned = (column: TableColumn) => canHoldMore(column) || (fromJson && isExactDecimal(column));
  if (!table.columns.some(isConcerned)) return (row) => row;
  const mayKnowMore = fromJson || mayBeFromPostgres(sample);
  const hasJson = table.columns.some(({ kind }) => kind === 'json');
  const columns = new Map<string, TableColumn | undefined>();

  function columnOf(key: string): TableColumn | undefined {
    if (!columns.has(key)) columns.set(key, columnsNamed(table, key).find(isConcerned));
    return columns.get(key);
  }

  return (row, findRecord) => {
    if (typeof row !== 'object' || row === null || Array.isArray(row)) return row;
    let restored = row as Fields;
    let numbers: Map<string, string> | undefined;
    for (const key in row) {
      const value = (row as Fields)[key];
      if (value === undefined || (!hasJson && typeof value === 'string' && value !== '')) continue;
      const column = columnOf(key);
      if (!column || !mayHaveLostDetail(value, column)) continue;
      const read: AsRead = mayKnowMore ? asRead(findRecord(key)) : {};
      if (isExactDecimal(column)) numbers ??= numbersAsWritten(read.json ?? '');
      const text = isExactDecimal(column)
        ? numbers?.get(`${key}\0${value}`)
        : restore(key, row as Fields, column, read);
      if (text === undefined || (typeof value === 'number' && text === String(value))) continue;
      if (restored === row) restored = { ...row };
      restored[key] = new Verbatim(value, text);
    }
    return restored;
  };
}

function canHoldMore({ kind, array, type }: TableColumn): boolean {
  return array || kind === 'json' || kind === 'other' || type === 'real' || type === 'double precision';
}

function isExactDecimal({ kind, type }: TableColumn): boolean {
  return kind === 'decimal' && type === 'numeric';
}

function mayHaveLostDetail(value: unknown, column: TableColumn): boolean {
  if (column.array) return Array.isArray(value);
  if (isExactDecimal(column)) return typeof value === 'number';
  return column.kind === 'json' || value === (column.kind === 'other' ? '' : 0);
}

type Known = AsRead & { originals: Original[] };

/** The text for Postgres, if the source knows better than the value. */
function restore(
  key: string,
  row: Fields,
  column: TableColumn,
  { json, originals: ofRecord }: AsRead,
): string | undefined {
  const value = row[key];
  const originals = [originalsOf(value), originalsOf(row), ofRecord].flatMap((some) => some ?? []);
  if (column.kind === 'json' && !column.array) return restoreJson(key, value, column, { json, originals });
  const candidates = originals.filter(
    (original) => isJson(original) === (column.kind === 'json') && isUnchanged(value, original),
  );
  // An array keeps its original under a new key, but a 0 or a '' there may be the step's own.
  const original = candidates.find(({ name }) => name === key) ?? candidates.find(({ array }) => array);
  if (original) return textOf(value, original, column);
  if (column.kind !== 'json' || json === undefined || !Array.isArray(value)) return undefined;
  const spelling = new Spelling([['', json]]);
  const items = value.map((item) => (item === null ? null : (spelling.find('', item) ?? item)));
  return cellIfFitting(items, column);
}

function isJson({ kind }: Original): boolean {
  return kind === 'json' || kind === 'jsonb';
}

function isUnchanged(value: unknown, original: Original): boolean {
  return isDeepStrictEqual(copyValue(value), copyValue(parserFor(original)(original.text)));
}

function textOf(value: unknown, { kind, text }: Original, column: TableColumn): string | undefined {
  if (column.kind !== 'date' && kind !== 'money') return text;
  // The text of times and money depends on the source's settings, so only the bounds are taken from it.
  const cell = cellIfFitting(value, column);
  return cell && (/^\[.*?=/.exec(text)?.[0] ?? '') + cell;
}

/** A value that does not fit is left as it is, to fail its own record when the row is written. */
function cellIfFitting(value: unknown, column: TableColumn): string | undefined {
  try {
    return toCell(value, column) ?? undefined;
  } catch {
    return undefined;
  }
}

function restoreJson(
  key: string,
  value: unknown,
  { type }: TableColumn,
  { json, originals }: Known,
): string | undefined {
  const roots = originals
    .filter((original) => isJson(original) && !original.array)
    .map(({ name, text }): Member => [name, text])
    // Of two with the same value the last is found, and a value's or row's own must come before its record's.
    .reverse();
  if (value === null) return roots.some(([name, text]) => name === key && text === 'null') ? 'null' : undefined;
  if (typeof value === 'number' && !Number.isFinite(value)) return undefined;
  const isText = typeof value === 'string';
  if (json !== undefined && (isText || type === 'json' || hasSpelledNumber(json))) {
    const spelling = new Spelling([['', json], ...roots]);
    return isText ? spelling.find(key, value) : spelling.write(key, value);
  }
  if (roots.length === 0) return undefined;
  return isText ? new Spelling(roots).find(key, value, 0) : new Spelling(roots).write(key, value);
}
