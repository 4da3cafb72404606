import { createRequire } from 'node:module';
import { oneLine, type Paint, type Style } from './terminal.ts';

export interface Heading {
  title: string;
  /** Aligns the cells to the right. */
  right?: boolean;
  /** The style of a cell, by its text. */
  style?(text: string): Style;
}

/** A wider cell overflows, and does not widen its column. */
const MAX_COLUMN_WIDTH = 60;
const PRINTABLE_ASCII = /^[ -~]*$/;
const require = createRequire(import.meta.url);

export function table(headings: Heading[], rows: string[][], paint: Paint): string {
  const lines = [headings.map(({ title }) => title), ...rows].map((row) => row.map(oneLine));
  const widths = headings.map((_, at) => lines.reduce((widest, row) => Math.max(widest, widthOf(row[at] ?? '')), 0));

  function formatRow(row: string[], line: number): string {
    const cells = headings.map(({ right, style }, at) => {
      const text = row[at] ?? '';
      const gap = ' '.repeat(Math.max(0, Math.min(MAX_COLUMN_WIDTH, widths[at] ?? 0) - widthOf(text)));
      const painted = line === 0 ? paint('dim', text) : style ? paint(style(text), text) : text;
      return right ? gap + painted : painted + gap;
    });
    return cells.join('  ').trimEnd();
  }
  return lines.map(formatRow).join('\n');
}

/** string-width takes 30 ms to load, so ASCII text does without it. Node 21 to 22.11 cannot load it on demand. */
function widthOf(text: string): number {
  if (PRINTABLE_ASCII.test(text) || !process.features.require_module) return text.length;
  return (require('string-width') as typeof import('string-width')).default(text);
}
