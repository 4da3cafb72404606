import type { AnyRow, QueryResult } from '@rowmill/core';
import { exposeOriginals } from '@rowmill/sql';
import { atSteadyOffset, type Clock, zoneOfSession } from '../driver/clock.ts';
import { ERRNO, errnoOf, refuseChanges } from '../driver/errors.ts';
import { rowReader, timestampIn } from '../driver/rows.ts';
import type { Answer, Session } from '../driver/session.ts';
import { localText, readTime } from '../driver/times.ts';
import { fitParameter, type MysqlColumn } from '../tables/cells.ts';
import type { MysqlTable } from '../tables/describe.ts';
import { bind } from './bind.ts';
import type { Placeholder, Statement } from './statement.ts';

/** Not all others can be prepared. */
const PREPARED = /^(select|with|values|table|insert|replace|update|delete|call)$/;

export interface QuerySetting {
  session: Session;
  clock: Clock;
  /** The tables that the statement writes. Values that go straight into their columns are held to the rules for cells. */
  targets?: readonly MysqlTable[];
  /** Reads a `timestamp`, in place of giving it in UTC. */
  readTimestamp?: (text: string) => unknown;
}

/** Runs a user's statement with exact values. If it rejects, the caller must undo what it has written. */
export async function runQuery<Row>(
  statement: Statement,
  values: readonly unknown[],
  setting: QuerySetting,
): Promise<QueryResult<Row>> {
  const { session, targets = [] } = setting;
  const run = () => runAsGiven<Row>(withNextNumbers(statement, targets), values, setting);
  const writesInstant = statement.placeholders.some((each) => columnOf(each, targets)?.dataType === 'timestamp');
  return writesInstant ? atSteadyOffset(session, run) : run();
}

/** Sessions store a 0 in an auto-increment column, and DEFAULT there is 0. Null asks for the next number. */
function withNextNumbers(statement: Statement, targets: readonly MysqlTable[]): Statement {
  let { text } = statement;
  for (const place of statement.defaults) {
    if (columnOf(place, targets)?.identity)
      text = text.slice(0, place.start) + 'null'.padEnd(place.end - place.start) + text.slice(place.end);
  }
  return text === statement.text ? statement : { ...statement, text };
}

async function runAsGiven<Row>(
  statement: Statement,
  values: readonly unknown[],
  { session, clock, targets = [], readTimestamp }: QuerySetting,
): Promise<QueryResult<Row>> {
  const zone = zoneOfSession(session, clock);
  const { fields, rows, count } = await withLocalTimes(session, statement, values, zone, (fitTime) => {
    const bound = bind(statement, values, zone, (value, placeholder) => {
      const column = columnOf(placeholder, targets);
      return column ? fitParameter(value, column, zone) : fitTime(value);
    });
    session.refuseIfTooLarge(bound.bytes);
    const isPrepared = bound.values.length > 0 || PREPARED.test(statement.verb);
    return isPrepared ? session.execute(bound.sql, bound.values) : session.run(bound.sql);
  });
  const result = rows.length > 0 ? rows.map(rowReader(fields, readTimestamp ?? timestampIn(zone))) : [];
  for (const row of result) exposeOriginals(row as AnyRow);
  return { rows: result as Row[], rowCount: count };
}

export function hasOffset(value: unknown): value is string {
  return typeof value === 'string' && value.length < 40 && readTime(value)?.offset !== undefined;
}

/**
 * Text such as `2030-04-03T12:00Z` may be a time, which the server cannot read, or may be just text. Only the server
 * knows, so it is sent as it is. Where the server complains of it, it is sent again as the session's clocks show it.
 */
export async function withLocalTimes(
  session: Session,
  { effect, verb }: Statement,
  values: readonly unknown[],
  zone: string,
  send: (fit: (value: unknown) => unknown) => Promise<Answer>,
): Promise<Answer> {
  const doubtful = values.flat().filter(hasOffset);
  const named = (message: string): boolean => doubtful.some((text) => message.includes(text));
  const asLocal = (value: unknown): unknown => (hasOffset(value) ? localText(readTime(value) as never, zone) : value);
  for (let fit = (value: unknown): unknown => value; ; fit = asLocal) {
    const mayRepeat = fit !== asLocal;
    try {
      const answer = await send(fit);
      if (effect === 'reads' && doubtful.length === 0) return answer;
      const warnings = await session.warningsOf(answer);
      if (effect !== 'reads') refuseChanges(warnings);
      if (effect !== 'reads' || !mayRepeat || !warnings.some(({ message }) => named(message))) return answer;
    } catch (error) {
      const isUnread = errnoOf(error) === ERRNO.wrongValue || errnoOf(error) === ERRNO.wrongValueInComparison;
      // A procedure may have written before it failed.
      if (!mayRepeat || !isUnread || !named((error as Error).message) || verb === 'call') throw error;
    }
  }
}

function columnOf({ column }: Pick<Placeholder, 'column'>, targets: readonly MysqlTable[]): MysqlColumn | undefined {
  if (column === undefined) return undefined;
  const columns = targets.flatMap(({ columns }) => columns);
  if (typeof column === 'number') return columns.filter(({ hidden }) => !hidden)[column];
  return columns.find(({ name }) => name.toLowerCase() === column.toLowerCase());
}
