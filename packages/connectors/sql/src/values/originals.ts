import { attachOriginals, jsonText, type Original, originalsOf, type SqlColumn } from '@rowmill/core';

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
