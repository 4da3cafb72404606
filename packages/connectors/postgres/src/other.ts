// A Postgres that is not the ledger's. Every statement is in a transaction, every setting is local to that, and no
// statement has a name. So a pooler may pass the server's connection on after each transaction.
import { type AnyRow, type DryRunDatabase, sqlStateOf } from '@rowmill/core';
import { exposeOriginals, receiptsOn } from '@rowmill/sql';
import { Client, connectFirst } from './driver/connect.ts';
import type { Connection, PgTransaction } from './driver/connection.ts';
import { type CursorQuery, cursorSettings, readCursor } from './driver/cursor.ts';
import { connectionOf, createPool, type Pool } from './driver/pool.ts';
import { settingsFor } from './driver/session.ts';
import { setTimeZone } from './driver/time-zone.ts';
import { begin } from './driver/transaction.ts';
import { drySessionOn } from './jobs/dry-session.ts';
import { LeftoverTracker } from './jobs/leftovers.ts';
import { Precedents } from './jobs/precedents.ts';
import { readerOn } from './jobs/reader.ts';
import { explainWrite, readStatement } from './jobs/statement.ts';
import { PostgresTransaction, YIELD_LOCKS } from './jobs/transaction.ts';
import { runScript } from './script.ts';
import { describeTable } from './tables/describe.ts';

const IDLE_MS = 10_000;
const SETTINGS = settingsFor('local');
/** Nobody ends a transaction that has no name, so the server must, if its process freezes with a receipt locked. */
const NO_IDLING = `set local idle_in_transaction_session_timeout = '4s'`;
const NOT_IN_A_TRANSACTION = '25001';

/** Behind a pooler a transaction's process is not known beforehand, so it is found by the transaction's name. */
const signalNamed = (action: 'cancel' | 'terminate'): string => `select pg_catalog.pg_${action}_backend(pid)
  from pg_catalog.pg_stat_activity where application_name = $1 and usename = session_user and datname = current_database()`;

export async function openOther(url: string, { connections }: { connections: number }): Promise<DryRunDatabase> {
  const { client, config } = await connectFirst(url);
  await client.end();
  const pool = (): Pool =>
    createPool(
      { ...config, Client, max: connections, idleTimeoutMillis: IDLE_MS },
      { settings: SETTINGS, pooled: true },
    );
  // A cursor's reader may need a short statement, and a transaction's handler may too, so each kind has its own.
  const [transactions, cursors, short] = [pool(), pool(), pool()];
  const precedents = new Precedents();

  const beginIn = (from: Pool, setup: readonly string[], cancel?: () => Promise<void>): Promise<PgTransaction> =>
    begin(from, ['set transaction isolation level read committed', SETTINGS, ...setup].join('; '), cancel);

  async function briefly<T>(
    setup: readonly string[],
    work: (tx: Connection) => Promise<T>,
    end: 'commit' | 'rollback',
  ): Promise<T> {
    const tx = await beginIn(short, setup);
    try {
      const result = await work(tx);
      await tx[end]();
      return result;
    } finally {
      await tx.rollback();
    }
  }

  async function signal(action: 'cancel' | 'terminate', name: string): Promise<void> {
    await briefly([], (tx) => tx.queryExact(signalNamed(action), [name]), 'rollback');
  }

  async function* cursor(query: CursorQuery): AsyncGenerator<AnyRow[]> {
    const tx = await beginIn(cursors, [cursorSettings(query)]);
    try {
      yield* readCursor(tx, query);
      await tx.commit();
    } finally {
      await tx.rollback();
    }
  }

  return {
    begin(options) {
      const start = (setup: string) => beginIn(transactions, [setup], () => signal('cancel', options.name));
      return new PostgresTransaction(
        { begin: start, leftovers: new LeftoverTracker(), precedents, stagePrefix: 'rowmill_' },
        options,
      );
    },
    reader: (options) => readerOn(cursor, options),
    describeTable: (name, { timeZone }) =>
      briefly([YIELD_LOCKS, ...setTimeZone(timeZone)], (tx) => describeTable(tx, name), 'rollback'),
    async read<Row>(text: string, values: readonly unknown[], { timeZone }: { timeZone: string | undefined }) {
      readStatement(text);
      const setup = ['set transaction read only', ...setTimeZone(timeZone)];
      const result = await briefly(setup, (tx) => tx.queryExact<Row>(text, values), 'rollback').catch(explainWrite);
      for (const row of result.rows) exposeOriginals(row as AnyRow);
      return result;
    },
    execute: <Row>(text: string, values?: readonly unknown[]) =>
      values
        ? briefly([], (tx) => tx.queryExact<Row>(text, values), 'commit')
        : runScript<Row>((use) => briefly([], use, 'commit'), text).catch((error) => {
            if (sqlStateOf(error) !== NOT_IN_A_TRANSACTION) throw error;
            return connectionOf(short).queryExact<Row>(text);
          }),
    receipts: receiptsOn({
      execute: (text, values) => briefly([NO_IDLING], (tx) => tx.queryExact(text, values), 'commit'),
      rehearse: (text, values) =>
        briefly(
          [NO_IDLING, `set local lock_timeout = '5s'`],
          async (tx) => void (await tx.queryExact(text, values)),
          'rollback',
        ),
      placeholder: (position) => `$${position}`,
      isDuplicateKey: (error) => sqlStateOf(error) === '23505',
      tableOptions: '',
    }),
    endTransaction: (name) => signal('terminate', name),
    openDrySession: (name) =>
      beginIn(transactions, [`set local application_name = '${name}'`], () => signal('cancel', name)).then(
        drySessionOn,
      ),
    async close() {
      await Promise.all([transactions.close(), cursors.close(), short.close()]);
    },
  };
}
