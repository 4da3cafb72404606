import { inspect } from 'node:util';
import { closest } from 'fastest-levenshtein';
import { redact } from './redact.ts';

/** A value as a message shows it: on one line, and short. */
export function quote(value: unknown): string {
  // Before it is cut, since half a URL does not show which part is its password.
  const safe = typeof value === 'string' ? redact(value) : value;
  return inspect(safe, { depth: 0, breakLength: Number.POSITIVE_INFINITY, maxStringLength: 60, maxArrayLength: 5 });
}

/** A sentence to append to a message, with its leading space; empty when there is nothing to suggest. */
export function suggestNearest(name: string, known: readonly string[]): string {
  return known.length === 0 ? '' : ` The nearest is "${closest(name, known)}".`;
}

/** `Order ID`, `order_id` and `OrderId` are one name. */
export function looseName(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[\s_]+/g, '');
}

export function countRecords(count: number): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? 'record' : 'records'}`;
}
