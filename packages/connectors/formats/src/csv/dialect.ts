import { quote } from '@rowmill/core';
import { advise, type Refuse } from '../problems.ts';
import type { DialectOptions } from '../reading.ts';
import { findHeader, HEADER_SEARCH_ROWS } from '../table/header.ts';
import { extent } from '../table/layout.ts';
import type { TableOptions } from '../table/options.ts';
import { findRejectColumns } from '../table/rejects.ts';
import { SEP_LINE } from './row-kinds.ts';
import { type Dialect, marksOf, splitRow } from './rows.ts';
import { type CsvRow, type Head, sampleRows } from './sample.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const SNIFF_ROWS = 2 * HEADER_SEARCH_ROWS;
const SNIFF_CHARACTERS = 256 * 1024;
/** The characters of which less common separators consist. */
const SEPARATOR_RUN = /[-_[{(<$%/\\]\|[-_\]})>$%/\\]|\${2,}|%{2,}|(?:[~^|*#@!:;,=&+<>§¦¬\t]|[^\P{Cc}\s\0])+/gu;

type Options = TableOptions & DialectOptions;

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
  doubtful?: boolean;
  /** Some row has a quote that does not end its field. */
  odd: boolean;
}

/** The dialect of a rejects file. The job's own dialect options do not apply to one. */
export function rejectsDialect(head: Head): Dialect | undefined {
  const beside = /([^\w"\r\n])"?_rowmill_|_rowmill_\w+"?([^\w"\r\n])?/i.exec(head.text);
  if (!beside) return undefined;
  return [...DELIMITERS, beside[1] ?? beside[2] ?? ',']
    .map((delimiter): Dialect => ({ rules: 2, delimiter, quote: '"', escape: '"' }))
    .find((dialect) => findRejectColumns(sampleRows(head, dialect, {}, 1)[0]?.cells ?? []));
}

export function findDialect(head: Head, options: Options, refuse: Refuse): Dialect {
  const given = SEP_LINE.exec(head.text)?.[1] ?? options.delimiter;
  if (given) {
    if (!isFree(given, options))
      throw refuse(`the delimiter ${quote(given)} holds the quote or the escape. Change one of them.`);
    return tryDelimiter(head, given, options)?.dialect ?? stated(options, given);
  }

  const trials = DELIMITERS.flatMap((delimiter) => tryDelimiter(head, delimiter, options) ?? []);
  const [best, second] = trials
    .filter((trial) => trial.width > 1 || trial.matches > 0)
    .sort((a, b) => b.matches - a.matches || b.fitting - a.fitting || b.width - a.width);
  const chosen = best ?? trials[0];
  const other = chosen && findOtherSeparator(head, chosen, options);
  // Split at one pipe, these rows would have the same values, with empty columns between them.
  if (other && /^\|+$/.test(other.dialect.delimiter)) return other.dialect;
  if (other) throw eitherError(other, chosen, refuse);
  if (!best) refuseTitle(trials, refuse);

  const level =
    best && second && second.width > 1 && second.matches === best.matches && second.fitting === best.fitting;
  if (level && (second.width === best.width || second.top.line < best.top.line))
    throw eitherError(best, second, refuse);
  if (chosen && options.quote === undefined) refuseApostrophes(chosen, refuse);
  return chosen?.dialect ?? stated(options, ',');
}

function stated(options: Options, delimiter: string): Dialect {
  return { rules: 2, delimiter, quote: options.quote, escape: options.escape, comment: options.comment };
}

function isFree(delimiter: string, options: Options): boolean {
  return !Object.values(marksOf(stated(options, delimiter))).some((mark) => mark && delimiter.includes(mark));
}

function eitherError(one: Trial, other: Trial, refuse: Refuse): Error {
  const { delimiter } = one.dialect;
  const inFile =
    SEP_LINE.test(`sep=${delimiter}`) && delimiter.length === 1 ? `, or a first line "sep=${delimiter}"` : '';
  return refuse(
    `both ${quote(delimiter)} and ${quote(other.dialect.delimiter)} could be the separator. ` +
      `Say which with ${advise(refuse, 'delimiter', delimiter)}${inFile}.`,
    one.top.line,
  );
}

function tryDelimiter(head: Head, delimiter: string, options: Options): Trial | undefined {
  if (!isFree(delimiter, options)) return undefined;
  const dialect = stated(options, delimiter);
  const quoted = tryDialect(head, dialect, options);
  // A stray quote can hide the table's shape. Given the right delimiter, the scanner reports that quote.
  const literal = quoted?.odd && tryDialect(head, { ...dialect, quote: false }, options);
  const plain =
    literal && literal.width > quoted.width && !literal.top.text.includes(marksOf(dialect).quote)
      ? { ...literal, dialect }
      : quoted;
  if (!plain || plain.width < 2 || delimiter.includes(' ')) return plain;
  // With quotes taken for text, a quoted field keeps the space before it.
  const isSpaced = ({ text }: CsvRow) => {
    const cells = splitRow(text, { ...dialect, quote: false });
    return cells.slice(1, extent(cells)).every((cell) => cell.startsWith(' '));
  };
  const spaced = options.header === undefined ? isSpaced(plain.top) : [plain.top, ...plain.below].every(isSpaced);
  return spaced ? tryDialect(head, { ...dialect, spaced: true }, options) : plain;
}

function tryDialect(head: Head, dialect: Dialect, options: Options): Trial | undefined {
  const rows = sampleRows(head, dialect, options, SNIFF_ROWS, SNIFF_CHARACTERS);
  const { at, doubtful } = findHeader(rows, options);
  const [top, ...below] = rows.slice(at);
  if (!top) return undefined;
  const width = options.header
    ? options.header.length
    : options.header === false
      ? top.cells.length
      : extent(top.cells);
  const fits = ({ cells, odd }: CsvRow) => !odd && cells.length >= width && extent(cells) <= width;
  const matches = options.header === undefined ? (options.wanted?.count(top.cells) ?? 0) : 0;
  const fitting = [top, ...below].filter(fits).length;
  // A trailing separator is a sign of the delimiter even where there is one column.
  return {
    dialect,
    top,
    width: Math.max(width, Math.min(top.cells.length, 2)),
    matches,
    fitting,
    below,
    doubtful,
    odd: rows.some((row) => row.odd),
  };
}

/** Finds a longer separator: one that contains the chosen delimiter (`~|~`), or splits an unsplit header (`::`). */
function findOtherSeparator(head: Head, chosen: Trial, options: Options): Trial | undefined {
  const { delimiter } = chosen.dialect;
  const texts = [chosen.top.text, ...(chosen.width > 1 && chosen.top.row === 1 ? [] : [head.text])];
  const runs = new Set(texts.flatMap((text) => text.slice(0, 1000).match(SEPARATOR_RUN) ?? []));
  // Spreadsheets write an empty column as two of their separators.
  const unusual = [...runs].filter((run) => !/^(?:,+|;+|\t+|\|)$/.test(run));

  function explains({ dialect: { delimiter: run }, top, fitting, matches, doubtful, below }: Trial): boolean {
    const holdsChosen = chosen.width > 1 && run.includes(delimiter);
    // One colon or @ in each row is usual in a single column, and one name may start with #.
    const isWeak = holdsChosen ? run.length === 2 && run !== '||' : /^[*#@!:=&+<>]$/.test(run);
    if (extent(top.cells) < (isWeak ? 3 : 2) || matches < chosen.matches) return false;
    if (isWeak && (fitting < 2 || doubtful || options.header !== undefined)) return false;
    const isInHeader = top.line < chosen.top.line || chosen.top.text.includes(run);
    if (holdsChosen) return isInHeader && !top.cells.some((cell) => cell.includes(delimiter));
    return (chosen.width < 2 || top.line < chosen.top.line) && below.some(({ text }) => text.includes(run));
  }
  return unusual
    .slice(0, 8)
    .flatMap((run) => tryDelimiter(head, run, options) ?? [])
    .find(explains);
}

/** No delimiter splits the first row. That is a table of one column, unless it is a title above a wider one. */
function refuseTitle(trials: Trial[], refuse: Refuse): void {
  for (const { dialect, top, below } of trials) {
    const [first, ...others] = below.map((row) => row.cells.length);
    if (first === undefined || first < 2 || others.length === 0 || others.some((width) => width !== first)) continue;
    throw refuse(
      `this row has one field, but those below have ${first}, separated by ${quote(dialect.delimiter)}. If it is a ` +
        `title, pass over it with ${advise(refuse, 'skipRows', top.row)}. If the file has one column, name a ` +
        `separator that it lacks, such as ${advise(refuse, 'delimiter', dialect.delimiter === '|' ? ',' : '|')}.`,
      top.line,
    );
  }
}

function refuseApostrophes({ top }: Trial, refuse: Refuse): void {
  const cells = top.cells.slice(0, extent(top.cells));
  if (cells.length < 2 || !cells.every((cell) => /^\s*'.*'\s*$/.test(cell))) return;
  throw refuse(
    `every field is in apostrophes. If they are the file's quotes, say so with ${advise(refuse, 'quote', "'")}. ` +
      `If they are text, use ${advise(refuse, 'quote', '"')}.`,
    top.line,
  );
}
