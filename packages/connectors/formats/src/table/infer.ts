import { looseName, type SubmittedInput } from '@rowmill/core';
import { valueOptions } from '../columns/options.ts';
import { type Noted, readingIn } from '../columns/reading-notes.ts';
import { encodingRemedy } from '../input/text.ts';
import { LIMITS, TOO_MANY_COLUMNS } from '../limits.ts';
import { advise, type Refuse } from '../problems.ts';
import { originalText } from '../spreadsheet-text.ts';
import { findHeader, HEADER_SEARCH_ROWS, type SampleRow } from './header.ts';
import { type Cells, type ColumnChoices, extent, isBlank, type Table } from './layout.ts';
import { nameColumns } from './names.ts';
import type { TableOptions } from './options.ts';
import { findRejectColumns, ownCells } from './rejects.ts';

const EVIDENCE_ROWS = 1000;
/** How many rows `inferTable` wants to see. */
export const SAMPLE_ROWS = HEADER_SEARCH_ROWS + EVIDENCE_ROWS;

/** A very wide table is judged by fewer rows. */
export const SAMPLE_CELLS = 1_000_000;

export interface TableStart {
  header?: SampleRow;
  /** Rows that start on this line or later are records. */
  firstLine: number;
  /** Why the rows before it are passed over. */
  above: 'title' | 'skipRows';
}

interface Origin {
  input: SubmittedInput;
  refuse: Refuse;
  /** In a sheet, a stray separator cannot move cells to other columns. */
  isSheet?: boolean;
}

/**
 * Works out a table's layout from its first rows. `rows` excludes the rows that the options skip.
 * `data` are the first records, from which `inferColumns` then finishes the columns.
 */
export function inferTable<Row extends SampleRow>(
  rows: readonly Row[],
  options: TableOptions,
  { input, refuse, isSheet = false }: Origin,
): { table: Table; start: TableStart; data: Row[]; noted?: Noted } {
  const above = options.skipRows === undefined ? 'title' : 'skipRows';
  const { at, doubtful } = findHeader(rows, options);
  const top = rows[at];
  if (!top) return { table: { rules: 2, names: [] }, start: { firstLine: Number.POSITIVE_INFINITY, above }, data: [] };
  if (doubtful) {
    throw refuse(
      `this row may be the header, and the ${at === 1 ? 'row above it a title' : 'rows above it titles'}, but the table may also start at the top. If it is the header, say so with ` +
        `${advise(refuse, 'skipRows', top.row - 1)}. If the first row is, use ${advise(refuse, 'skipRows', 0)}.`,
      top.line,
    );
  }
  const hasHeader = options.header === undefined;
  const data = rows.slice(hasHeader ? at + 1 : 0).slice(0, EVIDENCE_ROWS);
  const header = hasHeader ? top.cells : options.header || Array<string>(usualWidth(data)).fill('');
  if (header.length > LIMITS.columns) throw refuse(TOO_MANY_COLUMNS, top.line);
  if (hasHeader && header.some((name) => name.includes('\0'))) {
    throw refuse(
      `the header holds NUL characters, as UTF-16 does when read as UTF-8. ${encodingRemedy(input, 'utf-16le')}`,
      top.line,
    );
  }

  const table: Table = { rules: 2, door: input.door, ...shapeOf(header, data, options, isSheet) };
  const noted = readingIn(
    data.map(({ cells }) => cells[table.rejects?.error ?? -1] ?? ''),
    refuse,
  );
  const submitted = { ...noted.options, ...valueOptions(input.reading ?? {}) };
  if (Object.keys(submitted).length > 0) table.submitted = submitted;
  if (options.wanted?.choices) table.choices = bothChoices(noted.choices, options.wanted.choices);
  if (options.wanted) table.columns = options.wanted.bind(table, (problem) => refuse(problem, top.line));
  const start: TableStart = hasHeader
    ? { header: top, firstLine: top.line + 1, above }
    : { firstLine: top.line, above };
  return { table, start, data, noted };
}

/** A choice given now overrides the choice that a rejects file notes for the same column. */
function bothChoices(noted: ColumnChoices, given: ColumnChoices): ColumnChoices {
  const chosen = new Set([...Object.keys(given.map ?? {}), ...(given.leaveOut ?? [])].map(looseName));
  const isOpen = (name: string) => !chosen.has(looseName(name));
  const map = [...Object.entries(noted.map ?? {}).filter(([name]) => isOpen(name)), ...Object.entries(given.map ?? {})];
  const leaveOut = [...(noted.leaveOut ?? []).filter(isOpen), ...(given.leaveOut ?? [])];
  return { ...(map.length > 0 && { map: Object.fromEntries(map) }), ...(leaveOut.length > 0 && { leaveOut }) };
}

/** Works out the column names, and how to treat cells that have no name. */
function shapeOf(header: Cells, data: readonly SampleRow[], options: TableOptions, isSheet: boolean): Table {
  const hasHeader = options.header === undefined;
  const rejects = hasHeader ? findRejectColumns(header) : undefined;
  const own = rejects ? header.filter((_, place) => !rejects.at.includes(place)).map(originalText) : header;
  const written = hasHeader ? own.slice(0, extent(own)) : own;
  const table: Table = { names: nameColumns(written), rejects };
  const rows = data.map((row) => ownCells(table, row.cells));

  const unnamed = hasHeader ? written.flatMap((name, at) => (isBlank(name) ? [at] : [])) : [];
  const unused = unnamed.filter((at) => rows.every((cells) => isBlank(cells[at] ?? '')));
  if (unnamed.length > 0) table.unnamed = unnamed;
  if (unused.length > 0) table.unused = unused;
  if (hasHeader && !rejects && written.length === 1) table.mayRepeat = true;

  const width = Math.max(own.length, paddedWidth(rows, written.length));
  if (width > written.length) table.spare = width - written.length;
  if (!options.wanted || rejects) return table;
  if (isSheet) return { ...table, spare: LIMITS.columns, ignoresSpare: true };
  // If most rows lack the header's trailing separators, a value there was shifted by a stray separator.
  const isColumn = width === own.length && rows.filter((cells) => cells.length === width).length * 2 > rows.length;
  return table.spare && isColumn ? { ...table, ignoresSpare: true } : table;
}

/** The most common number of cells. In a tie, the width that reached the count first wins. */
function usualWidth(rows: readonly SampleRow[]): number {
  const counts = new Map<number, number>();
  let usual = 0;
  for (const { cells } of rows) {
    counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
    if ((counts.get(cells.length) ?? 0) > (counts.get(usual) ?? 0)) usual = cells.length;
  }
  return usual;
}

/**
 * The width of the rows, if most of them end in separators that the header lacks. In a few rows only, that
 * is as likely an unquoted separator that has pushed an empty last cell along.
 */
function paddedWidth(rows: readonly (readonly string[])[], columns: number): number {
  const padded = rows.filter((cells) => cells.length > columns && extent(cells) <= columns);
  const regular = rows.filter((cells) => cells.length === columns);
  return padded.length > regular.length ? Math.max(...padded.map((cells) => cells.length)) : 0;
}
