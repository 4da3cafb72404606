import { isDeepStrictEqual } from 'node:util';
import type { Connection } from '@rowmill/core';
import { type CopiedPayloads, payloadsAsCopy } from './copy-data.ts';
import { rowKeyOf } from './row-key.ts';
import type { Column, Table } from './table.ts';
import { writeData } from './write-all.ts';

export interface Destination {
  table: Table;
  /** The columns to upsert by; none to insert. */
  key: Column[];
}

/** Payloads that all have the same keys, with values that fit, ready for one statement. */
export interface RegularRows extends CopiedPayloads {
  destination: Destination;
  /** For an upsert: the text of each row's key. */
  identities: string[];
}

export function toRegularRows(destination: Destination, payloads: readonly unknown[]): RegularRows | undefined {
  const data = payloadsAsCopy(destination.table, payloads);
  if (!data) return undefined;
  const names = destination.key.map((column) => data.keys[data.columns.indexOf(column)]);
  const identities: string[] = [];
  for (const payload of names.length > 0 ? (payloads as Record<string, unknown>[]) : []) {
    const identity = rowKeyOf(payload, names, destination.key);
    if (identity === undefined) return undefined;
    identities.push(identity);
  }
  return { ...data, destination, identities };
}

/** Each new version of a row slows the next update of it, until the transaction ends. */
const MAX_REPEATS = 64;

/** Whether the rows update each other so often that few of them should share a transaction. */
export function areRepetitive({ identities }: RegularRows): boolean {
  return identities.length - new Set(identities).size > MAX_REPEATS;
}

/** Writes them with one statement, or gives nothing if that cannot be: their keys differ, or a row comes twice. */
export function writeTogether(connection: Connection, parts: readonly RegularRows[]): Promise<void> | undefined {
  const { destination, columns, keys, bytes } = parts[0] as RegularRows;
  if (parts.some((part) => !isDeepStrictEqual(part.keys, keys))) return undefined;
  const seen = new Set<string>();
  for (const { identities } of parts)
    for (const identity of identities) if (seen.size === seen.add(identity).size) return undefined;
  const all = parts.length === 1 ? bytes : Buffer.concat(parts.map((part) => part.bytes));
  return writeData(connection, destination.table, { columns, bytes: all }, destination.key);
}
