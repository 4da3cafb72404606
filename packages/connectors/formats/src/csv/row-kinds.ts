import type { PassReason } from '@rowmill/core';
import { SPACE } from '../input/cut.ts';
import type { Refuse } from '../problems.ts';
import type { TableStart } from '../table/infer.ts';
import { type Cells, isBlankRow } from '../table/layout.ts';
import { type Pass, SHOWN_CHARACTERS } from '../table/passed-over.ts';
import { repeatFinder } from '../table/repeats.ts';
import { type Dialect, marksOf, splitRow } from './rows.ts';

/** Excel's way to name the separator, on the first line. */
export const SEP_LINE = /^"?sep=([^"\r\n\u0080-\uffff])"?[,;\t| ]*(?:\r|\n|$)/i;

/** The decoder skips a `silent` row. A `passed` row must be cut out, or the decoder would read it as a record. */
type RowKind = 'record' | 'silent' | 'passed';

/** `marked` says that the row had a byte order mark before `start`. */
export type RowSorter = (
  bytes: Buffer,
  start: number,
  end: number,
  line: number,
  isComment: boolean,
  marked: boolean,
) => RowKind;

/** Classifies each row as a record, a blank row, the header, or a row to pass over. */
export function rowSorter(
  dialect: Dialect,
  { header, firstLine, above }: TableStart,
  pass: Pass,
  refuse: Refuse,
): RowSorter {
  const isBlank = blankTest(dialect);
  const mayStartFile = firstFieldTest(
    dialect,
    [`sep=${dialect.delimiter}`, ...(header?.cells ?? [])],
    header?.cells[0],
  );
  const isRepeat = repeatFinder(header?.cells ?? [], refuse);

  function reasonFor(text: string, line: number, marked: boolean): PassReason | undefined {
    if (SEP_LINE.exec(text)?.[1] === dialect.delimiter) return 'sep';
    if (line < firstLine) return above;
    return isRepeat(splitRow(text, dialect), line, marked) ? 'repeated header' : undefined;
  }

  return (bytes, start, end, line, isComment, marked) => {
    if (isComment) {
      pass('comment', line, bytes.toString('utf8', start, Math.min(end, start + 4 * SHOWN_CHARACTERS)));
      return 'silent';
    }
    if (isBlank(bytes, start, end) || line === header?.line) return 'silent';
    if (line >= firstLine && !mayStartFile(bytes, start, end)) return 'record';
    const text = bytes.toString('utf8', start, end);
    const reason = reasonFor(text, line, marked);
    if (reason) pass(reason, line, text);
    return reason ? 'passed' : 'record';
  };
}

type RowTest = (bytes: Buffer, start: number, end: number) => boolean;

function blankTest(dialect: Dialect): RowTest {
  const { quote, escaper } = marksOf(dialect);
  const delimiter = Buffer.from(dialect.delimiter);
  const plain = delimiter.length === 1 ? delimiter[0] : -1;
  const isMark = new Uint8Array(256);
  for (const byte of Buffer.from(dialect.delimiter + quote + escaper)) isMark[byte] = 1;
  return (bytes, start, end) => {
    let needsSplitting = false;
    for (let at = start; at < end; at++) {
      const byte = bytes[at] as number;
      if (byte <= SPACE || byte === plain) continue;
      if (!isMark[byte]) return false;
      needsSplitting = true;
    }
    return !needsSplitting || isBlankRow(splitRow(bytes.toString('utf8', start, end), dialect));
  };
}

const HASHED_LETTERS = 6;
/** Each byte in lower case, or 0 for ASCII other than letters and digits. */
const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 0x80 ? byte : /[a-z\d]/i.test(String.fromCharCode(byte)) ? byte | 0x20 : 0,
);

/** Rules out nearly every row without splitting it: its first field starts like none of `names`. */
function firstFieldTest(dialect: Dialect, names: Cells, first = 'sep'): RowTest {
  const delimiter = Buffer.from(dialect.delimiter)[0];
  function hash(bytes: Buffer, start: number, end: number): number {
    let sum = 0;
    for (let at = start, letters = 0; at < end && letters < HASHED_LETTERS && bytes[at] !== delimiter; at++) {
      const byte = FOLDED[bytes[at] as number] as number;
      if (byte === 0) continue;
      sum = (sum * 31 + byte) & 0xffff;
      letters++;
    }
    return sum;
  }
  const hashOf = (name: string) => hash(Buffer.from(name), 0, Buffer.byteLength(name));
  const known = new Uint8Array(0x10000);
  for (const name of names) known[hashOf(name)] = 1;
  // An empty first field is common, and starts the header only if the first name is empty too.
  known[0] = hashOf(first) === 0 ? 1 : 0;
  const initials = new Set(
    names.map((name) => Buffer.from(name).find((byte) => FOLDED[byte] !== 0)).map((byte) => FOLDED[byte ?? 0]),
  );
  const isRuledOut = FOLDED.map((byte) =>
    byte !== 0 && byte !== FOLDED[delimiter ?? 0] && !initials.has(byte) ? 1 : 0,
  );
  return (bytes, start, end) => !isRuledOut[bytes[start] as number] && known[hash(bytes, start, end)] === 1;
}
