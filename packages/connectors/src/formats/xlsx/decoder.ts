import { type Decoder, type ErrorSummary, unpack } from '@rowmill/core';
import { readDecimal } from '../columns/numbers.ts';
import type { PackedValues } from '../records.ts';
import type { TableLayout } from '../table/layout.ts';
import { tableReader } from '../table/reader.ts';
import { idReader, placeInFile, rejectColumns } from '../table/rejects.ts';

export interface XlsxLayout extends TableLayout {
  format: 'xlsx';
}

/** A record's raw form. A number stays apart from text, because no decimal mark applies to it. */
export type SheetRow = (string | number)[];

export function cellText(cell: string | number): string {
  return typeof cell === 'string' ? cell : (readDecimal(String(cell), '.') ?? String(cell));
}

/** Gives a row's cells as a CSV file would have them: all there, and numbers with their column's mark. */
export function sheetCells(layout: XlsxLayout): (row: SheetRow) => string[] {
  const { names, columns = [] } = layout;
  const width = names.length + (rejectColumns(layout)?.at.length ?? 0);
  const commas = new Set(columns.filter(({ mark }) => mark === ',').map(({ at }) => placeInFile(layout, at)));
  return (row) => {
    const cells = row.map((cell, at) =>
      typeof cell === 'number' && commas.has(at) ? cellText(cell).replace('.', ',') : cellText(cell),
    );
    while (cells.length < width) cells.push('');
    return cells;
  };
}

export function xlsxDecoder(layout: XlsxLayout): Decoder {
  const table = tableReader(layout);
  const cellsOf = sheetCells(layout);

  function read(rows: readonly unknown[], lines?: number[]) {
    const unreadable = new Map<number, ErrorSummary>();
    const payloads = rows.map((row, at) => table.payload(cellsOf(row as SheetRow), unreadable, at, lines?.[at]));
    return { payloads, unreadable };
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
