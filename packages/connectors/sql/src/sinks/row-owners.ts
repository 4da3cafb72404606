import type { Fields } from '@rowmill/core';
import { type JobRecord, jsonText } from '@rowmill/core';

type Records = readonly JobRecord[];

/**
 * Which of a handler's records it has made a row from: the one that alone has one of the row's simple fields, as with
 * an id, or else any that has the value at `key`.
 */
export function findOwner(records: Records, row: object, key: string): JobRecord | undefined {
  if (records.length <= 1) return records[0];
  const owners = bySimpleField(records);
  for (const [name, value] of Object.entries(row)) {
    const [owner, rival] = owners.get(simpleField(name, value)) ?? [];
    if (owner && !rival) return owner;
  }
  return byValue(records).get(jsonText((row as Fields)[key]))?.[0];
}

function simpleField(name: string, value: unknown): string | undefined {
  return typeof value === 'object' ? undefined : `${name}\0${String(value)}`;
}

const bySimpleField = indexer(simpleField);
const byValue = indexer((_, value) => jsonText(value));

/** Makes a function that gives, by `keyOf`, the first two records that have a field. Each list is indexed once. */
function indexer(keyOf: (name: string, value: unknown) => string | undefined) {
  const indexes = new WeakMap<Records, Map<string | undefined, JobRecord[]>>();
  return (records: Records) => {
    const known = indexes.get(records);
    if (known) return known;
    const index = new Map<string | undefined, JobRecord[]>();
    for (const record of records) {
      const { payload } = record;
      for (const [name, value] of typeof payload === 'object' ? Object.entries(payload ?? {}) : []) {
        const key = keyOf(name, value);
        if (key !== undefined) index.set(key, [...(index.get(key) ?? []).slice(0, 1), record]);
      }
    }
    indexes.set(records, index);
    return index;
  };
}
