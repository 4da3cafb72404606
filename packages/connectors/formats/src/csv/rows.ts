import { CR, LF, nextIndex, SPACE } from '../input/cut.ts';
import { countLineEnds } from '../input/text.ts';
import { LIMITS } from '../limits.ts';
import type { DialectOptions } from '../reading.ts';
import { isBlank, isBlankRow } from '../table/layout.ts';
import { REJECT_COLUMNS } from '../table/rejects.ts';

/** `quote` and `escape` are there only if they were stated. */
export interface Dialect extends DialectOptions {
  delimiter: string;
  /** A space that follows the delimiter belongs to it. */
  spaced?: true;
  comment?: string;
  /** In a layout without `rules`, spaces around a quoted field and a byte order mark before a row are text. */
  rules?: 2;
}

/** The dialect's quote and escape characters, each '' if it has none. A quote that escapes itself is just doubled. */
export function marksOf(dialect: Dialect): { quote: string; escaper: string } {
  const quote = dialect.quote === false ? '' : (dialect.quote ?? '"');
  return { quote, escaper: dialect.escape === quote ? '' : (dialect.escape ?? '') };
}

/** A character's code. The code of '' matches no character. */
export function codeOf(character: string): number {
  return character ? character.charCodeAt(0) : -1;
}

const BYTE_ORDER_MARK = 0xfeff;
/** Enough fields for the rejects file of the widest table. The rest of a longer row becomes one last cell. */
const MAX_CELLS = LIMITS.columns + REJECT_COLUMNS.length;

/**
 * Steps through the rows of a text, with one native search for each field. Property tests hold it equal to the scanner,
 * and to csv-parse with `relax_quotes` where that has the same rules.
 */
export class RowReader {
  /** The current row's fields, or none for a comment. The array is used again for the next row. */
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
  private readonly quote: string;
  private readonly escaper: string;
  private at = 0;
  /** For each place in a row: the latest line on which the field there was quoted. */
  private readonly quotedOn: number[] = [];
  // Cached positions. Each is searched for again only when the scan has passed it.
  private nextLf = -1;
  private nextCr = -1;
  private nextDelimiter = -1;
  private nextQuote: number;
  /** A row without quotes is only its fields and the delimiters between them. */
  private readonly isPlain: boolean;

  constructor(text: string, dialect: Dialect, firstLine = 1) {
    this.text = text;
    this.dialect = dialect;
    ({ quote: this.quote, escaper: this.escaper } = marksOf(dialect));
    this.nextLine = firstLine;
    this.nextQuote = this.quote ? -1 : text.length;
    this.isPlain = !this.escaper && !dialect.spaced;
  }

  /** Moves to the next row that is neither blank nor a comment. */
  nextRecord(): boolean {
    while (this.nextRow()) if (!isBlankRow(this.cells)) return true;
    return false;
  }

  nextRow(): boolean {
    const { text } = this;
    const { rules, comment } = this.dialect;
    let { at } = this;
    if (at >= text.length) return false;
    while (rules && at < text.length && text.charCodeAt(at) === BYTE_ORDER_MARK) at++;
    this.start = at;
    this.line = this.nextLine++;
    const firstEnd = this.lineEnd(at);
    let end = firstEnd;
    if (comment && text.startsWith(comment, at)) this.cells.length = 0;
    else if (this.isPlain && end - at < MAX_CELLS && this.quoteFrom(at) >= end) this.readPlainFields(at, end);
    else end = this.readFields(at, this.rowEnd(firstEnd));
    if (end > firstEnd) this.nextLine += countLineEnds(text.slice(at, end));
    this.end = end;
    this.at = this.pastLineEnd(end);
    return true;
  }

  private quoteFrom(at: number): number {
    if (this.nextQuote < at) this.nextQuote = nextIndex(this.text, this.quote, at);
    return this.nextQuote;
  }

  private readPlainFields(start: number, end: number): void {
    const { text, cells } = this;
    const { delimiter } = this.dialect;
    let next = this.nextDelimiter < start ? nextIndex(text, delimiter, start) : this.nextDelimiter;
    let at = start;
    let count = 0;
    for (; next < end; next = nextIndex(text, delimiter, at)) {
      cells[count++] = text.slice(at, next);
      at = next + delimiter.length;
    }
    cells[count++] = text.slice(at, end);
    if (cells.length !== count) cells.length = count;
    this.nextDelimiter = next;
  }

  isQuoted(place: number): boolean {
    return this.quotedOn[place] === this.line;
  }

