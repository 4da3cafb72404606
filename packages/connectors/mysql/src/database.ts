import { type DryRunDatabase, JobError, type QueryResult, readOnlyError } from '@rowmill/core';
import { receiptsOn } from '@rowmill/sql';
import { setClock, zoneOfSession } from './driver/clock.ts';
import { ERRNO, errnoOf } from './driver/errors.ts';
import { lockNamed } from './driver/locks.ts';
import { createPool, kill, type Pool } from './driver/pool.ts';
import { timestampIn } from './driver/rows.ts';
import { findServer, type Server } from './driver/server.ts';
import type { Session } from './driver/session.ts';
import { Catalog } from './jobs/catalog.ts';
import { openDrySession } from './jobs/dry-session.ts';
import { runQuery } from './jobs/query.ts';
import { readerOn } from './jobs/reader.ts';
import { readStatement } from './jobs/statement.ts';
import { MysqlTransaction } from './jobs/transaction.ts';
import { describeTable } from './tables/describe.ts';

/** As in Postgres. It also spares the locks on gaps between rows, over which workers would deadlock. */
const READ_COMMITTED = 'set session transaction isolation level read committed';
const READ_ONLY = ['set autocommit = 1', 'set session transaction read only'];
const BRIEF_WAITS = 'set autocommit = 1, innodb_lock_wait_timeout = 5, lock_wait_timeout = 5';
/** As in the `mysql` command, 0 or DEFAULT in an auto-increment column asks for the next number. */
const USUAL_NUMBERING = `set sql_mode = replace(@@sql_mode, 'NO_AUTO_VALUE_ON_ZERO', 'STRICT_ALL_TABLES')`;

export async function openMysql(url: string, { connections }: { connections: number }): Promise<DryRunDatabase> {
  const server = await findServer(url);
  // A transaction's handler, or a cursor's reader, may need a short statement. So each kind has connections of its own.
  const pools = {
    // Without autocommit, what a hook writes after DDL is in a transaction again.
    transactions: createPool(server, connections, [READ_COMMITTED, 'set autocommit = 0']),
    cursors: createPool(server, connections, READ_ONLY),
    reads: createPool(server, connections, READ_ONLY),
    aside: createPool(server, connections + 1, [BRIEF_WAITS]),
  };
  const { aside } = pools;

  const own = <Row>(session: Session, text: string, values: readonly unknown[]): Promise<QueryResult<Row>> =>
    runQuery<Row>(readStatement(text, server), values, { session, clock: { zone: 'UTC', setting: undefined } });

  return {
    begin: (options) => new MysqlTransaction(pools.transactions, aside, options),
    reader: (options) => readerOn(pools, options),
    describeTable: (name, { timeZone }) =>
      aside.use(async (session) => describeTable(session, name, (await setClock(session, timeZone)).zone)),
    read: (text, values, { timeZone }) => read(pools.reads, text, values, timeZone),
    execute: (text, values) => execute(server, text, values),
    receipts: receiptsOn({
      execute: (text, values) => aside.use((session) => own(session, text, values)),
      rehearse: (text, values) =>
        aside.use(async (session) => {
          // The server then ends the connection of a process that freezes with the receipt locked.
          session.spoiled = true;
          await session.run('set wait_timeout = 4');
          await session.run('start transaction');
          await own(session, text, values).finally(() => session.run('rollback'));
        }),
      placeholder: () => '?',
      isDuplicateKey: (error) => errnoOf(error) === ERRNO.duplicateKey,
      tableOptions: 'engine = InnoDB character set utf8mb4 collate utf8mb4_bin',
    }),
    endTransaction: (name) =>
      aside.use(async (session) => {
        const holder = (await session.run(`select is_used_lock(${lockNamed(session, name)})`)).rows[0]?.[0];
        if (holder) await kill(session, 'connection', Number(holder));
      }),
    openDrySession: () => openDrySession(pools),
    async close() {
      await Promise.all(Object.values(pools).map((pool) => pool.close()));
    },
  };
}

function read<Row>(
  pool: Pool,
  text: string,
  values: readonly unknown[],
  timeZone: string | undefined,
): Promise<QueryResult<Row>> {
  return pool.use(async (session) => {
    const statement = readStatement(text, session.server);
    if (statement.refusal) throw new JobError(statement.refusal);
    session.spoiled ||= statement.undo !== undefined;
    return runQuery<Row>(statement, values, { session, clock: await setClock(session, timeZone) }).catch((error) => {
      if (errnoOf(error) !== ERRNO.readOnlyTransaction) throw error;
      throw readOnlyError(error);
    });
  });
}

/** On a connection of its own, since the text may change any setting. */
async function execute<Row>(
  server: Server,
  text: string,
  values: readonly unknown[] | undefined,
): Promise<QueryResult<Row>> {
  const statement = readStatement(text, server);
  const { tokens } = statement;
  const isScript = !values && tokens.some(({ word }, at) => word !== ';' && tokens[at - 1]?.word === ';');
  const pool = createPool({ ...server, options: { ...server.options, multipleStatements: isScript } }, 1, [
    'set autocommit = 0',
    USUAL_NUMBERING,
  ]);
  async function run(session: Session): Promise<QueryResult<Row>> {
    const clock = await setClock(session, undefined);
    if (isScript) return session.run(text).then(() => ({ rows: [], rowCount: -1 }));
    const inUtc = timestampIn(zoneOfSession(session, clock));
    // A person may look at any table, so a time that cannot be told in UTC is shown as the server shows it.
    function readTimestamp(shown: string): unknown {
      try {
        return inUtc(shown);
      } catch {
        return shown;
      }
    }
    const targets = values?.length ? await new Catalog(session, clock.zone).findAll(statement.targets) : [];
    return runQuery<Row>(statement, values ?? [], { session, clock, targets, readTimestamp });
  }
  return pool
    .use(async (session) => {
      const result = await run(session);
      await session.run('commit');
      return result;
    })
    .finally(pool.close);
}
