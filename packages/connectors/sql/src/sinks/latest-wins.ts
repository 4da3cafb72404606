import { type Destination, fieldsOf, type GroupRecord, type KeyedWrites, type SinkContext } from '@rowmill/core';
import { columnFor } from './columns.ts';
import type { RegularRows } from './regular-rows.ts';
import { rowKeyOf } from './row-key.ts';
import { fitting, type TableWriter } from './table-writer.ts';

/** Upserts the records, but not what a later record has written: in an earlier run of it, or a later run of the job. */
export async function upsertLatest(
  writer: TableWriter,
  records: GroupRecord[],
  context: SinkContext,
  encoded?: RegularRows,
): Promise<void> {
  const target = await writer.destinationFor(context);
  const writes = describeWrites(records, target, fitting(encoded, target));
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
  const isWhole = overtaken.size === 0 && order.every((place, at) => place === at);
  const refused = current.length > 0 ? await writer.write(current, context, isWhole ? encoded : undefined) : new Set();
  const written = places.filter((place, at) => !refused.has(at) && writes.keys[place] !== undefined);
  await context.keyLog.add(writes, { written, superseded: records.length - current.length });
}

/** What is left for the record to write, if anything is. */
function withoutColumns(
  record: GroupRecord,
  { table, key }: Destination,
  written: Set<string>,
): GroupRecord | undefined {
  const fields = Object.entries(fieldsOf(record.payload)).filter(([name, value]) => {
    const column = value === undefined ? undefined : columnFor(table, name);
    return column && (key.includes(column) || !written.has(column.name));
  });
  if (fields.length <= key.length) return undefined;
  // The record itself keeps its payload, for later steps.
  const payload = Object.fromEntries(fields);
  return new Proxy(record, { get: (whole, name) => (name === 'payload' ? payload : Reflect.get(whole, name)) });
}

function describeWrites(records: GroupRecord[], target: Destination, regular: RegularRows | undefined): KeyedWrites {
  const writes: KeyedWrites = {
    target: `${target.table.sql} (${target.key.map(({ sql }) => sql).join(', ')})`,
    indexes: records.map(({ index }) => index),
    keys: [],
    columns: [],
  };
  if (regular) {
    const names = regular.columns.map(({ name }) => name);
    return { ...writes, keys: regular.keys, columns: regular.keys.map(() => names) };
  }
  const shapes = new Map<string, Shape>();
  for (const record of records) {
    const { key, columns } = describeRow(record.payload, target, shapes);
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

function describeRow(payload: unknown, { table, key }: Destination, shapes: Map<string, Shape>) {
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