  /** Gives the row's end, which a quoted field may move. */
  private readFields(start: number, firstEnd: number): number {
    const { text, cells, escaper } = this;
    const { delimiter, spaced, rules } = this.dialect;
    const quote = codeOf(this.quote);
    const lone = delimiter.length === 1 ? codeOf(delimiter) : -1;
    const padding = rules ? SPACE : -1;
    let { nextDelimiter } = this;
    let at = start;
    let rowEnd = firstEnd;
    let count = 0;
    let beyond = -1;

    for (;;) {
      const first = at < rowEnd ? text.charCodeAt(at) : LF;
      const open = first === quote ? at : first === padding ? this.quoteAfterSpaces(at) : -1;
      const close = open < 0 ? -1 : this.closingQuote(open);
      if (close > rowEnd) rowEnd = this.rowEnd(this.lineEnd(close));
      if (close >= 0 && close + 1 < rowEnd && text.charCodeAt(close + 1) === lone) nextDelimiter = close + 1;
      else if (nextDelimiter < at || nextDelimiter < close)
        nextDelimiter = this.find(delimiter, close < 0 ? at : close);
      const end = Math.min(nextDelimiter, rowEnd);
      let cell = close < 0 ? text.slice(at, end) : this.quotedField(at, open, close, end);
      if (escaper && close < 0) cell = this.unescaped(cell, '');
      if (close >= 0 && count < MAX_CELLS) this.quotedOn[count] = this.line;
      if (count < MAX_CELLS) cells[count++] = cell;
      else if (beyond < 0 && !isBlank(cell)) beyond = at;
      if (end === rowEnd) break;
      at = end + delimiter.length;
      if (spaced && text.charCodeAt(at) === SPACE) at++;
    }

    if (beyond >= 0) cells[count++] = text.slice(beyond, rowEnd);
    if (cells.length !== count) cells.length = count;
    this.nextDelimiter = nextDelimiter;
    return rowEnd;
  }

  /** Where `part` next occurs unescaped, or the length. */
  private find(part: string, from: number): number {
    let at = this.text.indexOf(part, from);
    while (this.escaper && at >= 0 && this.isEscaped(at)) at = this.text.indexOf(part, at + 1);
    return at < 0 ? this.text.length : at;
  }

  private isEscaped(at: number): boolean {
    let first = at;
    while (this.text[first - 1] === this.escaper) first--;
    return (at - first) % 2 === 1;
  }

  private lineEnd(from: number): number {
    const { text } = this;
    if (this.nextLf < from) this.nextLf = nextIndex(text, '\n', from);
    if (this.nextCr < from) this.nextCr = nextIndex(text, '\r', from);
    return Math.min(this.nextLf, this.nextCr);
  }

  /** The first line end from this one on that is not escaped. */
  private rowEnd(lineEnd: number): number {
    let end = lineEnd;
    while (this.escaper && end < this.text.length && this.isEscaped(end)) end = this.lineEnd(this.pastLineEnd(end));
    return end;
  }

  private pastLineEnd(end: number): number {
    const { text } = this;
    return end + (end + 1 < text.length && text.charCodeAt(end) === CR && text.charCodeAt(end + 1) === LF ? 2 : 1);
  }

  private quoteAfterSpaces(from: number): number {
    const { text } = this;
    let at = from;
    while (text[at] === ' ' && !text.startsWith(this.dialect.delimiter, at)) at++;
    return text[at] === this.quote ? at : -1;
  }

  private closingQuote(open: number): number {
    const { text, quote } = this;
    const code = quote.charCodeAt(0);
    let at = this.find(quote, open + 1);
    while (at + 1 < text.length && text.charCodeAt(at + 1) === code) at = this.find(quote, at + 2);
    return at;
  }

  private quotedField(start: number, open: number, close: number, end: number): string {
    const { text, quote } = this;
    let field = text.slice(open + 1, close);
    if (this.escaper) field = this.unescaped(field, quote);
    else if (field.includes(quote)) field = field.replaceAll(quote + quote, quote);
    if (close + 1 === end) return field;
    const rest = text.slice(close + 1, end);
    if (this.dialect.rules && /^ +$/.test(rest)) return field;
    // Text after the closing quote makes the quotes part of the value, unless that text is NUL padding.
    this.oddFields++;
    return rest.startsWith('\0') ? field + rest : text.slice(start, open + 1) + field + quote + rest;
  }

  /** An escape counts only before a character that has a meaning in the dialect, so `\N` stays as it is. */
  private unescaped(field: string, doubled: string): string {
    const { escaper } = this;
    const special = `${escaper}${this.quote}${this.dialect.delimiter[0]}\r\n`;
    let [value, from] = ['', 0];
    for (let at = 0; at + 1 < field.length; at++) {
      const [character, next] = [field[at], field[at + 1] as string];
      if (character === escaper ? special.includes(next) : character === doubled && next === doubled) {
        value += field.slice(from, at);
        from = ++at;
      }
    }
    return value + field.slice(from);
  }
}

/** The fields of one row's text. */
export function splitRow(row: string, dialect: Dialect): string[] {
  const reader = new RowReader(row, dialect);
  reader.nextRow();
  return reader.cells;
}
