import { looseName } from '@rowmill/core';
import { LIMITS } from '../limits.ts';
import type { Refuse } from '../problems.ts';
import type { RowOptions } from '../reading.ts';
import { SAMPLE_CELLS, SAMPLE_ROWS, type TableStart } from '../table/infer.ts';
import type { Pass } from '../table/passed-over.ts';
import { repeatFinder } from '../table/repeats.ts';
import { cellText } from './decoder.ts';
import type { NumberedRow } from './sheet.ts';

type Pages = AsyncIterable<NumberedRow[]>;

const textOf = ({ value }: NumberedRow) => value.map(cellText).join(', ');
const firstText = ({ value }: NumberedRow) => cellText(value.find((cell) => cell !== '') ?? '');

/** A sheet's rows, without those that the options pass over. */
export async function* withoutSkipped(pages: Pages, options: RowOptions, pass: Pass): Pages {
  const { skipRows = 0, skipFooterRows = 0, comment } = options;
  let buffered: NumberedRow[] = [];
  for await (const page of pages) {
    for (const row of page) {
      if (comment && firstText(row).startsWith(comment)) pass('comment', row.line, textOf(row));
      else if (row.line <= skipRows) pass('skipRows', row.line, textOf(row));
      else buffered.push(row);
    }
    const lastKept = (buffered.at(-1)?.line ?? 0) - skipFooterRows;
    const count = skipFooterRows === 0 ? buffered.length : buffered.findLastIndex(({ line }) => line <= lastKept) + 1;
    yield buffered.slice(0, count);
    buffered = buffered.slice(count);
  }
  for (const row of buffered) pass('skipFooterRows', row.line, textOf(row), row.value.map(cellText));
}

/** Those rows that are records: not a title, the header or the header again. */
export async function* recordsOf(pages: Pages, start: TableStart, pass: Pass, refuse: Refuse): Pages {
  const { header, firstLine, above } = start;
  const names = new Set(header?.cells.map(looseName));
  const isRepeat = repeatFinder(header?.cells ?? [], refuse);
  function isRecord(row: NumberedRow): boolean {
    const { line, value } = row;
    if (line === header?.line) return false;
    const repeats = line >= firstLine && names.has(looseName(firstText(row))) && isRepeat(value.map(cellText), line);
    if (line >= firstLine && !repeats) return true;
    pass(repeats ? 'repeated header' : above, line, textOf(row));
    return false;
  }
  for await (const page of pages) yield page.filter(isRecord);
}

/** The first rows as a CSV file would have them, all of one width. */
export async function sampleOf(pages: Pages) {
  const rows: NumberedRow[] = [];
  let size = 0;
  for await (const page of pages) {
    rows.push(...page.slice(0, SAMPLE_ROWS));
    for (const { value } of page) for (const cell of value) size += 8 + String(cell).length;
    if (rows.length >= SAMPLE_ROWS || size >= LIMITS.recordBytes) break;
  }
  const width = Math.max(...rows.map(({ value }) => value.length), 1);
  return rows.slice(0, Math.min(SAMPLE_ROWS, SAMPLE_CELLS / width)).map(({ value, line }, at) => {
    const cells = Array.from({ length: width }, (_, column) => value[column] ?? '');
    return { cells: cells.map(cellText), value, line, row: line, afterBlank: line > (rows[at - 1]?.line ?? 0) + 1 };
  });
}

/** Only cells that were typed as text can show a decimal mark or a date order. */
export function typedText({ value, line }: NumberedRow, width: number) {
  return { line, cells: Array.from({ length: width }, (_, at) => (typeof value[at] === 'string' ? value[at] : '')) };
}
