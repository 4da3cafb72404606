import { looseName } from '@rowmill/core';
import { extent, isBlank } from './layout.ts';
import type { TableOptions } from './settle.ts';

/** The header is among this many rows that are not blank. */
export const HEADER_SEARCH_ROWS = 50;

/** One of the first rows of a table that is not blank. */
export interface SampleRow {
  cells: string[];
  line: number;
  afterBlank: boolean;
}

/** Which of the rows is the header. Those above it are titles. */
export function findHeader(rows: readonly SampleRow[], options: TableOptions): number {
  if (options.skipRows !== undefined) return 0;
  const candidates = rows.slice(0, HEADER_SEARCH_ROWS);
  const byShape = Math.max(
    candidates.findLastIndex((_, at) => at > 0 && followsTitles(rows, at)),
    0,
  );
  const matches = candidates.map((row) => countMatches(row.cells, options));
  const most = Math.max(0, ...matches);
  return most === 0 || matches[byShape] === most ? byShape : matches.indexOf(most);
}

/** How many of the wanted columns a row names. */
export function countMatches(cells: readonly string[], { wanted }: TableOptions): number {
  if (!wanted) return 0;
  const present = new Set(cells.map(looseName));
  return wanted.names.filter((name) => present.has(looseName(name))).length;
}

const FIGURE = /^\s*[+-]?\d[\d\s.,:/-]*$/;
const YEAR_OR_MONTH = /^\s*(?:19|20)\d\d(?:-\d\d)?\s*$/;

const filled = (cells: readonly string[]) => cells.filter((cell) => !isBlank(cell)).length;
const most = <T>(items: readonly T[], test: (item: T) => boolean) => items.filter(test).length * 2 > items.length;

/** Taking a header for a title would lose a record unseen, so this asks for more than one sign. */
function followsTitles(rows: readonly SampleRow[], at: number): boolean {
  const { cells, afterBlank } = rows[at] as SampleRow;
  const width = extent(cells);
  const above = rows.slice(0, at).map((row) => row.cells);
  const aboveWidth = Math.max(...above.map(extent));
  const underGroups = aboveWidth >= width;
  if (underGroups && (filled(cells) < width || above.some((row) => filled(row) * 2 > width))) return false;
  if (cells.some((cell) => FIGURE.test(cell) && !YEAR_OR_MONTH.test(cell))) return false;

  const below = rows.slice(at + 1, at + 1 + HEADER_SEARCH_ROWS).map((row) => row.cells);
  if (below.length === 0) return !underGroups && (afterBlank || (at === 1 && aboveWidth === 1 && width > 2));
  if (!most(below, (row) => row.length >= width && extent(row) <= width)) return false;

  const namesFigures = cells.some(
    (cell, column) => !FIGURE.test(cell) && most(below, (row) => FIGURE.test(row[column] ?? '')),
  );
  if (underGroups) return namesFigures;
  const narrow = aboveWidth * 2 <= width;
  if (narrow && afterBlank) return true;
  const aboveLength = Math.max(...above.map((row) => row.length));
  if (!most(below, (row) => extent(row) > aboveWidth || row.length > aboveLength)) return false;
  // "Smith, John" under "Name" is more likely a value than two names.
  const readsAsProse = width === 2 && cells[1]?.startsWith(' ');
  return afterBlank || namesFigures || (narrow && !readsAsProse);
}

/** A blank name becomes `column_N`, and a repeated one `Name_2`, never taking a name that the header has itself. */
export function nameColumns(header: readonly string[]): string[] {
  const written = new Set(header);
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return header.map((cell, at) => {
    const base = isBlank(cell) ? `column_${at + 1}` : cell;
    let name = base;
    while (taken.has(name) || (name !== cell && written.has(name))) {
      repeats.set(base, (repeats.get(base) ?? 1) + 1);
      name = `${base}_${repeats.get(base)}`;
    }
    taken.add(name);
    return name;
  });
}
