import { countLineEnds } from '../input/text.ts';
import { advise, type Refuse } from '../problems.ts';
import { isBlank, type Table } from '../table/layout.ts';
import { fitsWidth } from '../table/reader.ts';
import { codeOf, type Dialect, marksOf, splitRow } from './rows.ts';

export const BACKSLASH = 0x5c;

/** What the quotes so far have shown. */
interface Signs {
  /** The file is known to use quoting: the header is quoted, or a field that needs quotes has them. */
  proven: boolean;
  /** The last quote closed a field, but has a backslash before it. */
  afterBackslash: boolean;
  /** A bare quote followed such a quote, which suggests backslash escapes. */
  escapes: boolean;
}

/** The scanner reports each quote to this class, which fails the load if the quoting is ambiguous. */
export class QuoteJudge {
  private readonly dialect: Dialect;
  private readonly quote: string;
  private readonly table: Table;
  private readonly firstLine: number;
  private readonly refuse: Refuse;
  private readonly signs: Signs;
  /** `signs` including the current row. They are separate because an incomplete row is scanned again. */
  private readonly pending: Signs;

  constructor(dialect: Dialect, table: Table, firstLine: number, refuse: Refuse) {
    this.dialect = dialect;
    this.quote = marksOf(dialect).quote;
    this.table = table;
    this.firstLine = firstLine;
    this.refuse = refuse;
    this.signs = { proven: dialect.quote !== undefined, afterBackslash: false, escapes: false };
    this.pending = { ...this.signs };
  }

  /** The scanner no longer needs to report ordinary quoted fields. */
  get isSatisfied(): boolean {
    return this.signs.proven && !this.signs.afterBackslash;
  }

  startRow(): void {
    copy(this.signs, this.pending);
  }

  field(bytes: Buffer, open: number, close: number, spansLines: boolean): void {
    const { pending } = this;
    pending.afterBackslash = bytes[close - 1] === BACKSLASH;
    if (pending.proven) return;
    const inner = bytes.toString('utf8', open + 1, close);
    pending.proven = inner.includes(this.quote) || (!spansLines && inner.includes(this.dialect.delimiter));
  }

  /** A quote inside a field that is not quoted. */
  bareQuote(): void {
    this.pending.escapes ||= this.pending.afterBackslash;
  }

  /** A field with text after its closing quote, or with none. On one line, its quotes are text. */
  oddField(bytes: Buffer, start: number, open: number, close: number, line: number, spansLines: boolean): void {
    const lineAt = (at: number) => line + countLineEnds(bytes.toString('latin1', start, at));
    const isClosed = close < bytes.length;
    const hasBackslash = bytes.subarray(open, close + 1).includes(`\\${this.quote}`);
    if (hasBackslash && this.dialect.escape === undefined) throw this.backslashError(lineAt(open));
    if (isClosed && !spansLines) return;
    // A stray quote runs on to the next quote in the file, and would swallow the rows between.
    const problem = isClosed ? `is not closed; the next is inside a field on line ${lineAt(close)}` : 'is never closed';
    throw this.refuse(
      `a quote opens here and ${problem}. Close it, or write a quote that is part of the text as two inside a quoted ` +
        `field. If the file quotes no field, say so with ${advise(this.refuse, 'quote', false)}.`,
      lineAt(open),
    );
  }

  endRow(bytes: Buffer, start: number, end: number, line: number, spansLines: boolean): void {
    const { pending, refuse } = this;
    if (pending.escapes && this.dialect.escape === undefined) throw this.backslashError(line);
    const isRecord = line >= this.firstLine;
    if (!pending.proven && spansLines && isRecord && this.readsAsRows(bytes.toString('utf8', start, end))) {
      throw refuse(
        'a quote opens here and closes on a later line, but each of those lines could also be a row of its own. If ' +
          `they are rows, say so with ${advise(refuse, 'quote', false)}. If they are one field, use ` +
          `${advise(refuse, 'quote', this.quote)}.`,
        line,
      );
    }
    pending.proven ||= spansLines || (bytes[start] === codeOf(this.quote) && !isRecord);
    copy(pending, this.signs);
  }

  /** Whether most of these lines are as wide as a record when quotes are taken for text. */
  private readsAsRows(text: string): boolean {
    const { dialect, table } = this;
    const asOne = splitRow(text, dialect);
    if (table.names.length < 2) return false;
    const width = fitsWidth(table, asOne) ? asOne.length : table.names.length + (table.spare ?? 0);
    const lines = text.split(/\r\n?|\n/).filter((line) => !isBlank(line));
    // A comma with a space after it is punctuation, as in an address.
    const hasProse = dialect.delimiter === ',' && !dialect.spaced;
    const rows = lines.map((line) =>
      splitRow(hasProse ? line.replaceAll(', ', ' ') : line, { ...dialect, quote: false }),
    );
    // If only the first line starts with a number, the other lines are not rows.
    const [first = '', ...others] = rows.map((cells) => cells[0] ?? '');
    if (/^\d+$/.test(first) && others.every((cell) => /^\D+$/.test(cell))) return false;
    return rows.filter((cells) => cells.length === width).length * 2 > lines.length;
  }

  private backslashError(line: number): Error {
    const { refuse } = this;
    return refuse(
      'a quote has a backslash before it, and does not end its field. If the file writes a quote in the text that way, ' +
        `say so with ${advise(refuse, 'escape', '\\')}. If a backslash is only text, use ${advise(refuse, 'escape', this.quote)}.`,
      line,
    );
  }
}

function copy(from: Signs, to: Signs): void {
  to.proven = from.proven;
  to.afterBackslash = from.afterBackslash;
  to.escapes = from.escapes;
}
