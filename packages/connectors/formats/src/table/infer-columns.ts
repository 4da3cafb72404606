import type { Sample } from '../columns/evidence.ts';
import { type ValueOptions, withValueOptions } from '../columns/options.ts';
import type { Noted } from '../columns/reading-notes.ts';
import { inferReadings } from '../columns/readings.ts';
import type { Refuse } from '../problems.ts';
import type { BoundColumn, Cells, TableLayout } from './layout.ts';
import { fitsWidth } from './reader.ts';
import { ownCells, placeInFile } from './rejects.ts';

type Row = Required<Sample>;

/**
 * Adds the inferred decimal mark and date order to the layout's columns. `first` are its first records, and `all` reads
 * every record again, in pages, which is needed only if the first leave a question open. It may leave out the rows
 * that `matters` declines.
 */
export async function inferColumns<L extends TableLayout & { delimiter?: string }>(
  layout: L,
  rows: { first: readonly Row[]; all(matters: (cells: Cells) => boolean): AsyncIterable<Row[]>; noted?: Noted },
  declared: ValueOptions,
  refuse: Refuse,
): Promise<L> {
  const options = { ...declared, ...layout.submitted };
  if (!layout.columns) return options.nulls ? { ...layout, nulls: options.nulls } : layout;
  const whole = (page: readonly Row[]) =>
    page
      .map(({ line, cells }) => ({ line, cells: ownCells(layout, cells) }))
      .filter(({ cells }) => fitsWidth(layout, cells));
  async function* later(open: readonly BoundColumn[]) {
    const places = open.map(({ at }) => placeInFile(layout, at));
    // Digits alone show neither a mark nor an order.
    const matters = (cells: Cells) => places.some((place) => /[-/.,]/.test(cells[place] ?? ''));
    const lastSeen = rows.first.at(-1)?.line ?? 0;
    for await (const page of rows.all(matters)) yield whole(page.filter(({ line }) => line > lastSeen));
  }
  const columns = layout.columns.map((column) => withValueOptions(column, options));
  return {
    ...layout,
    columns: await inferReadings(columns, { first: whole(rows.first), later, noted: rows.noted }, layout, refuse),
  };
}
