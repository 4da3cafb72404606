import type { Destination, TextRows } from '@rowmill/core';
import { columnFor } from './columns.ts';
import { rowKeyOf } from './row-key.ts';
import { payloadsAsText } from './text-rows.ts';

/** Payloads that all have the same keys, with values that fit. */
export interface RegularRows extends TextRows {
  destination: Destination;
  /** For an upsert: the text of each row's key. */
  keys: string[];
  /** How many rows have the key of an earlier one. Without any, one statement can write them all. */
  repeats: number;
}

export function toRegularRows(destination: Destination, payloads: readonly unknown[]): RegularRows | undefined {
  const { table, key } = destination;
  const rows = payloadsAsText(table, payloads);
  if (!rows) return undefined;
  const fields = Object.keys(payloads[0] as object);
  const names = key.map((column) => fields.find((field) => columnFor(table, field) === column));
  const keys: string[] = [];
  for (const payload of key.length > 0 ? (payloads as Record<string, unknown>[]) : []) {
    const text = rowKeyOf(payload, names, key);
    if (text === undefined) return undefined;
    keys.push(text);
  }
  return { ...rows, destination, keys, repeats: keys.length - new Set(keys).size };
}
