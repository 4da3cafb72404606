import type { Slice } from '@rowmill/core';
import { textOf } from '@rowmill/core';
import type { Pass } from '../table/passed-over.ts';
import { type Dialect, RowReader } from './rows.ts';

/** Leaves out the last `rows` rows, counted upwards from the last one that is not blank. */
export async function* withoutFooter(
  slices: AsyncIterable<Slice>,
  dialect: Dialect,
  rows: number,
  pass: Pass,
): AsyncGenerator<Slice> {
  const buffered: Slice[] = [];
  let count = 0;
  for await (const slice of slices) {
    buffered.push(slice);
    count += slice.count;
    while (buffered[0] && count - buffered[0].count >= rows) {
      count -= buffered[0].count;
      yield buffered.shift() as Slice;
    }
  }

  // Rows are numbered as a spreadsheet would: a line break inside a field does not start one.
  let innerLines = 0;
  const tail = buffered.map((slice) => {
    const text = textOf(slice.bytes);
    const records: { row: number; line: number; start: number; end: number }[] = [];
    for (const reader = new RowReader(text, dialect, slice.line); reader.nextRecord(); ) {
      records.push({ row: reader.line - innerLines, line: reader.line, start: reader.start, end: reader.end });
      innerLines += reader.nextLine - reader.line - 1;
    }
    return { slice, text, records };
  });
  const lastKept = (tail.at(-1)?.records.at(-1)?.row ?? 0) - rows;
  for (const { slice, text, records } of tail) {
    const kept = records.filter(({ row }) => row <= lastKept);
    for (const { line, start, end } of records.slice(kept.length)) {
      const reader = new RowReader(text.slice(start, end), dialect);
      pass('skipFooterRows', line, text.slice(start, end), reader.nextRecord() ? reader.cells : []);
    }
    if (kept.length > 0) yield { ...slice, bytes: Buffer.from(text.slice(0, kept.at(-1)?.end)), count: kept.length };
  }
}
