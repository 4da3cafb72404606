import { CR, LF, nextByte, type Scanner, SPACE } from '../input/cut.ts';
import { countLineEnds } from '../input/text.ts';
import { RECORD_TOO_LARGE } from '../limits.ts';
import type { Refuse } from '../problems.ts';
import { BACKSLASH, type QuoteJudge } from './quotes.ts';
import type { RowSorter } from './row-kinds.ts';
import { codeOf, type Dialect, marksOf } from './rows.ts';

/** Finds the ends of CSV rows, as `RowReader` will. `sort` says which are records, and `quotes` refuses doubtful ones. */
export class CsvScanner implements Scanner {
  line = 1;
  isRecord = false;
  endsSlice = false;

  private readonly delimiter: Buffer;
  /** The delimiter's byte, if that byte alone is always a delimiter outside quotes. Otherwise -1. */
  private readonly plainDelimiter: number;
  private readonly quote: number;
  private readonly escaper: number;
  private readonly comment: Buffer | undefined;
  private readonly sort: RowSorter;
  private readonly quotes: QuoteJudge;
  private readonly refuse: Refuse;
  private bytes: Buffer = Buffer.alloc(0);
  private last = false;
  // Cached positions. Each is searched for again only when the scan has passed it.
  private nextLf = -1;
  private nextCr = -1;
  private nextQuote = -1;
  /** The row being scanned has a line end between quotes. */
  private runsOn = false;

  constructor(dialect: Dialect, sort: RowSorter, quotes: QuoteJudge, refuse: Refuse) {
    const { quote, escaper } = marksOf(dialect);
    this.delimiter = Buffer.from(dialect.delimiter);
    this.plainDelimiter = this.delimiter.length === 1 && !escaper ? codeOf(dialect.delimiter) : -1;
    this.quote = codeOf(quote);
    this.escaper = codeOf(escaper);
    this.comment = dialect.comment ? Buffer.from(dialect.comment) : undefined;
    this.sort = sort;
    this.quotes = quotes;
    this.refuse = refuse;
  }

  open(bytes: Buffer, last: boolean): void {
    this.bytes = bytes;
    this.last = last;
    this.nextLf = this.nextCr = -1;
    this.nextQuote = this.quote < 0 ? bytes.length : -1;
  }

  next(from: number): number {
    const { bytes, line } = this;
    let start = from;
    while (bytes[start] === 0xef && bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf) start += 3;
    this.runsOn = false;
    const firstEnd = this.lineEnd(start);
    const isComment = this.comment !== undefined && this.holds(this.comment, start);
    let end = isComment || this.escaper < 0 ? firstEnd : this.rowEnd(firstEnd);
    if (this.nextQuote < start) this.nextQuote = nextByte(bytes, this.quote, start);
    const hasQuotes = !isComment && this.nextQuote < end && !this.isPlainlyQuoted(start, end);
    if (hasQuotes) end = this.endPastQuotes(start, end);
    // A CR at the very end may be half of a CRLF.
    if (end < 0 || (!this.last && end >= bytes.length - 1)) return -1;

    if (hasQuotes) this.quotes.endRow(bytes, start, end, line, this.runsOn);
    const kind = this.sort(bytes, start, end, line, isComment, start > from);
    this.isRecord = kind === 'record';
    this.endsSlice = kind === 'passed';
    this.line += end > firstEnd ? countLineEnds(bytes.toString('latin1', start, end)) + 1 : 1;
    return Math.min(this.pastLineEnd(end), bytes.length);
  }

  tooLarge(line: number): Error {
    return this.refuse(`${RECORD_TOO_LARGE}${this.runsOn ? ' Look there for a quote that is not closed.' : ''}`, line);
  }

  private holds(part: Buffer, at: number): boolean {
    for (let n = 0; n < part.length; n++) if (this.bytes[at + n] !== part[n]) return false;
    return true;
  }

  private lineEnd(from: number): number {
    const { bytes } = this;
    if (bytes[from] === LF || bytes[from] === CR) return from;
    if (this.nextLf < from) this.nextLf = nextByte(bytes, LF, from);
    if (this.nextCr < from) this.nextCr = nextByte(bytes, CR, from);
    return Math.min(this.nextLf, this.nextCr);
  }

