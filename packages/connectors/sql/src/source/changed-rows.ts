import type { Query, Reader, Scale } from '@rowmill/core';
import {
  type AnyRow,
  BEGINNING,
  type EarlierFailure,
  type FailedKey,
  type LoadContext,
  loadPages,
  type OpenWatermark,
  type RowVersion,
  rowKey,
  type Slice,
  UserError,
  type Watermark,
} from '@rowmill/core';
import { subquery, valuesAround } from './query.ts';
import { findSafePoint, listOpenTransactions } from './safe-point.ts';

const DEFAULT_OVERLAP = 60_000;

/** A query with a watermark. */
export interface Tracked {
  reader: Reader;
  query: Query;
  tracking: Tracking;
}

export interface Tracking {
  column: string;
  key: string[];
  overlap: number | undefined;
}

interface Reading extends Tracked {
  scale: Scale;
  watermark: OpenWatermark;
  noteRead(versions: readonly RowVersion[]): Promise<void>;
}

interface VersionedRow extends RowVersion {
  row: AnyRow;
}

/** The rows that have failed before, and then those that no run has processed, oldest first. */
export async function* changedRows(
  { job, limits }: LoadContext,
  { reader, query, tracking }: Tracked,
  watermark: OpenWatermark,
): AsyncIterable<Slice> {
  const { current } = watermark;
  const scale = await reader.scaleOf(query, tracking.column);
  if (!fits(current, tracking, scale)) {
    throw new UserError(
      'input',
      `Job "${job}" has read up to ${current.value}, which is not a value of its watermark ` +
        `"${tracking.column}". Say where to go on with: rowmill watermark ${job} VALUE`,
    );
  }
  const measured = await scale.measure(current, tracking.overlap ?? DEFAULT_OVERLAP);
  const safe = await findSafePoint(() => listOpenTransactions(reader, tracking.overlap), current, measured.since);
  const noteRead = await watermark.propose({
    ...safe,
    column: tracking.column,
    keyColumns: tracking.key,
    value: measured.value,
    sincePosition: safe.since === BEGINNING ? BEGINNING : await scale.positionOf(safe.since),
  });
  const reading = { reader, query, tracking, scale, watermark, noteRead };

  for await (const keys of watermark.failedKeys()) {
    for await (const { rows, failures } of failedRows(reading, keys)) {
      for await (const slice of loadPages([rows], limits).slices) {
        yield { ...slice, carried: failures.splice(0, slice.count) };
      }
    }
  }
  yield* loadPages(newRows(reading), limits).slices;
}

/** The job may have been given another watermark column, or a person may have set a number for a time. */
function fits({ column, value }: Watermark, tracking: Tracking, scale: Scale): boolean {
  if (value === BEGINNING) return true;
  return (column ?? tracking.column) === tracking.column && scale.isTime === Number.isNaN(Number(value));
}

/** Pages of the rows with these keys as they are now, wherever the watermark stands. */
async function* failedRows(reading: Reading, keys: FailedKey[]) {
  const { reader, query, tracking, noteRead } = reading;
  const { values, add } = valuesAround(reader, query);
  const parts = keys.map(({ key }): string[] => JSON.parse(key)).filter(({ length }) => length === tracking.key.length);
  const conditions = tracking.key.map((name, i) =>
    reader.isAnyOf(
      reader.identifier(name),
      parts.map((part) => part[i]),
      add,
    ),
  );

  const byKey = new Map(keys.map((failed) => [failed.key, failed]));
  for await (const page of selectRows(reading, conditions.join(' and '), values)) {
    // With several key columns, the conditions also let other combinations of their values through.
    const wanted = page.filter(({ key }) => byKey.has(key));
    await noteRead(wanted);
    yield {
      rows: wanted.map(({ row }) => row),
      failures: wanted.map(({ key, position }) => earlierFailure(byKey.get(key) as FailedKey, position)),
    };
  }
}

function earlierFailure({ runId, index, position }: FailedKey, positionNow: string): EarlierFailure | undefined {
  return runId === null || index === null ? undefined : { runId, index, changed: position !== positionNow };
}

async function* newRows(reading: Reading): AsyncIterable<AnyRow[]> {
  const { reader, query, tracking, scale, watermark, noteRead } = reading;
  const column = reader.identifier(tracking.column);
  const { since } = watermark.current;
  const { values, add } = valuesAround(reader, query);
  // A row with no value is always in the window, so it too is read once.
  const window = since === BEGINNING ? 'true' : `${column} >= ${scale.stored(since, add)} or ${column} is null`;

  for await (const page of selectRows(reading, window, values)) {
    const known = await watermark.findKnown(page);
    const fresh = page.filter((_, place) => !known.has(place));
    await noteRead(fresh);
    yield fresh.map(({ row }) => row);
  }
}

async function* selectRows({ reader, query, tracking, scale }: Reading, where: string, values: readonly unknown[]) {
  const statement = `
    select *, ${scale.position} as rowmill_position from ${subquery(query)} where ${where}
    order by ${[tracking.column, ...tracking.key].map(reader.identifier).join(', ')}`;
  for await (const page of reader.cursor({ text: statement, values }))
    yield page.map((row) => withVersion(row, tracking));
}

function withVersion(row: AnyRow, { key }: Tracking): VersionedRow {
  const empty = key.find((column) => row[column] === null);
  if (empty !== undefined) {
    throw new UserError('input', `sql: a row has null in its key "${empty}". Choose a key that every row has.`);
  }
  const position = row.rowmill_position;
  delete row.rowmill_position;
  return { row, key: rowKey(row, key), position };
}
