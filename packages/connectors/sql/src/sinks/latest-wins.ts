import { fieldsOf, type GroupRecord, type KeyedWrites, type SinkContext } from '@rowmill/core';
import { payloadOf } from '@rowmill/steps';
import { rowKeyOf } from './row-key.ts';
import { columnFor } from './table.ts';
import { condensedRows, type TableWriter, type Target } from './table-writer.ts';

/** Upserts the records, but not what a later record has written: in an earlier run of it, or a later run of the job. */
export async function upsertLatest(writer: TableWriter, records: GroupRecord[], context: SinkContext): Promise<void> {
  const target = await writer.targetFor(context);
  const writes = describeWrites(records, target);
  const { order, overtaken } = await context.keyLog.compare(writes);

  const places: number[] = [];
  const current: GroupRecord[] = [];
  for (const place of order) {
    const later = overtaken.get(place);
    const record = later ? withoutColumns(records[place] as GroupRecord, target, later) : records[place];
    if (!record) continue;
    places.push(place);
    current.push(record);
  }
  const refused = current.length > 0 ? await writer.write(current, context) : new Set();
  const written = places.filter((place, at) => !refused.has(at) && writes.keys[place] !== undefined);
  await context.keyLog.add(writes, { written, superseded: records.length - current.length });
}

/** What is left for the record to write, if anything is. */
function withoutColumns(record: GroupRecord, { table, key }: Target, written: Set<string>): GroupRecord | undefined {
  const fields = Object.entries(fieldsOf(payloadOf(record))).filter(([name, value]) => {
    const column = value === undefined ? undefined : columnFor(table, name);
    return column && (key.includes(column) || !written.has(column.name));
  });
  if (fields.length <= key.length) return undefined;
  // The record itself keeps its payload, for later steps.
  const payload = Object.fromEntries(fields);
  return new Proxy(record, { get: (whole, name) => (name === 'payload' ? payload : Reflect.get(whole, name)) });
}

function describeWrites(records: GroupRecord[], target: Target): KeyedWrites {
  const writes: KeyedWrites = {
    target: `${target.table.sql} (${target.key.map(({ sql }) => sql).join(', ')})`,
    indexes: records.map(({ index }) => index),
    keys: [],
    columns: [],
  };
  const parts = condensedRows(records, target);
  for (const { identities, columns } of parts ?? []) {
    const names = columns.map(({ name }) => name);
    for (const identity of identities) {
      writes.keys.push(identity);
      writes.columns.push(names);
    }
  }
  const shapes = new Map<string, Shape>();
  for (const record of parts ? [] : records) {
    const { key, columns } = describeRow(payloadOf(record), target, shapes);
    writes.keys.push(key);
    writes.columns.push(columns);
  }
  return writes;
}

/** What payloads with the same keys share. */
interface Shape {
  columns: string[];
  /** The payload's key for each of the table's key columns. */
  keyNames: (string | undefined)[];
}

function describeRow(payload: unknown, { table, key }: Target, shapes: Map<string, Shape>) {
  try {
    const fields = fieldsOf(payload);
    const names = Object.keys(fields).filter((name) => fields[name] !== undefined);
    let shape = shapes.get(names.join('\0'));
    if (!shape) {
      const columns = names.map((name) => columnFor(table, name));
      shape = {
        columns: columns.map(({ name }) => name),
        keyNames: key.map((column) => names[columns.indexOf(column)]),
      };
      shapes.set(names.join('\0'), shape);
    }
    return { key: rowKeyOf(fields, shape.keyNames, key), columns: shape.columns };
  } catch {
    // Writing it gives the same error, and blames the right party.
    return { key: undefined, columns: [] };
  }
}
