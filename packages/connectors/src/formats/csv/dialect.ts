import { quote } from '@rowmill/core';
import type { Refuse } from '../problems.ts';
import { countMatches, findHeader, HEADER_SEARCH_ROWS, type SampleRow } from '../table/header.ts';
import { extent, isBlankRow } from '../table/layout.ts';
import { findRejectColumns } from '../table/rejects.ts';
import { SAMPLE_CELLS, type TableOptions } from '../table/settle.ts';
import { type Dialect, RowReader } from './rows.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const SEP_LINE = /^"?sep=([^"\r\n\u0080-\uffff])"?[,;\t| ]*(?:\r|\n|$)/i;
const SNIFF_ROWS = 2 * HEADER_SEARCH_ROWS;
const SNIFF_CHARACTERS = 256 * 1024;

/** The start of a file. Unless it is `whole`, its last row may be cut off. */
export interface Head {
  text: string;
  whole: boolean;
}

export interface CsvRow extends SampleRow {
  /** It has text after a closing quote, as rows do when they are split at the wrong character. */
  odd: boolean;
}

/** Up to `count` rows that are not blank, after a `sep=` line and `skip` rows of any kind. */
export function sampleRows(head: Head, dialect: Dialect, skip: number, count: number, characters = Infinity): CsvRow[] {
  const reader = new RowReader(head.text, dialect);
  if (SEP_LINE.test(head.text)) reader.nextRow();
  for (let left = skip; left > 0 && reader.nextRow(); left--);

  const rows: CsvRow[] = [];
  let afterBlank = false;
  let cells = 0;
  for (let { oddFields } = reader; rows.length < count && reader.nextRow(); oddFields = reader.oddFields) {
    if (!head.whole && reader.end === head.text.length) break;
    const blank = isBlankRow(reader.cells);
    if (!blank)
      rows.push({ cells: [...reader.cells], line: reader.line, afterBlank, odd: reader.oddFields > oddFields });
    afterBlank = blank;
    cells += blank ? 0 : reader.cells.length;
    if (cells > SAMPLE_CELLS || (reader.end > characters && rows.length > 2)) break;
  }
  return rows;
}

/** How the head of the file looks when it is split at one delimiter. */
interface Trial {
  dialect: Dialect;
  /** The header, or the first row. */
  top: CsvRow;
  width: number;
  /** How many declared columns the header has. */
  matches: number;
  /** How many rows have the header's width. */
  fitting: number;
  below: CsvRow[];
}

/** The dialect of a file of failed records, whatever the job says of its usual input. */
export function rejectsDialect(head: Head): Dialect | undefined {
  const beside = /([^\w"\r\n\u0080-\uffff])"?_rowmill_|_rowmill_\w+"?([^\w"\r\n\u0080-\uffff])?/i.exec(head.text);
  if (!beside) return undefined;
  const delimiter = [...DELIMITERS, beside[1] ?? beside[2] ?? ','].find((delimiter) =>
    findRejectColumns(sampleRows(head, { delimiter }, 0, 1)[0]?.cells ?? []),
  );
  return delimiter === undefined ? undefined : { delimiter };
}

export function findDialect(head: Head, declared: string | undefined, options: TableOptions, refuse: Refuse): Dialect {
  const given = SEP_LINE.exec(head.text)?.[1] ?? declared;
  const trials = (given ? [given] : DELIMITERS).flatMap((delimiter) => tryDelimiter(head, delimiter, options) ?? []);
  if (given) return trials[0]?.dialect ?? { delimiter: given };

  const [best, second] = trials
    .filter((trial) => trial.width > 1 || trial.matches > 0)
    .sort((a, b) => b.matches - a.matches || b.fitting - a.fitting || b.width - a.width);
  if (!best) return oneColumn(trials, refuse);

  const level = second && second.width > 1 && second.matches === best.matches && second.fitting === best.fitting;
  if (level && (second.width === best.width || second.top.line < best.top.line)) {
    const [one, other] = [best, second].map((trial) => quote(trial.dialect.delimiter));
    throw refuse(`both ${one} and ${other} could be the separator. Say which with ${remedy(best)}.`, best.top.line);
  }
  return best.dialect;
}

function remedy({ dialect: { delimiter } }: Trial): string {
  return `csv({ delimiter: ${quote(delimiter)} }) or a first line "sep=${delimiter}"`;
}

function tryDelimiter(head: Head, delimiter: string, options: TableOptions): Trial | undefined {
  const plain = tryDialect(head, { delimiter }, options);
  if (!plain || plain.width < 2) return plain;
  const isSpaced = ({ cells }: CsvRow) => cells.slice(1, extent(cells)).every((cell) => cell.startsWith(' '));
  const spaced = options.header === undefined ? isSpaced(plain.top) : [plain.top, ...plain.below].every(isSpaced);
  return spaced && delimiter !== ' ' ? tryDialect(head, { delimiter, spaced: true }, options) : plain;
}

function tryDialect(head: Head, dialect: Dialect, options: TableOptions): Trial | undefined {
  const rows = sampleRows(head, dialect, options.skipRows ?? 0, SNIFF_ROWS, SNIFF_CHARACTERS);
  const [top, ...below] = rows.slice(options.header === undefined ? findHeader(rows, options) : 0);
  if (!top) return undefined;
  const width = options.header
    ? options.header.length
    : options.header === false
      ? top.cells.length
      : extent(top.cells);
  const fits = ({ cells, odd }: CsvRow) => !odd && cells.length >= width && extent(cells) <= width;
  const matches = options.header === undefined ? countMatches(top.cells, options) : 0;
  const fitting = [top, ...below].filter(fits).length;
  // A trailing separator is a sign of the delimiter even where there is one column.
  return { dialect, top, width: Math.max(width, Math.min(top.cells.length, 2)), matches, fitting, below };
}

/** No delimiter splits the first row. That is a table of one column, unless it is a title above a wider one. */
function oneColumn(trials: Trial[], refuse: Refuse): Dialect {
  for (const trial of trials) {
    const [first, ...others] = trial.below.map((row) => row.cells.length);
    if (first === undefined || first < 2 || others.length === 0 || others.some((width) => width !== first)) continue;
    throw refuse(
      `this row has one field, but those below have ${first}, separated by ${quote(trial.dialect.delimiter)}. If it ` +
        'is a title, pass over it with skipRows. If the file has one column, set delimiter to a character that it lacks.',
      trial.top.line,
    );
  }
  return { delimiter: ',' };
}
