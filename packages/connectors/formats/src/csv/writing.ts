import { hexText, jsonText, mustBe } from '@rowmill/core';
import { spreadsheetText } from '../spreadsheet-text.ts';

// Every usual separator is quoted, since a spreadsheet splits at the one of its own locale.
const NEEDS_QUOTES = /["\r\n,;\t]/;

/** One row, without a line end. No cell runs as a spreadsheet formula. */
export function csvRow(cells: readonly string[], delimiter: string): string {
  const fields = cells.map((cell) => {
    const text = spreadsheetText(cell);
    return NEEDS_QUOTES.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
  });
  // A lone empty cell would be a blank line.
  return fields.join(delimiter) || '""';
}

/** Any value that a record can hold, as a cell. */
export function toCellText(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'object') return String(value);
  if (value instanceof Date) return value.toJSON() ?? String(value);
  return value instanceof Uint8Array ? hexText(value) : jsonText(value);
}

export const aDelimiter = mustBe<string>(
  'one ASCII character other than a quote or a line break',
  (value) => typeof value === 'string' && /^[^"\r\n\u0080-\uffff]$/.test(value),
);
