import type { Slice, SliceLimits } from '@rowmill/core';
import { LIMITS } from '../limits.ts';

export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;

/** Finds where records end in text, without parsing them. */
export interface Scanner {
  /** The line on which the next stretch starts. */
  line: number;
  /** Whether the last stretch was a record, and not a blank row, a header or the like. */
  isRecord: boolean;
  /** Whether the last stretch must stay out of every slice, because the decoder would take it for a record. */
  endsSlice?: boolean;
  /** Goes on in these bytes. `last` says that the input ends with them. */
  open(bytes: Buffer, last: boolean): void;
  /** The end of the stretch that begins at `start`, or -1, with nothing changed, if that takes more input. */
  next(start: number): number;
  /** The error for a stretch, beginning on `line`, that is over the size limit. */
  tooLarge(line: number): Error;
}

/** Cuts text into slices of whole records. Stretches that are not records stay in a slice only between records. */
export async function* cutSlices(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  scanner: Scanner,
  limits: SliceLimits,
): AsyncGenerator<Slice> {
  let bytes: Buffer = Buffer.alloc(0);
  let waiting: Buffer[] = [];
  let waitingBytes = 0;
  // The slice in the making is `count` records from `start` to `end`, and the scan has reached `at`.
  let [start, end, at, count, line] = [0, 0, 0, 0, 1];

  function scan(last: boolean): Slice[] {
    bytes = Buffer.concat([bytes.subarray(start), ...waiting]);
    [start, end, at, waiting, waitingBytes] = [0, end - start, at - start, [], 0];
    scanner.open(bytes, last);

    const slices: Slice[] = [];
    while (at < bytes.length) {
      const stretchLine = scanner.line;
      const next = scanner.next(at);
      if ((next < 0 ? bytes.length : next) - at > LIMITS.recordBytes) throw scanner.tooLarge(stretchLine);
      if (next < 0) break;
      at = next;
      if (scanner.isRecord) {
        if (count++ === 0) line = stretchLine;
        end = at;
      }
      if (count > 0 && (scanner.endsSlice || count >= limits.records || at - start >= limits.bytes)) {
        slices.push({ bytes: bytes.subarray(start, end), count, line });
        count = 0;
      }
      if (count === 0) start = at;
    }
    if (last && count > 0) slices.push({ bytes: bytes.subarray(start, end), count, line });
    return slices;
  }

  for await (const chunk of chunks) {
    waiting.push(chunk);
    waitingBytes += chunk.length;
    // What is unfinished is copied and scanned again. Waiting until it has doubled keeps the whole linear.
    if (waitingBytes >= bytes.length - start) yield* scan(false);
  }
  yield* scan(true);
}

/** Stops once the slices have held that many records. */
export async function* firstSlices(
  slices: AsyncIterable<Slice>,
  records = Number.POSITIVE_INFINITY,
): AsyncGenerator<Slice> {
  let count = 0;
  for await (const slice of slices) {
    yield slice;
    count += slice.count;
    if (count >= records) return;
  }
}

/** Where `part` next occurs, or the length. */
export function nextIndex(text: string, part: string, from: number): number {
  const at = text.indexOf(part, from);
  return at < 0 ? text.length : at;
}

/** Where `byte` next occurs, or the length. */
export function nextByte(bytes: Buffer, byte: number, from: number): number {
  const at = bytes.indexOf(byte, from);
  return at < 0 ? bytes.length : at;
}
