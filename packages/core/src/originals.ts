import { jsonText } from './json-text.ts';
import type { SqlColumn } from './sql-values.ts';

/**
 * Postgres's text for a value that parsing does not fully keep, such as the jsonb values `1.10`, `"123"` and `null`, or
 * an array with bounds. A table sink writes this text for as long as the value is unchanged. Part of the stored format.
 */
export interface Original extends SqlColumn {
  text: string;
}

const ORIGINALS = Symbol('originals');

type Holder = { [ORIGINALS]?: Original[] };

export function originalsOf(value: unknown): Original[] | undefined {
  return (value as Holder | null | undefined)?.[ORIGINALS];
}

/** A spread copies them only if they are `enumerable`, but then comparisons and logs see them too. */
export function attachOriginals(holder: object, originals: Original[], enumerable: boolean): void {
  Object.defineProperty(holder, ORIGINALS, { value: originals, enumerable, configurable: true, writable: true });
}

/** Each column's original, where it needs one. `row` has the parsed values. */
export function findOriginals(columns: readonly SqlColumn[], texts: readonly (string | null)[], row?: object) {
  let originals: Original[] | undefined;
  columns.forEach((column, at) => {
    const text = texts[at];
    if (text == null || !losesDetail(column, text)) return;
    if (row && column.kind === 'json' && isCompactJson(text, Reflect.get(row, column.name))) return;
    originals ??= [];
    originals.push({ ...column, text });
  });
  return originals;
}

function losesDetail({ kind, array }: SqlColumn, text: string): boolean {
  if (kind === 'json') return true;
  if (!array) {
    if (kind === 'jsonb') return text === 'null' || text.startsWith('"') || hasSpelledNumber(text);
    return kind === 'number' ? text === '-0' : kind === 'other' && text === '';
  }
  if (kind === 'jsonb' || text.startsWith('[')) return true;
  return kind === 'number' ? /-0[,}]/.test(text) : kind === 'other' && text.includes('""');
}

function isCompactJson(text: string, value: unknown): boolean {
  return typeof value === 'object' && value !== null && jsonText(value) === text;
}

/** Zeros at the end of a fraction, an exponent, or more digits than a double may hold. */
const SPELLED_NUMBER = /(?:^|[:,[])\s*-?(?:\d+\.\d*0(?!\d)|[\d.]+[eE][+-]?\d|[\d.]{16})/;

/** Whether JSON text may have a number that `jsonText` would write differently once it has been parsed. */
export function hasSpelledNumber(json: string): boolean {
  return SPELLED_NUMBER.test(json);
}

/**
 * For the rows of `db.query`, which have no record to look their originals up in: lets those follow `{ ...row }`. An
 * object holds its own, under the name '', so that they also follow `{ doc: row.doc }`.
 */
export function exposeOriginals(row: Record<string, unknown>): void {
  const originals = originalsOf(row);
  if (!originals) return;
  const others = originals.filter((original) => {
    const value = row[original.name];
    if (!isPlainObject(value)) return true;
    attachOriginals(value, [{ ...original, name: '' }], true);
    return false;
  });
  attachOriginals(row, others, others.length > 0);
}

function isPlainObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** The originals of one object inside a value, by the keys that lead to that object. */
export type PlacedOriginals = [path: (string | number)[], originals: Original[], enumerable: boolean];

export function collectOriginals(root: unknown): PlacedOriginals[] {
  const found: PlacedOriginals[] = [];
  const path: (string | number)[] = [];
  function visit(value: unknown, key: string | number): void {
    if (typeof value !== 'object' || value === null) return;
    path.push(key);
    if (Array.isArray(value)) value.forEach(visit);
    else if (!(value instanceof Uint8Array)) {
      const originals = (value as Holder)[ORIGINALS];
      if (originals)
        found.push([path.slice(1), originals, Object.prototype.propertyIsEnumerable.call(value, ORIGINALS)]);
      for (const name in value) {
        const field = (value as Record<string, unknown>)[name];
        if (typeof field === 'object') visit(field, name);
      }
    }
    path.pop();
  }
  visit(root, '');
  return found;
}

export function placeOriginals(root: object, placed: PlacedOriginals[]): object {
  for (const [path, originals, enumerable] of placed) {
    attachOriginals(
      path.reduce<object>((holder, key) => Reflect.get(holder, key), root),
      originals,
      enumerable,
    );
  }
  return root;
}
