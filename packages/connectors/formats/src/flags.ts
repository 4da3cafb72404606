// The command imports this file by itself, to start without the rest of the package. So it imports only types.
import type { ReadingOptions } from './reading.ts';

/** How the help describes each reading option. `value` stands for its value. */
export const READING_FLAGS: Record<keyof ReadingOptions, { value: string; help: string }> = {
  delimiter: { value: 'text', help: 'what separates the fields: one character or several, or tab' },
  quote: { value: 'character', help: 'the character around a field, or false if quotes are part of the text' },
  escape: { value: 'character', help: 'the character before a quote that is part of the text' },
  comment: { value: 'text', help: 'pass over the rows that start with this' },
  header: {
    value: 'names',
    help: 'for a file with no header row: its column names, with commas, or false to number them',
  },
  skipRows: { value: 'count', help: 'rows to pass over at the top' },
  skipFooterRows: { value: 'count', help: 'rows to pass over at the end' },
  sheet: { value: 'name', help: "a workbook's sheet (default: the first that holds the table)" },
  nulls: { value: 'texts', help: 'texts that stand for a missing value, with commas' },
  decimalMark: { value: 'mark', help: 'a point for 1,234.50 or a comma for 1.234,50' },
  dateOrder: { value: 'order', help: 'for dates such as 3/4/2030: DMY, MDY or YMD' },
  century: { value: 'year', help: 'the first of the hundred years that a two-digit year falls in' },
  currency: { value: 'sign', help: 'the one currency sign or code that amounts may have' },
  percent: { value: 'reading', help: 'fraction reads 80% as 0.80, and number as 80' },
};

/** `dateOrder` is `--date-order` on the command line. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
