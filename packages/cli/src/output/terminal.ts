import { styleText } from 'node:util';

export type Style = Parameters<typeof styleText>[0];
export type Paint = (style: Style, text: string) => string;

/** Control characters except tab and line feed, and Unicode's bidirectional overrides. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Escapes the control characters in text from a file or a handler. Valid JSON stays valid. */
export function harmless(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function oneLine(text: string): string {
  return harmless(text.replace(/\r?\n/g, '\\n').replaceAll('\t', ' '));
}

export function painterFor(stream: NodeJS.WriteStream): Paint {
  return (style, text) =>
    stream.isTTY && stream.hasColors() ? styleText(style, text, { validateStream: false }) : text;
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Writes to standard error, over the progress bar if there is one. The bar comes back on its next update. */
export function note(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${text}\n`);
}
