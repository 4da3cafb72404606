import { fieldsOf, type RowCells, type Table, type TableColumn, type TextRows } from '@rowmill/core';
import { toCell } from './cell.ts';
import { columnFor } from './columns.ts';

const ESCAPES: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\r': '\\r', '\\': '\\\\' };

function copyText(cell: RowCells[number]): string {
  return cell == null ? '\\N' : cell.replace(/[\t\n\r\\]/g, (character) => ESCAPES[character] as string);
}

export function cellsAsText(columns: TableColumn[], rows: readonly RowCells[]): TextRows {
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

const [TAB, LF] = [9, 10];
/** A UTF-16 unit is at most three bytes, escaped or not. */
const MAX_BYTES_PER_UNIT = 3;
/** Above this, a call into native code beats the loop. */
const LONG_CELL = 64;

/**
 * The hot path: payloads that all have the same keys, straight to bytes, each character checked as it is
 * copied. That takes half the time of `payloadsAsCells`. For anything irregular it gives nothing, and that function says why.
 */
export function payloadsAsText(table: Table, payloads: readonly unknown[]): TextRows | undefined {
  try {
    const keys = Object.keys(fieldsOf(payloads[0]));
    const columns = keys.map((key) => columnFor(table, key));
    if (!table.takesText || keys.length === 0 || new Set(columns).size < keys.length) return undefined;
    const bytes = encode(payloads, keys, columns);
    return bytes && { columns, bytes };
  } catch {
    return undefined;
  }
}

function encode(payloads: readonly unknown[], keys: string[], columns: TableColumn[]): Uint8Array | undefined {
  let buffer: Buffer = Buffer.allocUnsafe(payloads.length * keys.length * 12);
  let end = 0;
  for (const payload of payloads) {
    const fields = fieldsOf(payload);
    let slot = 0;
    for (const key in fields) {
      if (key !== keys[slot]) return undefined;
      const value = fields[key];
      const column = columns[slot] as TableColumn;
      if (typeof value === 'string' && isShort(value, buffer, end) && isSafe(value, put(value, buffer, end), column)) {
        end += value.length;
      } else {
        const cell = toCell(value, column);
        if (value === undefined || (cell === null && column.identity)) return undefined;
        buffer = withRoom(buffer, end, (cell ?? '\\N').length * MAX_BYTES_PER_UNIT + 1);
        const isPlain = cell !== null && isShort(cell, buffer, end) && put(cell, buffer, end) < NEEDS_CARE;
        end += isPlain ? cell.length : buffer.write(copyText(cell), end);
      }
      buffer[end++] = TAB;
      slot++;
    }
    if (slot < keys.length) return undefined;
    buffer[end - 1] = LF;
  }
  return buffer.subarray(0, end);
}

/** Whether text with these bits can go to the database as it is, with no risk of being rounded or misread. */
function isSafe(text: string, bits: number, { kind, refine, local }: TableColumn): boolean {
  if (refine && !local) return false;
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
