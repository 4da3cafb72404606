import type { PackedValues } from '@rowmill/core';
import { type Decoder, type ErrorSummary, unpack } from '@rowmill/core';
import { cellReader } from '../columns/cells.ts';
import { NUMBER_TYPES } from '../columns/declare.ts';
import { explainMisfit } from '../columns/misfit.ts';
import { readDecimal } from '../columns/numbers.ts';
import { unreadable } from '../problems.ts';
import type { BoundColumn, TableLayout } from '../table/layout.ts';
import { tableReader } from '../table/reader.ts';
import { idReader, placeInFile, rejectColumns } from '../table/rejects.ts';

export interface XlsxLayout extends TableLayout {
  format: 'xlsx';
}

/** A number stays apart from text, because no decimal mark applies to it. Part of the stored format. */
export type SheetCell = string | number | { error: string } | FormattedNumber;

/** A number whose format matters to some columns: a percentage, or an id that is `shown` with zeros and dashes. */
interface FormattedNumber {
  number: string | number;
  isPercent?: true;
  shown?: string;
}

/** A record's raw form. */
export type SheetRow = SheetCell[];

/** The cell as a CSV file would have it. */
export function cellText(cell: SheetCell): string {
  return textFor(cell, undefined);
}

function textFor(cell: SheetCell, column: BoundColumn | undefined): string {
  if (typeof cell === 'string') return cell;
  if (typeof cell === 'number') return withMark(String(cell), column);
  if ('error' in cell) return cell.error;
  if (cell.isPercent && column?.percent) return `${withMark(timesHundred(cell.number), column)}%`;
  return cell.shown && !(column && NUMBER_TYPES.includes(column.type)) ? cell.shown : textFor(cell.number, column);
}

function timesHundred(number: string | number): string {
  return `${readDecimal(String(number), '.')}e2`;
}

function withMark(number: string, column: BoundColumn | undefined): string {
  const text = readDecimal(number, '.') ?? number;
  return column?.mark === ',' ? text.replace('.', ',') : text;
}

/** Gives a row's cells as text: all there, and numbers with their column's mark. */
export function sheetCells(layout: XlsxLayout): (row: SheetRow) => string[] {
  const { names, columns = [] } = layout;
  const width = names.length + (rejectColumns(layout)?.at.length ?? 0);
  const columnAt: BoundColumn[] = [];
  for (const column of columns) columnAt[placeInFile(layout, column.at)] = column;
  return (row) => {
    const cells = row.map((cell, at) => textFor(cell, columnAt[at]));
    while (cells.length < width) cells.push('');
    return cells;
  };
}

/** Finds the faults that only a cell's kind shows: an error value, and typed text that needs the mark to be known. */
function faultFinder(layout: XlsxLayout): (row: SheetRow) => [type: string, problem: string] | undefined {
  const checks = (layout.columns ?? []).map((column) => ({
    column,
    place: placeInFile(layout, column.at),
    readText: lacksMark(column) ? cellReader(column) : undefined,
  }));
  return (row) => {
    for (const { column, place, readText } of checks) {
      const cell = row[place];
      if (typeof cell === 'object' && 'error' in cell && !column.nulls?.includes(cell.error)) {
        return ['INVALID_VALUE', `column "${column.name}" holds the error ${cell.error}. Correct its formula.`];
      }
      if (readText && typeof cell === 'string' && readText(cell) === undefined) {
        return explainMisfit(column, cell, layout);
      }
    }
    return undefined;
  };
}

function lacksMark({ type, mark, year }: BoundColumn): boolean {
  return type === 'decimal' && !mark && year !== undefined;
}

export function xlsxDecoder(layout: XlsxLayout): Decoder {
  // Numeric cells are always written with a point. `findFault` checks text cells against the column's own rules.
  const columns = layout.columns?.map((column) => (lacksMark(column) ? { ...column, mark: '.' as const } : column));
  const table = tableReader({ ...layout, columns });
  const cellsOf = sheetCells(layout);
  const findFault = faultFinder(layout);

  function read(rows: readonly unknown[], lines?: number[]) {
    const faults = new Map<number, ErrorSummary>();
    const payloads = (rows as SheetRow[]).map((row, at) => {
      const fault = findFault(row);
      if (!fault) return table.payload(cellsOf(row), faults, at, lines?.[at]);
      faults.set(at, unreadable(...fault, lines?.[at]));
      return table.input(cellsOf(row));
    });
    return { payloads, unreadable: faults };
  }

  return {
    decode({ bytes }) {
      const { values, lines } = unpack<PackedValues<SheetRow>>(bytes);
      return { ...read(values, lines), raw: (position) => values[position], line: (position) => lines?.[position] };
    },
    reread: (raws) => read(raws),
    input: (raw) => table.input(cellsOf(raw as SheetRow)),
    ...idReader(layout, (raw) => cellsOf(raw as SheetRow)),
  };
}
