import { type JobRecord, jsonText } from '@rowmill/core';
import type { Fields } from '../fields.ts';

interface Index {
  /** Null where several records have the same field. */
  byField: Map<string, JobRecord | null>;
  byValue: Map<string, JobRecord>;
}

const indexes = new WeakMap<readonly JobRecord[], Index>();

/**
 * Which of a handler's records it has made a row from: the one that alone has one of the row's fields, as with an id,
 * or else any that has the value at `key`.
 */
export function findOwner(records: readonly JobRecord[], row: object, key: string): JobRecord | undefined {
  if (records.length <= 1) return records[0];
  const { byField, byValue } = indexes.get(records) ?? indexOf(records);
  const own = (row as Fields)[key];
  for (const [name, value] of [[key, own], ...Object.entries(row)]) {
    const owner = byField.get(`${name}\0${jsonText(value)}`);
    if (owner) return owner;
  }
  return byValue.get(jsonText(own));
}

function indexOf(records: readonly JobRecord[]): Index {
  const index: Index = { byField: new Map(), byValue: new Map() };
  for (const record of records) {
    const { payload } = record;
    for (const [name, value] of typeof payload === 'object' && payload !== null ? Object.entries(payload) : []) {
      const text = jsonText(value);
      const field = `${name}\0${text}`;
      index.byField.set(field, index.byField.has(field) ? null : record);
      index.byValue.set(text, record);
    }
  }
  indexes.set(records, index);
  return index;
}
