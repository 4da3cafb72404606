import { type AnyRow, JobError, type Query, type SessionOptions } from '@rowmill/core';
import type { FieldPacket } from 'mysql2';
import { isSteady, setClock, zoneOfSession } from '../driver/clock.ts';
import { kill, type Pool } from '../driver/pool.ts';
import { isGeometry, isTimestamp, rowReader, timestampFromSeconds, timestampIn } from '../driver/rows.ts';
import type { Session } from '../driver/session.ts';
import { identifier, tokensOf } from '../tokens.ts';
import { type Bound, bind } from './bind.ts';
import { hasOffset, withLocalTimes } from './query.ts';
import { readStatement, type Statement } from './statement.ts';

const PAGE = { rows: 2048, bytes: 2 * 1024 * 1024 };
const NO_LIMIT = 'limit 18446744073709551615';

/** Streams a query's rows. One statement reads from one snapshot. */
export async function* readCursor(
  { cursors, aside }: { cursors: Pool; aside: Pool },
  query: Query,
  { timeZone, signal }: SessionOptions,
): AsyncGenerator<AnyRow[]> {
  const session = await cursors.take();
  const abort = (): void => session.destroy();
  signal.addEventListener('abort', abort);
  try {
    signal.throwIfAborted();
    const zone = zoneOfSession(session, await setClock(session, timeZone));
    const { sql, values } = await bindQuery(session, readQuery(query, session), query.values, zone);
    const fields = await session.fieldsOf(sql);
    const asSeconds = !isSteady(session) && fields.some(isTimestamp);
    const read = rowReader(fields, asSeconds ? timestampFromSeconds : timestampIn(zone));
    let [page, bytes] = [[] as AnyRow[], 0];
    for await (const cells of session.stream(
      asSeconds ? withSeconds(session, sql, fields) : sql,
      values,
      fields.some(isGeometry),
    )) {
      page.push(read(cells));
      for (const cell of cells) bytes += (cell as { length?: number } | null)?.length ?? 8;
      if (page.length < PAGE.rows && bytes < PAGE.bytes) continue;
      yield page;
      [page, bytes] = [[], 0];
    }
    if (page.length > 0) yield page;
  } finally {
    signal.removeEventListener('abort', abort);
    // The server would notice a closed connection only when it next has a row to send.
    if (session.busy) await aside.use((other) => kill(other, 'connection', session.id)).catch(() => {});
    cursors.giveBack(session);
  }
}

export function readQuery({ text }: Query, { server }: Session): Statement {
  const statement = readStatement(text, server);
  if (/^(select|with|values|table)$/.test(statement.verb) && statement.effect === 'reads' && !statement.undo)
    return statement;
  throw new JobError('sql() takes a query that only reads, such as a SELECT.');
}

/** Learns from a try for one row whether the server takes a value with an offset for a time. */
async function bindQuery(
  session: Session,
  statement: Statement,
  values: readonly unknown[],
  zone: string,
): Promise<Bound> {
  let bound = bind(statement, values, zone);
  if (!values.flat().some(hasOffset)) return bound;
  await withLocalTimes(session, statement, values, zone, (fit) => {
    bound = bind(statement, values, zone, fit);
    return session.execute(`select 1 from (${bound.sql}\n) as source limit 1`, bound.values);
  });
  return bound;
}

/** In a zone with summer time some times come twice, so each `timestamp` is read as seconds. A limit keeps the order. */
function withSeconds({ server }: Session, sql: string, fields: readonly FieldPacket[]): string {
  const hasLimit = tokensOf(sql, server.backslashes).some(
    ({ word, depth }) => depth === 0 && /^(limit|fetch)$/.test(word),
  );
  const columns = fields.map((field) =>
    isTimestamp(field) ? `unix_timestamp(${identifier(field.name)})` : identifier(field.name),
  );
  return `select ${columns.join(', ')} from (${sql}\n${hasLimit ? '' : NO_LIMIT}) as source`;
}
