import { asBuffer, type TextRows } from '@rowmill/core';

const [TAB, LF, CR] = [9, 10, 13];
const [QUOTE, COMMA, BACKSLASH, N, OPEN, CLOSE] = [34, 44, 92, 78, 123, 125];
const UNESCAPED: Record<number, number> = { 116: TAB, 110: LF, 114: CR };
const NULL = Buffer.from('NULL');

/** One or more rows of COPY's data as the text of an array per column, which is how a statement reads many rows fastest. */
export function copyAsArrays(data: TextRows): Uint8Array[] {
  const bytes = asBuffer(data.bytes);
  const cursors: number[] = [];
  for (let at = 0; at < bytes.length; at = bytes.indexOf(LF, at) + 1) cursors.push(at);
  // At most, each byte is escaped and each cell gains two quotes.
  const out = Buffer.allocUnsafe(2 * bytes.length + data.columns.length * (cursors.length + 1));
  let end = 0;
  return data.columns.map(() => {
    const start = end;
    out[end++] = OPEN;
    end = copyColumn(bytes, cursors, out, end);
    out[end - 1] = CLOSE;
    return out.subarray(start, end);
  });
}

/** Copies the cell at each cursor, with a comma after it, and moves the cursor on. Gives where `out` then ends. */
function copyColumn(bytes: Buffer, cursors: number[], out: Buffer, start: number): number {
  let end = start;
  for (let row = 0; row < cursors.length; row++) {
    let at = cursors[row] as number;
    if (bytes[at] === BACKSLASH && bytes[at + 1] === N) {
      out.set(NULL, end);
      end += NULL.length;
      at += 3;
    } else {
      out[end++] = QUOTE;
      for (let byte = bytes[at++] as number; byte !== TAB && byte !== LF; byte = bytes[at++] as number) {
        if (byte === BACKSLASH) byte = UNESCAPED[bytes[at++] as number] ?? BACKSLASH;
        if (byte === BACKSLASH || byte === QUOTE) out[end++] = BACKSLASH;
        out[end++] = byte;
      }
      out[end++] = QUOTE;
    }
    out[end++] = COMMA;
    cursors[row] = at;
  }
  return end;
}
