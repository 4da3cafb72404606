/**
 * Joins byte strings into one query parameter, with the start (from 1) and length of each for `substring`. A single
 * `bytea` is sent as binary, but an array is sent as hex text.
 */
export function joinBytes(parts: readonly Uint8Array[]): [bytes: Uint8Array, starts: number[], lengths: number[]] {
  let next = 1;
  const starts = parts.map(({ length }) => {
    next += length;
    return next - length;
  });
  const bytes = parts.length === 1 ? (parts[0] as Uint8Array) : Buffer.concat(parts);
  return [bytes, starts, parts.map(({ length }) => length)];
}
