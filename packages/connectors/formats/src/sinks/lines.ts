import { fieldsOf, jsonText, quote, RecordError, suggestNearest } from '@rowmill/core';
import { csvRow, toCellText } from '../csv/writing.ts';

/** Turns payloads into a file's lines, each with its line break. It throws a `RecordError` for one that has no line. */
export type LineWriter = (payload: unknown) => string;

export const jsonLine: LineWriter = (payload) => {
  if (payload === undefined) throw new RecordError('NOT_A_ROW', 'The payload is undefined, which JSON cannot hold.');
  return `${jsonText(payload)}\n`;
};

export interface CsvFileOptions {
  /** The keys to write, in order. Default: those of the first record, and a later record with another key fails. */
  columns?: readonly string[];
  /** Default a comma. */
  delimiter?: string;
  /** Starts the file with a byte order mark, without which Excel misreads accents. */
  bom?: boolean;
}

/** The header comes with the first line. */
export function csvLines(options: CsvFileOptions): LineWriter {
  const { columns, delimiter = ',' } = options;
  let header: Set<string> | undefined;

  return (payload) => {
    const fields = fieldsOf(payload);
    const names = header ?? new Set(columns ?? Object.keys(fields));
    const stray = columns ? undefined : Object.keys(fields).find((key) => !names.has(key) && fields[key] !== undefined);
    if (stray !== undefined) {
      throw new RecordError(
        'UNKNOWN_COLUMN',
        `The file's header, taken from its first record, has no column ${quote(stray)}.` +
          `${suggestNearest(stray, [...names])} List every column with { columns }.`,
      );
    }
    const cells = Array.from(names, (name) => (Object.hasOwn(fields, name) ? cellOf(fields[name]) : ''));
    const row = `${csvRow(cells, delimiter)}\n`;
    if (header) return row;
    header = names;
    return csvHeader({ ...options, columns: [...names] }) + row;
  };
}

/** Empty while the columns are not known. */
export function csvHeader({ columns, delimiter = ',', bom = false }: CsvFileOptions): string {
  return columns ? `${bom ? '\uFEFF' : ''}${csvRow(columns, delimiter)}\n` : '';
}

function cellOf(value: unknown): string {
  if (value instanceof Date && Number.isNaN(value.getTime())) {
    throw new RecordError('INVALID_VALUE', 'The payload holds an invalid Date.');
  }
  return toCellText(value);
}
