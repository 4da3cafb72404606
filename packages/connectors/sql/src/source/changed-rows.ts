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
import { findSafePoint, openTransactions } from './safe-point.ts';
import {
  findPosition,
  findScale,
  identifier,
  measure,
  parameters,
  positionOf,
  type Query,
  type Scale,
  storedValue,
  subquery,
  type Tracking,
} from './watermark-window.ts';

interface Reading {
  query: Query;
  tracking: Tracking;
  scale: Scale;
  watermark: OpenWatermark;
  noteRead(versions: readonly RowVersion[]): Promise<void>;
}

interface VersionedRow extends RowVersion {
  row: AnyRow;
}

/** The rows that have failed before, and then those that no run has processed, oldest first. */
export async function* changedRows(
  { job, limits, transactionName }: LoadContext & { transactionName: string },
  query: Query,
  tracking: Tracking,
  watermark: OpenWatermark,
): AsyncIterable<Slice> {
  const { current } = watermark;
  const scale = await findScale(query, tracking);
  if (!fits(current, tracking, scale)) {
    throw new UserError(
      'input',
      `Job "${job}" has read up to ${current.value}, which is not a value of its watermark ` +
        `"${tracking.column}". Say where to go on with: rowmill watermark ${job} VALUE`,
    );
  }
  const measured = await measure(query, tracking, scale, current);
  const safe = await findSafePoint(() => openTransactions(query, tracking, transactionName), current, measured.since);
  const noteRead = await watermark.propose({
    ...safe,
    column: tracking.column,
    keyColumns: tracking.key,
    value: measured.value,
    sincePosition: await findPosition(query, scale, safe.since),
  });
  const reading = { query, tracking, scale, watermark, noteRead };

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
  const { query, tracking, noteRead } = reading;
  const { values, add } = parameters(query);
  const parts = keys.map(({ key }): string[] => JSON.parse(key)).filter(({ length }) => length === tracking.key.length);
  const conditions = tracking.key.map((name, i) => `${identifier(name)} = any(${add(parts.map((part) => part[i]))})`);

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
  const { query, scale, watermark, noteRead } = reading;
  const { since } = watermark.current;
  const { values, add } = parameters(query);
  // A row with no value is always in the window, so it too is read once.
  const window =
    since === BEGINNING ? 'true' : `${scale.column} >= ${storedValue(scale, since, add)} or ${scale.column} is null`;

  for await (const page of selectRows(reading, window, values)) {
    const known = await watermark.findKnown(page);
    const fresh = page.filter((_, place) => !known.has(place));
    await noteRead(fresh);
    yield fresh.map(({ row }) => row);
  }
}

async function* selectRows({ query, tracking, scale }: Reading, where: string, values: readonly unknown[]) {
  const statement = `
    select *, ${positionOf(scale, scale.column)} as rowmill_position from ${subquery(query)} where ${where}
    order by ${[tracking.column, ...tracking.key].map(identifier).join(', ')}`;
  for await (const page of query.cursor(statement, values)) yield page.map((row) => withVersion(row, tracking));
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