  /** The first line end from this one on that is not escaped. */
  private rowEnd(lineEnd: number): number {
    let end = lineEnd;
    while (end < this.bytes.length && this.isEscaped(end)) end = this.lineEnd(this.pastLineEnd(end));
    return end;
  }

  private pastLineEnd(end: number): number {
    return end + (this.bytes[end] === CR && this.bytes[end + 1] === LF ? 2 : 1);
  }

  /** Whether `QuoteJudge` can skip this line: each quote starts or ends a field, and none follows a backslash. */
  private isPlainlyQuoted(start: number, end: number): boolean {
    const { bytes, quote, plainDelimiter } = this;
    // In a line with few quotes, `indexOf` is quicker than a loop over the bytes.
    if (bytes[start] !== quote || plainDelimiter < 0 || !this.quotes.isSatisfied) return false;
    for (let at = start; at < end; at++) {
      if (bytes[at] !== quote) continue;
      if (at > start && bytes[at - 1] !== plainDelimiter) return false;
      do at++;
      while (at < end && bytes[at] !== quote);
      if (at === end || bytes[at - 1] === BACKSLASH || (at + 1 < end && bytes[at + 1] !== plainDelimiter)) return false;
    }
    return true;
  }

  private endPastQuotes(start: number, firstEnd: number): number {
    const { bytes, quote, quotes } = this;
    quotes.startRow();
    let end = firstEnd;
    for (let from = start; this.nextQuote < end; ) {
      const open = this.nextQuote;
      let at = open;
      if (open === start || bytes[open - 1] === this.plainDelimiter || this.opensField(open, from, from === start)) {
        at = this.closingQuote(open);
        const spansLines = at > end;
        this.runsOn ||= spansLines;
        const isUsual = bytes[at + 1] === this.plainDelimiter;
        const after = isUsual ? at + 1 : this.pastSpaces(at + 1);
        if (!this.last && after + this.delimiter.length > bytes.length) return -1;
        if (spansLines) end = at < bytes.length ? this.rowEnd(this.lineEnd(at)) : at;
        const endsField = isUsual || (at < end && (after === end || this.holds(this.delimiter, after)));
        if (endsField) quotes.field(bytes, open, at, spansLines);
        else quotes.oddField(bytes, start, open, at, this.line, spansLines);
      } else quotes.bareQuote();
      from = at + 1;
      // In a file that quotes every field, a loop over the bytes is quicker than `indexOf`.
      this.nextQuote = bytes[at + 2] === quote && bytes[from] !== quote ? at + 2 : nextByte(bytes, quote, from);
    }
    return end;
  }

  /** Whether only spaces lie between the start of a field and this quote. `from` is outside quotes. */
  private opensField(quote: number, from: number, startsField: boolean): boolean {
    const { bytes, delimiter } = this;
    let opens = startsField;
    for (let at = from; at < quote; ) {
      if (this.holds(delimiter, at)) [opens, at] = [true, at + delimiter.length];
      else {
        opens &&= bytes[at] === SPACE;
        at += bytes[at] === this.escaper ? 2 : 1;
      }
    }
    return opens;
  }

  /** Gives the length of the bytes if nothing is found. */
  private closingQuote(open: number): number {
    const { bytes, quote } = this;
    let at = open + 1;
    // Most fields are short, so a loop over the bytes is quicker than `indexOf`.
    for (; at < bytes.length; at++) {
      if (bytes[at] !== quote || this.isEscaped(at)) continue;
      if (bytes[at + 1] !== quote) break;
      at++;
    }
    return at;
  }

  private isEscaped(at: number): boolean {
    let first = at;
    while (this.escaper >= 0 && this.bytes[first - 1] === this.escaper) first--;
    return (at - first) % 2 === 1;
  }

  private pastSpaces(from: number): number {
    let at = from;
    while (this.bytes[at] === SPACE && !this.holds(this.delimiter, at)) at++;
    return at;
  }
}
