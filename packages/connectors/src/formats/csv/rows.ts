import { CR, LF, QUOTE, SPACE } from '../input/cut.ts';
import { countLineEnds } from '../input/text.ts';
import { LIMITS } from '../limits.ts';
import { isBlank, isBlankRow } from '../table/layout.ts';
import { REJECT_COLUMNS } from '../table/rejects.ts';

export interface Dialect {
  /** One ASCII character. */
  delimiter: string;
  /** A space that follows the delimiter belongs to it. */
  spaced?: true;
}

/** Room for the widest table as failed records. What a row has beyond stays one last cell, as written. */
const MAX_CELLS = LIMITS.columns + REJECT_COLUMNS.length;

/**
 * Steps through the rows of a text, with one native search for each field. csv-parse with `relax_quotes` defines what a
 * row is, and a property test holds this and the scanner equal to it.
 */
export class RowReader {
  /** The current row's fields. The array is used again for the next row. */
  readonly cells: string[] = [];
  /** Where the current row is in the text, without its line end. */
  start = 0;
  end = 0;
  line = 0;
  /** The line after the current row's last. */
  nextLine: number;
  /** How many fields so far have had text after their closing quote, or no closing quote. */
  oddFields = 0;

  private readonly text: string;
  private readonly dialect: Dialect;
  private at = 0;
  // Each is searched for again only once it has been passed.
  private nextLf = -1;
  private nextCr = -1;
  private nextDelimiter = -1;

  constructor(text: string, dialect: Dialect, firstLine = 1) {
    this.text = text;
    this.dialect = dialect;
    this.nextLine = firstLine;
  }

  /** Moves to the next row that is not blank. */
  nextRecord(): boolean {
    while (this.nextRow()) if (!isBlankRow(this.cells)) return true;
    return false;
  }

  nextRow(): boolean {
    const { text, cells } = this;
    const { delimiter, spaced } = this.dialect;
    let { at, nextDelimiter } = this;
    if (at >= text.length) return false;
    this.start = at;
    this.line = this.nextLine++;
    let lineEnd = this.lineEnd(at);
    let count = 0;
    let beyond = -1;

    for (;;) {
      const close = at < lineEnd && text.charCodeAt(at) === QUOTE ? this.closingQuote(at) : -1;
      if (close > lineEnd) {
        this.nextLine += countLineEnds(text.slice(at, close));
        lineEnd = this.lineEnd(close);
      }
      if (nextDelimiter < at || nextDelimiter < close) nextDelimiter = this.find(delimiter, close < 0 ? at : close);
      const end = Math.min(nextDelimiter, lineEnd);
      const cell = close < 0 ? text.slice(at, end) : this.quotedField(at, close, end);
      if (count < MAX_CELLS) cells[count++] = cell;
      else if (beyond < 0 && !isBlank(cell)) beyond = at;
      if (end === lineEnd) break;
      at = spaced && text.charCodeAt(end + 1) === SPACE ? end + 2 : end + 1;
    }

    if (beyond >= 0) cells[count++] = text.slice(beyond, lineEnd);
    if (cells.length !== count) cells.length = count;
    this.end = lineEnd;
    this.nextDelimiter = nextDelimiter;
    const crlf = lineEnd + 1 < text.length && text.charCodeAt(lineEnd) === CR && text.charCodeAt(lineEnd + 1) === LF;
    this.at = lineEnd + (crlf ? 2 : 1);
    return true;
  }

  private find(character: string, from: number): number {
    const at = this.text.indexOf(character, from);
    return at < 0 ? this.text.length : at;
  }

  private lineEnd(from: number): number {
    if (this.nextLf < from) this.nextLf = this.find('\n', from);
    if (this.nextCr < from) this.nextCr = this.find('\r', from);
    return Math.min(this.nextLf, this.nextCr);
  }

  private closingQuote(open: number): number {
    const { text } = this;
    let at = this.find('"', open + 1);
    while (at + 1 < text.length && text.charCodeAt(at + 1) === QUOTE) at = this.find('"', at + 2);
    return at;
  }

  private quotedField(open: number, close: number, end: number): string {
    const inner = this.text.slice(open + 1, close);
    const field = inner.includes('"') ? inner.replaceAll('""', '"') : inner;
    if (close + 1 === end) return field;
    // With text after it the quotes were part of the value, unless that text is NUL padding.
    this.oddFields++;
    const rest = this.text.slice(close + 1, end);
    return rest.startsWith('\0') ? field + rest : `"${field}"${rest}`;
  }
}

/** The fields of one row's text. */
export function splitRow(row: string, dialect: Dialect): string[] {
  const reader = new RowReader(row, dialect);
  reader.nextRow();
  return reader.cells;
}
