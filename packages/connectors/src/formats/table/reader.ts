import type { ErrorSummary } from '@rowmill/core';
import { cellReader, nullReader } from '../columns/cells.ts';
import type { Row } from '../columns/declare.ts';
import { explainMisfit } from '../columns/misfit.ts';
import { LIMITS } from '../limits.ts';
import { unreadable } from '../problems.ts';
import { compileBuilder } from './builder.ts';
import { nameColumns } from './header.ts';
import { type BoundColumn, type Cells, extent, type Table, type TableLayout } from './layout.ts';
import { holdsRejects, MARKER_ADVICE, MISSING, markerIn, ownCells } from './rejects.ts';

export function fitsWidth({ names: { length }, spare = 0 }: Table, cells: Cells): boolean {
  return (
    cells.length === length || (cells.length > length && cells.length <= length + spare && extent(cells) <= length)
  );
}

/** Turns rows of cells into records. */
export function tableReader(layout: TableLayout) {
  const { names, columns, nulls } = layout;
  const fields = names.map((name, at) => ({ name, at }));
  const asWritten = compileBuilder(fields) as (cells: Cells) => Row;
  const readers = columns?.map(cellReader) ?? (nulls && Array(fields.length).fill(nullReader(nulls)));
  const build = readers ? compileBuilder(columns ?? fields, readers) : asWritten;
  const isRejects = holdsRejects(layout);
  const shortAdvice =
    layout.rejects?.error === undefined
      ? ''
      : ' Put its values in their columns. If they are there already, empty its _rowmill_error cell.';

  function input(cells: Cells): Row {
    if (fitsWidth(layout, cells)) return asWritten(cells);
    const keys = nameColumns(cells.slice(0, names.length + MAX_EXTRA_CELLS).map((_, at) => names[at] ?? ''));
    return Object.fromEntries(keys.map((key, at) => [key, cells[at] as string]));
  }

  function fault(cells: Cells, column: BoundColumn | undefined, line: number | undefined): ErrorSummary {
    const marker = markerIn(cells);
    if (marker) {
      const [type, count] = marker === MISSING ? ['SHORT_ROW', 'few'] : ['LONG_ROW', 'many'];
      return unreadable(type, `the row had too ${count} fields. ${MARKER_ADVICE[marker]}`, line);
    }
    if (column) return unreadable(...explainMisfit(column, cells[column.at] as string, layout), line);
    const count = cells.length > LIMITS.columns ? `over ${LIMITS.columns}` : cells.length;
    const problem = `the row has ${count} field${cells.length === 1 ? '' : 's'}, but the table has ${names.length}.`;
    return cells.length < names.length
      ? unreadable('SHORT_ROW', problem + shortAdvice, line)
      : unreadable('LONG_ROW', `${problem} A value that holds the separator must be in quotes.`, line);
  }

  return {
    input: (row: Cells): Row => input(ownCells(layout, row)),
    /** A row that cannot be read is noted in `faults`, and gives its input. `plain` says that it holds no marker. */
    payload(row: Cells, faults: Map<number, ErrorSummary>, position: number, line?: number, plain = false): object {
      const cells = ownCells(layout, row);
      const built = fitsWidth(layout, cells) && ((plain && !isRejects) || !markerIn(cells)) ? build(cells) : -1;
      if (typeof built === 'object') return built;
      faults.set(position, fault(cells, columns?.[built], line));
      return input(cells);
    },
  };
}

/** A long row's `input` shows this many cells beyond the header. Its raw form has them all. */
const MAX_EXTRA_CELLS = 1000;
