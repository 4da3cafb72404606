import type { ErrorSummary } from '@rowmill/core';
import { cellReader, explainMisfit } from '../columns/cells.ts';
import type { Row } from '../columns/declare.ts';
import { LIMITS } from '../limits.ts';
import { unreadable } from '../problems.ts';
import { originalText } from '../spreadsheet-text.ts';
import { compileBuilder } from './builder.ts';
import { nameColumns } from './header.ts';
import { type BoundColumn, extent, REJECT_COLUMNS, type TableLayout } from './layout.ts';

type Shape = Omit<TableLayout, 'format'>;
type Cells = readonly string[];

/** A row as it was in the first input, if it comes from a file of failed records. */
export function ownCells({ rejectsAt }: Shape, cells: Cells): Cells {
  if (rejectsAt === undefined) return cells;
  // A row that has lost a field keeps the three, and fails, rather than take its line number for a value.
  const complete = cells.length >= rejectsAt + REJECT_COLUMNS.length;
  return (complete ? cells.toSpliced(rejectsAt, REJECT_COLUMNS.length) : cells).map(originalText);
}

export function fitsWidth({ names: { length }, spare = 0 }: Shape, cells: Cells): boolean {
  return (
    cells.length === length || (cells.length > length && cells.length <= length + spare && extent(cells) <= length)
  );
}

/** Turns rows of cells into records. */
export function tableReader(layout: TableLayout) {
  const { names, columns } = layout;
  const asWritten = compileBuilder(names.map((name, at) => ({ name, at }))) as (cells: Cells) => Row;
  const build = columns ? compileBuilder(columns, columns.map(cellReader)) : asWritten;

  function input(cells: Cells): Row {
    if (fitsWidth(layout, cells)) return asWritten(cells);
    const keys = nameColumns(cells.slice(0, names.length + MAX_EXTRA_CELLS).map((_, at) => names[at] ?? ''));
    return Object.fromEntries(keys.map((key, at) => [key, cells[at] as string]));
  }

  function fault(cells: Cells, column: BoundColumn | undefined, line: number | undefined): ErrorSummary {
    if (column) return unreadable(...explainMisfit(column, cells[column.at] as string), line);
    const count = cells.length > LIMITS.columns ? `over ${LIMITS.columns}` : cells.length;
    const problem = `the row has ${count} field${cells.length === 1 ? '' : 's'}, but the table has ${names.length}.`;
    return cells.length < names.length
      ? unreadable('SHORT_ROW', problem, line)
      : unreadable('LONG_ROW', `${problem} A value that holds the separator must be in quotes.`, line);
  }

  return {
    input: (row: Cells): Row => input(ownCells(layout, row)),
    /** A row that cannot be read is noted in `faults`, and gives its input. */
    payload(row: Cells, faults: Map<number, ErrorSummary>, position: number, line?: number): object {
      const cells = ownCells(layout, row);
      const built = fitsWidth(layout, cells) ? build(cells) : -1;
      if (typeof built === 'object') return built;
      faults.set(position, fault(cells, columns?.[built], line));
      return input(cells);
    },
  };
}

/** A long row's `input` shows this many cells beyond the header. Its raw form has them all. */
const MAX_EXTRA_CELLS = 1000;
