import { aboveFooter, type SampleRow } from '../table/header.ts';
import { SAMPLE_CELLS } from '../table/infer.ts';
import { isBlankRow } from '../table/layout.ts';
import type { TableOptions } from '../table/options.ts';
import { SEP_LINE } from './row-kinds.ts';
import { type Dialect, RowReader } from './rows.ts';

/** The start of a file. Unless it is `whole`, its last row may be cut off. */
export interface Head {
  text: string;
  whole: boolean;
}

export interface CsvRow extends SampleRow {
  text: string;
  /** It has text after a closing quote, as rows do when they are split at the wrong character. */
  odd: boolean;
}

/** Up to `count` rows that are not blank, without a `sep=` line, comments and the rows that the options skip. */
export function sampleRows(
  head: Head,
  dialect: Dialect,
  { skipRows = 0, skipFooterRows }: TableOptions,
  count: number,
  characters = Number.POSITIVE_INFINITY,
): CsvRow[] {
  const reader = new RowReader(head.text, dialect);
  if (SEP_LINE.test(head.text)) reader.nextRow();

  const rows: CsvRow[] = [];
  let [row, size, afterBlank] = [0, 0, false];
  for (let { oddFields } = reader; reader.nextRow(); { oddFields } = reader) {
    if (rows.length === count || (!head.whole && reader.end === head.text.length)) return rows;
    if (++row <= skipRows) continue;
    const { cells, line, start, end } = reader;
    const blank = isBlankRow(cells);
    if (!blank) {
      const odd = reader.oddFields > oddFields;
      rows.push({ cells: [...cells], line, row, afterBlank, odd, text: head.text.slice(start, end) });
      size += cells.length;
    }
    afterBlank = blank;
    if (size > SAMPLE_CELLS || (end > characters && rows.length > 2)) return rows;
  }
  // After a stray quote, the last row may have swallowed many rows.
  return head.whole && !rows.at(-1)?.odd ? aboveFooter(rows, skipFooterRows) : rows;
}
