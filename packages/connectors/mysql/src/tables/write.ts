import {
  type CellRows,
  classify,
  countLines,
  type Destination,
  RecordError,
  type Refusals,
  summarize,
  type TextRows,
  textAsCells,
} from '@rowmill/core';
import { atSteadyOffset } from '../driver/clock.ts';
import { errnoOf, type MysqlError, withoutRow } from '../driver/errors.ts';
import type { Session } from '../driver/session.ts';
import { type MysqlColumn, valueSql } from './cells.ts';
import type { MysqlTable } from './describe.ts';
import { refuseOrphans } from './foreign-keys.ts';
import { insertCells } from './insert.ts';

/** Fewer bytes than this are quicker as an INSERT. */
const WORTH_LOADING = 2048;
/** The server, or a proxy before it, does not allow `LOAD DATA LOCAL`. */
const NO_LOADING = [1148, 3948, 4166];

/** If it rejects, the caller must undo what it has written. */
export function writeCells(session: Session, destination: Destination, cells: CellRows): Promise<void> {
  return withOffset(session, cells, async (offset) => {
    for (const key of parentsOf(destination)) await refuseOrphans(session, key, cells, offset);
    await insertCells(session, destination, cells, offset);
  });
}

/** Writes all of the rows with `LOAD DATA LOCAL`, or else none. That turns errors into warnings, so any warning undoes it. */
export async function tryLoading(session: Session, destination: Destination, rows: TextRows): Promise<boolean> {
  const { server } = session;
  if (!server.loads || destination.key.length > 0 || rows.bytes.length < WORTH_LOADING) return false;
  const refusal = await attempt(session, () =>
    withOffset(session, rows, async (offset) => {
      for (const key of parentsOf(destination)) await refuseOrphans(session, key, textAsCells(rows), offset);
      const answer = await session.load(loadStatement(destination, rows, offset), rows.bytes).catch((error) => {
        if (!NO_LOADING.includes(errnoOf(error) ?? 0)) throw error;
        server.loads = false;
      });
      if (answer?.warnings !== 0 || answer.count !== countLines(rows)) throw new RecordError('NOT_LOADED');
    }),
  );
  return refusal === undefined;
}

/**
 * Writes the rows in order, each as if on its own. A run of rows that is refused is halved until its bad row is found.
 * The next run is as long as the gap before that row, and runs then double.
 */
export async function writeEach(session: Session, destination: Destination, cells: CellRows): Promise<Refusals> {
  const refusals: Refusals = new Map();
  const total = cells.rows.length;
  let [at, size, endOfRefused, afterLastBad] = [0, total, 0, 0];
  while (at < total) {
    const end = at < endOfRefused ? at + Math.ceil((endOfRefused - at) / 2) : Math.min(total, at + size);
    const some = { ...cells, rows: cells.rows.slice(at, end) };
    const refusal = await attempt(session, () => writeCells(session, destination, some));
    if (!refusal) {
      [at, size] = [end, size * 2];
    } else if (end - at > 1) {
      endOfRefused = end;
    } else {
      refusals.set(at, asRecordError(refusal, destination));
      [size, at, endOfRefused, afterLastBad] = [Math.max(1, at - afterLastBad), end, 0, end];
    }
  }
  return refusals;
}

/** Undoes `work` if a row is refused, and gives that error. */
async function attempt(session: Session, work: () => Promise<void>): Promise<Error | undefined> {
  await session.run('savepoint attempt');
  try {
    await work();
    return undefined;
  } catch (error) {
    // A timeout strikes wherever the time runs out.
    if (classify(error) !== 'record' || (error as MysqlError).sqlState === '70100') throw error;
    await session.run('rollback to savepoint attempt');
    return error as Error;
  }
}

function withOffset(
  session: Session,
  { columns }: TextRows | CellRows,
  work: (offset: number) => Promise<void>,
): Promise<void> {
  const hasInstant = columns.some((column) => (column as MysqlColumn).dataType === 'timestamp');
  return hasInstant ? atSteadyOffset(session, work) : work(0);
}

function parentsOf({ table }: Destination): NonNullable<MysqlTable['parents']> {
  return (table as MysqlTable).parents ?? [];
}

function loadStatement({ table }: Destination, { columns }: TextRows, offset: number): string {
  const assignments: string[] = [];
  const fields = columns.map((column, slot) => {
    const variable = `@rowmill_${slot}`;
    const value = valueSql(variable, column, offset);
    if (value !== variable) assignments.push(`${column.sql} = ${value}`);
    return value === variable ? column.sql : variable;
  });
  return `load data local infile 'rows' into table ${table.sql} character set utf8mb4
    fields terminated by x'09' escaped by x'5c' lines terminated by x'0a' (${fields.join(', ')})
    ${assignments.length > 0 ? `set ${assignments.join(', ')}` : ''}`;
}

/** A stage's refusal names the table that it stands in for. */
function asRecordError(error: Error, { table }: Destination): RecordError {
  const { type, message } = summarize(error);
  const own = table.stage ? message.replace(new RegExp(`${table.stage}(_new)?`, 'g'), () => table.bareName) : message;
  return new RecordError(type, withoutRow(own));
}
