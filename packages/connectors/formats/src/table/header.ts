import { looseName } from '@rowmill/core';
import { type Cells, extent, isBlank } from './layout.ts';
import { couldBeName, isFigure, isUsualName } from './names.ts';
import type { TableOptions } from './options.ts';

/** The header is among this many rows that are not blank. */
export const HEADER_SEARCH_ROWS = 50;

/** A title row that is as wide as the table is looked for only in this many rows. */
const FEW_ROWS = 6;

/** One of the first rows of a table that is not blank. */
export interface SampleRow {
  cells: string[];
  line: number;
  /** Its number from 1, as `skipRows` counts. */
  row: number;
  afterBlank: boolean;
}

/** The header's position. The rows above are titles, or with `doubtful` may be a table themselves. */
export interface HeaderPlace {
  at: number;
  doubtful?: boolean;
}

/** A row that may be the header, with the rows around it. */
interface Candidate extends SampleRow {
  above: readonly SampleRow[];
  /** The following rows that have the candidate's width. */
  records: Cells[];
  /** The following rows that have a different width. */
  misfits: Cells[];
  /** The candidate follows a remark, or a blank row in a file that is not double-spaced. */
  setOff: boolean;
  /** The columns in which most records have a number or a date. */
  figureColumns: number[];
}

