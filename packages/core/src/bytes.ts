import { isAscii, transcode } from 'node:buffer';

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The text of checked UTF-8. On Node 20, one accent makes `toString()` take four times as long as this. */
export function textOf(utf8: Uint8Array): string {
  return isAscii(utf8) ? asBuffer(utf8).toString('latin1') : transcode(utf8, 'utf8', 'utf16le').toString('utf16le');
}
