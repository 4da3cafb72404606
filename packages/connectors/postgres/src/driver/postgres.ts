import { UserError } from '@rowmill/core';
import pg from 'pg';
import { Client, connectFirst, explain } from './connect.ts';
import { cursorSettings, readCursor } from './cursor.ts';
import type { Postgres } from './database.ts';
import { createListeners } from './listeners.ts';
import { connectionOf, createPool, inSchema, type Pool, reserve } from './pool.ts';
import { sharesSessions } from './pooler.ts';
import { asOutage, type Session, settingsFor } from './session.ts';
import { begin } from './transaction.ts';

export interface PostgresOptions {
  /** The `application_name` of every connection. */
  name: string;
  /** How many statements, transactions and cursors can run at once. Housekeeping and listening come on top. */
  connections: number;
}

/**
 * The tables of tasks go from empty to large in a moment, and a plan that was made before would read all of them each
 * time. A plan that has no index to use then counts as very costly, which must not set off the compiler. Planning a
 * statement again for each call would cost more than running it.
 */
const BY_INDEX = 'set enable_seqscan = off; set jit = off; set plan_cache_mode = force_generic_plan';
const HOUSEKEEPING_CONNECTIONS = 2;
const RECONNECT_MS = 250;
/** Short, because many processes share a server's hundred or so connections. */
const IDLE_MS = 10_000;

/** Connects at once, so that a wrong address or password is reported at the start. */
export async function openPostgres(url: string, { name, connections }: PostgresOptions): Promise<Postgres> {
  const first = await connectFirst(url);
  const { config, where } = first;
  const unavailable = (error: unknown): never => {
    throw explain(error, where);
  };
  if (
    await sharesSessions(first)
      .catch(unavailable)
      .finally(() => first.client.end())
  ) {
    throw new UserError(
      'unavailable',
      `${where} is a pooler in transaction or statement mode, and the ledger needs sessions of its own. ` +
        'Set ROWMILL_LEDGER_URL to Postgres itself, or to a pool in session mode. DATABASE_URL may then be this pooler.',
    );
  }

  // Set after connecting, because a name in the URL would win over one in the config.
  const setup = `${settingsFor('session')}; set application_name = ${pg.escapeLiteral(name)}`;
  const pool = (max: number, extra = '') =>
    createPool({ ...config, Client, max, idleTimeoutMillis: IDLE_MS }, { settings: setup + extra });
  const main = pool(connections);
  const side = pool(
    HOUSEKEEPING_CONNECTIONS,
    `; set synchronous_commit = off; set statement_timeout = 0; set lock_timeout = 0; ${BY_INDEX}`,
  );
  const housekeeping = connectionOf(side);

  const listening = await stayConnected(pool(1)).catch(unavailable);

  async function cancel({ pid }: Session) {
    await housekeeping.query('select pg_cancel_backend($1)', [pid]);
  }

  return {
    ...connectionOf(main),
    embedded: false,
    housekeeping,
    housekeepingIn: (schema) => connectionOf(inSchema(side, schema)),
    reserve: (work) => reserve(main, work),
    begin: (script) => begin(main, script, cancel),
    async *cursor(query, way) {
      const transaction = await (way?.begin(cursorSettings(query)) ?? begin(main, cursorSettings(query)));
      try {
        yield* readCursor(transaction, query);
        await transaction.commit();
      } finally {
        await transaction.rollback();
      }
    },
    listen: listening.listen,
    async close() {
      await Promise.all([main.close(), side.close(), listening.close()]);
    },
  };
}

/** The one connection that is always open: it listens, and shows other processes that this one is alive. */
async function stayConnected(pool: Pool) {
  let session: Session | undefined;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;
  const listeners = createListeners(async (script) => {
    if (!session) throw asOutage(new Error('reconnecting'));
    await session.exec(script);
  });

  async function connect() {
    const taken = await pool.take();
    if (closed) return pool.give(taken);
    session = taken;
    taken.client.on('notification', listeners.deliver).once('end', () => {
      session = undefined;
      pool.give(Object.assign(taken, { lost: true }));
      reconnect();
    });
    // If this fails the connection has ended again, which starts the next attempt.
    await listeners.resume().catch(() => {});
  }

  function reconnect() {
    if (closed) return;
    connect().catch(() => {
      if (!closed) retry = setTimeout(reconnect, RECONNECT_MS);
    });
  }

  await connect();
  return {
    listen: listeners.listen,
    close() {
      closed = true;
      clearTimeout(retry);
      if (session) pool.give(session);
      return pool.close();
    },
  };
}
