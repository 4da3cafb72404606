import { canMeasure } from './usage.js';

const number = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });
const time = (seconds) => (seconds < 1 ? `${number(seconds * 1000)} ms` : `${number(seconds)} s`);

/** A target below 1 allows the subject to be that much slower. */
function verdict({ ratio, target }) {
  if (ratio === undefined) return '';
  const comparison = ratio >= 1 ? `${ratio.toFixed(2)}x as fast` : `${(1 / ratio).toFixed(2)}x the time`;
  if (target === undefined) return comparison;
  const goal = target >= 1 ? `${number(target)}x` : `within ${number(1 / target)}x`;
  return `${comparison} (target ${goal}: ${ratio >= target ? 'met' : 'MISSED'})`;
}

function cellsOf(result) {
  const { name, seconds, rows, ownCpu, postgresCpu, peakMegabytes } = result;
  const usage = canMeasure ? [time(ownCpu), time(postgresCpu), String(Math.max(...peakMegabytes))] : ['', '', ''];
  return [name, rows.toLocaleString('en'), time(seconds), number(rows / seconds), ...usage, verdict(result)];
}

export function formatLine({ name, title, results, figures = {} }) {
  const head = ['', 'rows', 'time', 'rows/s', 'own CPU', 'DB CPU', 'peak MB', 'the first, beside this one'];
  const table = [head, ...results.filter(({ seconds }) => seconds).map(cellsOf)];
  const widths = head.map((_, i) => Math.max(...table.map((cells) => cells[i].length)));
  const pad = (cell, i) => (i === 0 || i === head.length - 1 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]));
  const lines = [
    ...table.map((cells) => cells.map(pad).join('  ').trimEnd()),
    ...results.filter(({ seconds }) => !seconds).map((result) => `${result.name}: ${result.skipped ?? result.error}`),
    ...Object.entries(figures).map(([what, value]) => `${what}: ${number(value)}`),
  ];
  return [`${name}: ${title}`, ...lines].join('\n  ');
}
