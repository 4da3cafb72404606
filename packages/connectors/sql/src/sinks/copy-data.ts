import { asBuffer, fieldsOf } from '@rowmill/core';
import type { Row } from './batch.ts';
import { plainValue, toCell } from './cell.ts';
import { type Column, columnFor, type Table } from './table.ts';

export interface CopyData {
  columns: Column[];
  bytes: Uint8Array;
}

/** Payloads as COPY's data, with what it takes to get them back. */
export interface CopiedPayloads extends CopyData {
  keys: string[];
  count: number;
  /** For each value that is not in the data as it was: the number of its cell, and the value. */
  originals: unknown[];
}

const ESCAPES: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\r': '\\r', '\\': '\\\\' };

function copyText(cell: Row[number]): string {
  return cell == null ? '\\N' : cell.replace(/[\t\n\r\\]/g, (character) => ESCAPES[character] as string);
}

/** Rows in COPY's text format. */
export function rowsAsCopy(columns: Column[], rows: readonly Row[]): CopyData {
  const lines = rows.map((row) => `${columns.map((_, slot) => copyText(row[slot])).join('\t')}\n`);
  return { columns, bytes: Buffer.from(lines.join('')) };
}

// What a character is, as a bit. A digit has none.
const SIGN_OR_POINT = 1;
const OTHER_ASCII = 2;
const NEEDS_CARE = 4;
const CHARACTERS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[\0\t\n\r\\]/.test(character)) return NEEDS_CARE;
  return /\d/.test(character) ? 0 : /[-.]/.test(character) ? SIGN_OR_POINT : OTHER_ASCII;
});

export const TAB = 9;
export const LF = 10;
export const CR = 13;
/** A UTF-16 unit is at most three bytes, escaped or not. */
const MAX_BYTES_PER_UNIT = 3;
/** Above this, a call into native code beats the loop. */
const LONG_CELL = 64;

/**
 * The hot path: payloads that all have the same keys, straight to COPY's bytes, each character checked as it is
 * copied. That takes half the time of a `Batch`. For anything irregular it gives nothing, and the batch says why.
 */
export function payloadsAsCopy(table: Table, payloads: readonly unknown[]): CopiedPayloads | undefined {
  try {
    const keys = Object.keys(fieldsOf(payloads[0]));
    const columns = keys.map((key) => columnFor(table, key));
    if (!table.takesCopy || keys.length === 0 || new Set(columns).size < keys.length) return undefined;
    const originals: unknown[] = [];
    const bytes = encode(payloads, keys, columns, originals);
    return bytes && { columns, bytes, keys, count: payloads.length, originals };
  } catch {
    return undefined;
  }
}

/** The payloads that were passed to `payloadsAsCopy`. */
export function payloadsOf({ bytes, keys, count, originals }: CopiedPayloads): object[] {
  const values: unknown[] = asBuffer(bytes)
    .toString('latin1')
    .split(/[\t\n]/);
  for (let at = 0; at < originals.length; at += 2) values[originals[at] as number] = originals[at + 1];
  return Array.from({ length: count }, (_, row) => {
    const payload: Record<string, unknown> = {};
    for (const [slot, key] of keys.entries()) payload[key] = values[row * keys.length + slot];
    return payload;
  });
}

function encode(
  payloads: readonly unknown[],
  keys: string[],
  columns: Column[],
  originals: unknown[],
): Uint8Array | undefined {
  let buffer: Buffer = Buffer.allocUnsafe(payloads.length * keys.length * 12);
  let end = 0;
  let cells = 0;
  for (const payload of payloads) {
    const fields = fieldsOf(payload);
    let slot = 0;
    for (const key in fields) {
      if (key !== keys[slot]) return undefined;
      const value = fields[key];
      const column = columns[slot] as Column;
      if (typeof value === 'string' && isShort(value, buffer, end) && isSafe(value, put(value, buffer, end), column)) {
        end += value.length;
      } else {
        const cell = toCell(value, column);
        if (value === undefined || (cell === null && column.identity)) return undefined;
        originals.push(cells + slot, plainValue(value));
        buffer = withRoom(buffer, end, (cell ?? '\\N').length * MAX_BYTES_PER_UNIT + 1);
        const isPlain = cell !== null && isShort(cell, buffer, end) && put(cell, buffer, end) < NEEDS_CARE;
        end += isPlain ? cell.length : buffer.write(copyText(cell), end);
      }
      buffer[end++] = TAB;
      slot++;
    }
    if (slot < keys.length) return undefined;
    buffer[end - 1] = LF;
    cells += slot;
  }
  return buffer.subarray(0, end);
}

/** Whether text with these bits can go to Postgres as it is, with no risk of being rounded or misread. */
function isSafe(text: string, bits: number, { kind }: Column): boolean {
  if (kind === 'text') return bits < NEEDS_CARE;
  if (kind === 'decimal') return bits < OTHER_ASCII;
  if (kind === 'integer') return bits === 0;
  return kind === 'date' && bits === SIGN_OR_POINT && text.length === 10 && text[4] === '-' && text[7] === '-';
}

function isShort({ length }: string, buffer: Buffer, end: number): boolean {
  return length > 0 && length <= LONG_CELL && end + length < buffer.length;
}

/** Copies the text as ASCII, and gives the bits of all its characters. */
function put(text: string, buffer: Buffer, start: number): number {
  const { length } = text;
  // Once bundled, the constant is a variable that would be loaded and checked for each character.
  const characters = CHARACTERS;
  let bits = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    bits |= code > 127 ? NEEDS_CARE : (characters[code] as number);
    buffer[start + i] = code;
  }
  return bits;
}

function withRoom(buffer: Buffer, end: number, more: number): Buffer {
  if (end + more <= buffer.length) return buffer;
  const larger = Buffer.allocUnsafe(Math.max(end + more, buffer.length * 2));
  buffer.copy(larger, 0, 0, end);
  return larger;
}