const filled = (cells: Cells) => cells.filter((cell) => !isBlank(cell));
const allNames = (cells: Cells) => filled(cells).every(couldBeName);
/** "Smith, John" is more likely one text than two names. */
const isProse = (cells: Cells) => filled(cells.slice(1)).every((cell) => cell.startsWith(' '));
const isWord = ({ cells }: SampleRow) => !/\S\s+\S/.test(filled(cells).join('').slice(0, 200));
const isRemark = (cells: Cells) => /^(?:#+|\/\/) /.test(cells[0] ?? '') && isProse(cells);
/** No column is called "Sales by region" or "Sales 2030", as a rule. */
const readsAsTitle = (cells: Cells) =>
  isProse(cells.slice(cells.findIndex((cell) => !isBlank(cell)))) &&
  (isRemark(cells) || /\s\S+\s+\S|\s\d/.test(filled(cells).join('').trim().slice(0, 200)));

/** The first row is the header, unless the declared columns or the shape of the rows show that it is a title. */
export function findHeader(rows: readonly SampleRow[], options: TableOptions): HeaderPlace {
  if (options.skipRows !== undefined || options.header !== undefined) return { at: 0 };
  const byShape = findByShape(rows);
  const matches = rows.slice(0, HEADER_SEARCH_ROWS).map((row) => options.wanted?.count(row.cells) ?? 0);
  const most = Math.max(0, ...matches);
  if (most === 0 || (matches[byShape.at] === most && !byShape.doubtful)) return byShape;
  const at = matches.indexOf(most);
  const candidate = candidateAt(rows, at);
  return { at, doubtful: followsOwnHeader(candidate) || followsRecords(candidate) };
}

function candidateAt(rows: readonly SampleRow[], at: number): Candidate {
  const row = rows[at] as SampleRow;
  const width = extent(row.cells);
  const next = rows.slice(at + 1, at + 1 + HEADER_SEARCH_ROWS).map(({ cells }) => cells);
  const fits = (cells: Cells) => cells.length >= width && extent(cells) <= width;
  const records = next.filter(fits);
  const hasFigures = (column: number) => {
    const values = filled(records.map((cells) => cells[column] ?? '')).filter((cell) => cell !== row.cells[column]);
    return values.filter(isFigure).length * 2 > values.length;
  };
  const isLoneTitle = at === 1 && filled(rows[0]?.cells ?? []).length === 1;
  const isDoubleSpaced = !isLoneTitle && rows.slice(1, Math.max(at + 2, 3)).every(({ afterBlank }) => afterBlank);
  return {
    ...row,
    above: rows.slice(0, at),
    records,
    misfits: next.filter((cells) => !fits(cells) && !isRemark(cells)),
    setOff: (row.afterBlank && !isDoubleSpaced) || isRemark(rows[at - 1]?.cells ?? []),
    figureColumns: row.cells.flatMap((_, column) => (hasFigures(column) ? [column] : [])),
  };
}

function namesFigures({ cells, figureColumns }: Candidate): boolean {
  return figureColumns.some((column) => couldBeName(cells[column] as string) && !isFigure(cells[column] as string));
}

function findByShape(rows: readonly SampleRow[]): HeaderPlace {
  let fullest = 0;
  for (const [at, { cells, afterBlank }] of rows.slice(0, HEADER_SEARCH_ROWS).entries()) {
    const count = filled(cells).length;
    const standsOut = count > fullest || (count === fullest && count > 1 && at < FEW_ROWS);
    const candidate = at > 0 && standsOut && allNames(cells) && !isRemark(cells) && candidateAt(rows, at);
    if (candidate && startsTable(candidate, fullest)) {
      if (followsTitles(candidate, fullest) && !followsOwnHeader(candidate) && !followsRecords(candidate))
        return { at };
      // After a longer table the candidate is a footer or an overlong row, and fails as a record.
      const endsTable =
        candidate.records.length < at - 1 && (fullest > 1 || !afterBlank) && !readsAsTitle(rows[0]?.cells ?? []);
      return endsTable ? { at: 0 } : { at, doubtful: true };
    }
    // A remark does not count towards the table's width, whatever separators it contains.
    if (!isRemark(cells)) fullest = Math.max(fullest, count);
  }
  return { at: 0 };
}

/** Whether the rows below are a table with this header, and not more of a table with `fullest` columns above. */
function startsTable(candidate: Candidate, fullest: number): boolean {
  const { cells, above, records, misfits, setOff } = candidate;
  const count = filled(cells).length;
  if (count > 1 && fullest <= 1 && setOff && readsAsTitle(above[0]?.cells ?? [])) return true;
  if (misfits.filter((row) => filled(row).length <= fullest).length > records.length) return false;
  if (count === fullest) {
    const figures = records.filter((row) => row.some(isFigure));
    const noNames = !allNames(above[0]?.cells ?? []);
    const signs = [setOff, namesFigures(candidate) && (noNames || (above.length === 1 && figures.length > 4)), noNames];
    return signs.filter(Boolean).length > 1 && !above.slice(1).some(isLikeRecords(candidate));
  }
  // The row above may be a header with gaps, or may name groups of columns.
  if (above.some((row) => extent(row.cells) >= extent(cells) && !isRemark(row.cells))) {
    return fullest * 2 <= count && namesFigures(candidate);
  }
  if (isProse(cells) && count === 2 && !namesFigures(candidate)) return false;
  const longest = Math.max(...above.map((row) => row.cells.length));
  return records.length === 0 || records.some((row) => filled(row).length > fullest || row.length > longest);
}

/** Whether the rows above are titles. A wrong yes loses records, so more rows above need more evidence. */
function followsTitles(candidate: Candidate, fullest: number): boolean {
  const { cells, records, setOff } = candidate;
  const above = candidate.above.filter((row) => !isRemark(row.cells));
  if (!above[0]) return namesFigures(candidate) || candidate.above.every((row) => extent(row.cells) < extent(cells));
  const titled = readsAsTitle(above[0].cells);
  const isNamed = above[0].cells.some(isUsualName);
  // A lone phrase is a caption if no row has its width of one cell.
  const isCaption = fullest === 1 && above.length === 1 && !isWord(above[0]) && candidate.misfits.length === 0;
  const hasNames = !isNamed && (isCaption || cells.some(isUsualName));
  const signs = [setOff, namesFigures(candidate), titled, hasNames].filter(Boolean).length;
  if (records.length === 0) return above.length === 1 && setOff && fullest === 1;
  if (signs === 0 || (above.length - 1 > records.length && !(titled && signs > 1))) return false;

  // Details such as "Exported,Monday" look like the header of a narrower table.
  const details = above.filter((row) => filled(row.cells).length > 1 && !isProse(row.cells));
  const [first] = details;
  if (!first) {
    // Several lines may be a table of one column.
    if (above[1]?.row !== above[0].row + 1) return true;
    const isList = isNamed || (above.length > 2 && above.every(isWord));
    return !isList && (hasNames || namesFigures(candidate) || (setOff && above.some((row) => readsAsTitle(row.cells))));
  }
  const isLabel = first.cells[0]?.trimEnd().endsWith(':') || (!allNames(first.cells) && !isTableOfNumbers(details));
  if (isLabel && fullest === 2) return true;
  const hasRowBelow = ({ row }: SampleRow) =>
    above.some((next) => next.row === row + 1 && filled(next.cells).length > 1);
  if (details.some(hasRowBelow)) return false;
  if (isLabel || (details.length === 1 && namesGroups(candidate, first.cells))) return true;
  const count = filled(cells).length;
  return setOff && (count > 2 * fullest || (count > fullest && namesFigures(candidate)));
}

/** Details have a label and values of several kinds. In a table, a column is all numbers. */
function isTableOfNumbers(rows: readonly SampleRow[]): boolean {
  const isNumber = (cell = '') => /^\s*-?\d+(?:[.,]\d+)?\s*$/.test(cell);
  const body = rows.length > 2 ? rows.slice(1) : rows;
  return rows.length > 1 && [0, 1].some((column) => body.every(({ cells }) => isNumber(filled(cells)[column])));
}

/** Whether a row with gaps, such as "Sales,,Costs,", stands over groups of the header's columns. */
function namesGroups(candidate: Candidate, row: Cells): boolean {
  const count = filled(row).length;
  return count < extent(row) && count * 2 <= filled(candidate.cells).length && namesFigures(candidate);
}

/** An earlier row has mostly the same names, and rows of its own: two files have been joined. */
function followsOwnHeader({ cells, above }: Candidate): boolean {
  const names = new Set(cells.map(looseName));
  return above.slice(0, -1).some((row) => {
    const own = filled(row.cells);
    return own.filter((cell) => names.has(looseName(cell))).length * 2 > own.length;
  });
}

/** The rows just above the candidate look like those below, as in a file that was sorted with its header. */
function followsRecords(candidate: Candidate): boolean {
  const { above, afterBlank } = candidate;
  const start = above.findLastIndex((row) => row.afterBlank);
  return !afterBlank && above.slice(Math.max(start, 0)).some(isLikeRecords(candidate));
}

function isLikeRecords({ cells, figureColumns }: Candidate): (row: SampleRow) => boolean {
  const count = filled(cells).length;
  return (row) =>
    filled(row.cells).length >= count &&
    !readsAsTitle(row.cells) &&
    figureColumns.every((column) => isFigure(row.cells[column] ?? ''));
}

/** The rows without a footer of `count` rows. They are all the rows of the file. */
export function aboveFooter<Row extends SampleRow>(rows: Row[], count = 0): Row[] {
  const lastKept = (rows.at(-1)?.row ?? 0) - count;
  return rows.filter(({ row }, at) => at === 0 || row <= lastKept);
}
