import { jsonText } from '@rowmill/core';
import { harmless, print } from './terminal.ts';

export interface OutputOptions {
  json?: boolean;
}

/** JSON that is safe for a terminal. NaN and Infinity are written as strings. */
export function toJson(value: unknown, indent?: number): string {
  return harmless(jsonText(value, { replace, indent }));
}

function replace(value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

/** Prints a verb's result: the value with `--json`, else the text. */
export function printResult({ json }: OutputOptions, value: unknown, text: () => string): void {
  print(json ? toJson(value, 2) : text());
}
