import { aText, type Connection, type GroupSink, isList, JobError, type JobRecord, type Records } from '@rowmill/core';
import { copyData } from '@rowmill/steps';
import { toBatch } from './batch.ts';
import { payloadsAsCopy } from './copy-data.ts';
import { findOwner } from './row-owners.ts';
import { describeTable, type Table } from './table.ts';
import { asJobError, tableWriter } from './table-writer.ts';
import { restorer } from './unchanged.ts';
import { writeAll, writeData } from './write-all.ts';

/**
 * Adds each payload to `table` (or `schema.table`) by COPY, exactly once. Keys match columns ignoring case, spaces
 * and underscores, and a missing key gets the column's default. A row that the table refuses fails alone.
 */
export function insertInto(table: string): GroupSink<object> {
  aText(table, 'insertInto: the table');
  const { write, condense } = tableWriter(table, async ({ connection }) => ({
    table: await describeTable(connection, table),
    key: [],
  }));
  return { kind: 'sink', takes: 'groups', ordered: false, transactional: true, repeatable: false, write, condense };
}

const CHUNK_ROWS = 5000;
const CHUNK_CHARACTERS = 2_000_000;

/**
 * `db.insert`: adds all of the rows, a bounded chunk at a time, and throws at the first bad one. `inHand` gives the
 * records that the handler is working on.
 */
export async function insertRows(
  connection: Connection,
  name: string,
  rows: Records<object>,
  inHand = (): readonly JobRecord[] => [],
): Promise<void> {
  if (!isList(rows)) {
    throw new JobError(`db.insert("${name}") takes a list of rows. For one row, write [row].`);
  }
  let table: Table | undefined;
  for await (const chunk of inChunks(rows, inHand)) {
    try {
      table ??= await describeTable(connection, name);
      const restore = restorer(table, chunk[0]?.records[0]);
      const exact = chunk.map(({ row, records }) => restore(row, (key) => findOwner(records, row, key)));
      await insertChunk(connection, table, exact);
    } catch (error) {
      throw asJobError(name, error);
    }
  }
}

async function insertChunk(connection: Connection, table: Table, chunk: unknown[]): Promise<void> {
  const data = payloadsAsCopy(table, chunk);
  if (data) return writeData(connection, table, data);
  const batch = toBatch(table, chunk);
  const [error] = batch.refused.values();
  if (error) throw error;
  await writeAll(connection, batch);
}

type Chunk = { row: object; records: readonly JobRecord[] }[];

async function* inChunks(rows: Records<object>, inHand: () => readonly JobRecord[]): AsyncIterable<Chunk> {
  let chunk: Chunk = [];
  let characters = 0;
  for await (const row of rows) {
    // A copy, since a generator may yield one object again and again.
    const fields = typeof row === 'object' && row !== null && !Array.isArray(row) ? copyData({ ...row }) : row;
    chunk.push({ row: fields, records: inHand() });
    for (const value of Object.values(fields ?? {})) characters += (value as { length?: number } | null)?.length ?? 0;
    if (chunk.length < CHUNK_ROWS && characters < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = [];
    characters = 0;
  }
  if (chunk.length > 0) yield chunk;
}
