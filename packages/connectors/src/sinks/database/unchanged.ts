import { isDeepStrictEqual } from 'node:util';
import { copyValue, hasSpelledNumber, type JobRecord, type Original, originalsOf, parserFor } from '@rowmill/core';
import { type AsRead, asRead } from '../../formats/as-read.ts';
import { type Member, Spelling } from '../../formats/json/spelling.ts';
import type { Fields } from '../fields.ts';
import { toCell, Verbatim } from './cell.ts';
import { type Column, columnsNamed, type Table } from './table.ts';

/** Gives the record that a row's field came from, if that is known. */
export type FindRecord = (key: string) => JobRecord | undefined;

/**
 * Parsing loses what a payload cannot show: that `'123'` was a JSON string, `1.1` was `1.10`, or an array began at 0.
 * This makes a function that gives a row with the source's own text in place of each such value that is unchanged.
 * A row without any is given back as it is.
 */
export function restorer(table: Table): (row: unknown, findRecord: FindRecord) => unknown {
  if (!table.columns.some(canHoldMore)) return (row) => row;
  const hasJson = table.columns.some(({ kind }) => kind === 'json');
  const columns = new Map<string, Column | undefined>();

  function columnOf(key: string): Column | undefined {
    if (!columns.has(key)) columns.set(key, columnsNamed(table, key).find(canHoldMore));
    return columns.get(key);
  }

  return (row, findRecord) => {
    if (typeof row !== 'object' || row === null || Array.isArray(row)) return row;
    let restored = row as Fields;
    for (const key in row) {
      const value = (row as Fields)[key];
      if (value === undefined || (!hasJson && typeof value === 'string' && value !== '')) continue;
      const column = columnOf(key);
      if (!column || !mayHaveLostDetail(value, column)) continue;
      const read = asRead(findRecord(key));
      const originals = [value, row].flatMap((holder) => originalsOf(holder) ?? []).concat(read.originals ?? []);
      const exact = restore(key, value, column, { json: read.json, originals });
      if (exact === undefined) continue;
      if (restored === row) restored = { ...row };
      restored[key] = exact;
    }
    return restored;
  };
}

function canHoldMore({ kind, array, type }: Column): boolean {
  return array || kind === 'json' || kind === 'other' || type === 'real' || type === 'double precision';
}

function mayHaveLostDetail(value: unknown, { kind, array }: Column): boolean {
  if (array) return Array.isArray(value);
  return kind === 'json' || value === (kind === 'other' ? '' : 0);
}

type Known = AsRead & { originals: Original[] };

function restore(key: string, value: unknown, column: Column, known: Known): unknown {
  if (column.kind === 'json' && !column.array) return restoreJson(key, value, column, known);
  const candidates = known.originals.filter(
    (original) => isJson(original) === (column.kind === 'json') && isUnchanged(value, original),
  );
  // An array keeps its original under a new key, but a 0 or a '' there may be the step's own.
  const original = candidates.find(({ name }) => name === key) ?? candidates.find(({ array }) => array);
  if (original) return verbatim(value, original, column);
  if (column.kind !== 'json' || known.json === undefined || !Array.isArray(value)) return undefined;
  const spelling = new Spelling([['', known.json]]);
  return value.map((item) => (item === null ? null : (spelling.find('', item) ?? item)));
}

function isJson({ kind }: Original): boolean {
  return kind === 'json' || kind === 'jsonb';
}

function isUnchanged(value: unknown, original: Original): boolean {
  return isDeepStrictEqual(copyValue(value), copyValue(parserFor(original)(original.text)));
}

function verbatim(value: unknown, { kind, text }: Original, column: Column): Verbatim {
  if (column.kind !== 'date' && kind !== 'money') return new Verbatim(text);
  // The text of times and money depends on the source's settings, so only the bounds are taken from it.
  return new Verbatim((/^\[.*?=/.exec(text)?.[0] ?? '') + (toCell(value, column) ?? ''));
}

/** JSON text for the value, which is how a JSON column takes a string. */
function restoreJson(key: string, value: unknown, { type }: Column, { json, originals }: Known): string | undefined {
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
