import type { LoadContext } from '@rowmill/core';
import type { ValueOptions } from '../columns/options.ts';
import { ENCODING_REMEDY } from '../input/text.ts';
import { LIMITS, TOO_MANY_COLUMNS } from '../limits.ts';
import type { Refuse } from '../problems.ts';
import { originalText } from '../spreadsheet-text.ts';
import type { Wanted } from './bind.ts';
import { findHeader, HEADER_SEARCH_ROWS, nameColumns, type SampleRow } from './header.ts';
import { extent, type Table } from './layout.ts';
import { findRejectColumns, ownCells } from './rejects.ts';

const EVIDENCE_ROWS = 1000;
/** How many rows `settleTable` wants to see. */
export const SAMPLE_ROWS = HEADER_SEARCH_ROWS + EVIDENCE_ROWS;

/** A very wide table is judged by fewer rows. */
export const SAMPLE_CELLS = 1_000_000;

export interface TableOptions extends ValueOptions {
  wanted?: Wanted;
  header?: false | readonly string[];
  /** When set, the caller has passed over that many rows, and the next is the header. */
  skipRows?: number;
}

export interface SettledTable<Row> {
  table: Table;
  /** Rows that start on this line or later are records. */
  firstLine: number;
  titles: SampleRow[];
  /** The first records. */
  data: Row[];
}

/** Works out a table's layout from its first rows. `settleColumns` then finishes its columns. */
export function settleTable<Row extends SampleRow>(
  rows: readonly Row[],
  options: TableOptions,
  refuse: Refuse,
): SettledTable<Row> {
  const hasHeader = options.header === undefined;
  const at = hasHeader ? findHeader(rows, options) : 0;
  const top = rows[at];
  if (!top) return { table: { rules: 2, names: [] }, firstLine: Number.POSITIVE_INFINITY, titles: [], data: [] };
  const data = rows.slice(hasHeader ? at + 1 : 0).slice(0, EVIDENCE_ROWS);
  const header = hasHeader ? top.cells : options.header || Array<string>(usualWidth(data)).fill('');
  if (header.length > LIMITS.columns) throw refuse(TOO_MANY_COLUMNS, top.line);
  if (hasHeader && header.some((name) => name.includes('\0'))) {
    throw refuse(`the header holds NUL characters, as UTF-16 does when read as UTF-8. ${ENCODING_REMEDY}`, top.line);
  }

  const rejects = hasHeader ? findRejectColumns(header) : undefined;
  const own = rejects ? header.filter((_, place) => !rejects.at.includes(place)).map(originalText) : header;
  const table: Table = { rules: 2, door: refuse.door, names: nameColumns(hasHeader ? own.slice(0, extent(own)) : own) };
  if (rejects) table.rejects = rejects;
  const spare = Math.max(
    own.length,
    paddedWidth(
      data.map((row) => ownCells(table, row.cells)),
      table.names.length,
    ),
  );
  if (spare > table.names.length) table.spare = spare - table.names.length;

  if (options.wanted) table.columns = options.wanted.bind(table.names, (problem) => refuse(problem, top.line));
  return { table, firstLine: hasHeader ? top.line + 1 : top.line, titles: rows.slice(0, at), data };
}

/** Says what was decided without being asked. */
export function logChoice({ context }: Partial<LoadContext>, fields: object, message: string): void {
  context?.log.info(fields, message);
}

export function logTitles(context: LoadContext, titles: readonly SampleRow[]): void {
  if (titles.length === 0) return;
  logChoice(context, { lines: titles.map((row) => row.line) }, 'Passed over title rows above the header');
}

/** The most common number of cells; of two, the one that got there first. */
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
