import { isList, JobError, type JobRecord, type Records, type Savepoint } from '@rowmill/core';
import { copyData } from '@rowmill/steps';

const CHUNK = { rows: 5000, characters: 2_000_000 };

/** `db.insert`, a bounded chunk at a time. `given` gives the records that the handler has as each row is made. */
export async function insertInChunks(
  insert: Savepoint['insert'],
  table: string,
  rows: Records<object>,
  given: () => readonly JobRecord[],
): Promise<void> {
  if (!isList(rows)) throw new JobError(`db.insert("${table}") takes a list of rows. For one row, write [row].`);
  let chunk: unknown[] = [];
  let records: (readonly JobRecord[])[] = [];
  let characters = 0;
  const flush = (): Promise<void> => insert(table, chunk, (at) => records[at] ?? []);

  for await (const row of rows) {
    // A copy, since a generator may yield one object again and again.
    const fields = typeof row === 'object' && row !== null && !Array.isArray(row) ? copyData({ ...row }) : row;
    chunk.push(fields);
    records.push(given());
    for (const value of Object.values(fields ?? {})) characters += (value as { length?: number } | null)?.length ?? 0;
    if (chunk.length < CHUNK.rows && characters < CHUNK.characters) continue;
    await flush();
    [chunk, records, characters] = [[], [], 0];
  }
  if (chunk.length > 0) await flush();
}
