import { CURSOR_TRANSACTION, UserError } from '@rowmill/core';
import pg from 'pg';
import { declareCursor, fetchPages } from './cursor.ts';
import type { Database } from './database.ts';
import { createListeners } from './listeners.ts';
import { connectionOf, createPool, inSchema, type Pool, reserve } from './pool.ts';
import { asOutage, reasonOf, SESSION_SETTINGS, type Session } from './session.ts';
import { begin, setTimeZone } from './transaction.ts';

export interface PostgresOptions {
  /** The `application_name` of every connection. */
  name: string;
  /** How many statements and transactions can run at once. Housekeeping, cursors and listening come on top. */
  connections: number;
}

const HOUSEKEEPING_CONNECTIONS = 2;
const CURSOR_CONNECTIONS = 8;
const CONNECT_TIMEOUT_MS = 10_000;
const RECONNECT_MS = 250;
/** Short, because many processes share a server's hundred or so connections. */
const IDLE_MS = 10_000;

/** On the pool, this timeout would also limit the wait for a free connection. */
class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super({ ...config, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  }
}

/** Connects at once, so that a wrong address or password is reported at the start. */
export async function openPostgres(url: string, { name, connections }: PostgresOptions): Promise<Database> {
  const where = describeServer(url);
  const config = { connectionString: url, Client, keepAlive: true, keepAliveInitialDelayMillis: 10_000 };
  // Set after connecting, because a name in the URL would win over one in the config.
  const setup = `${SESSION_SETTINGS}; set application_name = ${pg.escapeLiteral(name)}`;
  const pool = (max: number, extra = '') =>
    createPool({ ...config, max, idleTimeoutMillis: IDLE_MS }, { settings: setup + extra });
  const main = pool(connections);
  const side = pool(HOUSEKEEPING_CONNECTIONS, '; set synchronous_commit = off');
  const cursors = pool(CURSOR_CONNECTIONS);
  const housekeeping = connectionOf(side);

  const listening = await stayConnected(pool(1)).catch((error) => {
    throw new UserError('unavailable', explain(error, where));
  });

  async function cancel({ client }: Session) {
    await housekeeping.query('select pg_cancel_backend($1)', [(client as Client & { processID: number }).processID]);
  }

  return {
    ...connectionOf(main),
    embedded: false,
    housekeeping,
    housekeepingIn: (schema) => connectionOf(inSchema(side, schema)),
    reserve: (work) => reserve(main, work),
    begin: (script) => begin(main, script, cancel),
    async *cursor(query) {
      const named = `set local application_name = '${CURSOR_TRANSACTION}'`;
      const settings = ['set local cursor_tuple_fraction = 1', named, ...setTimeZone(query.timeZone)];
      const transaction = await begin(cursors, settings.join('; '));
      try {
        await declareCursor(transaction, 'pages no scroll cursor', query);
        yield* fetchPages(transaction, 'pages');
        await transaction.commit();
      } finally {
        await transaction.rollback();
      }
    },
    listen: listening.listen,
    async close() {
      await Promise.all([main.close(), side.close(), cursors.close(), listening.close()]);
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
    await taken
      .exec('set idle_session_timeout = 0')
      .then(listeners.resume, () => {})
      .catch(() => {});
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

function describeServer(url: string): string {
  try {
    if (!/^(postgres(ql)?|socket):|^\//.test(url)) throw new TypeError('not a Postgres URL');
    const { host, port } = new pg.Client(url);
    return `Postgres at ${host}:${port}`;
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof URIError)) {
      throw new UserError('invalid', `The database URL cannot be used: ${reasonOf(error)}`);
    }
    throw new UserError(
      'invalid',
      'The database URL must look like postgres://user:password@host:5432/database. ' +
        'In a password, write # as %23, / as %2F and ? as %3F.',
    );
  }
}

function explain(error: Error, where: string): string {
  if (error instanceof pg.DatabaseError)
    return `${where} refused the connection: ${error.message}. Check the database URL.`;
  const reason = reasonOf(error.cause ?? error);
  if (/password must be/.test(reason)) return `${where} asks for a password, and the database URL has none.`;
  return `Cannot reach ${where} (${reason}). Check that it is running, and check the database URL.`;
}
