import { promisify } from 'node:util';
import { createPool as createDriverPool, type PoolConnection } from 'mysql2';
import { ERRNO, errnoOf, type MysqlError } from './errors.ts';
import { explain, type Server } from './server.ts';
import { Session } from './session.ts';

const IDLE_MS = 10_000;
const KILL_TIMEOUT_MS = 5000;

export interface Pool {
  take(): Promise<Session>;
  /** Call it once for each `take`. */
  giveBack(session: Session): void;
  use<T>(work: (session: Session) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** `setup` runs once on each new connection. */
export function createPool(server: Server, size: number, setup: readonly string[]): Pool {
  const pool = createDriverPool({ ...server.options, connectionLimit: size, maxIdle: size - 1, idleTimeout: IDLE_MS });
  const sessions = new WeakMap<PoolConnection, Session>();
  const taken = new Map<Session, PoolConnection>();

  async function take(): Promise<Session> {
    const connection = await promisify(pool.getConnection)
      .call(pool)
      .catch((error: MysqlError) => Promise.reject(explain(error, server.where)));
    const known = sessions.get(connection);
    const session = known ?? new Session(connection, server);
    taken.set(session, connection);
    if (known) return known;
    try {
      await session.applySettings();
      for (const statement of setup) await session.run(statement);
    } catch (error) {
      session.spoiled = true;
      giveBack(session);
      throw error;
    }
    sessions.set(connection, session);
    return session;
  }

  function giveBack(session: Session): void {
    if (session.spoiled) session.destroy();
    else taken.get(session)?.release();
    taken.delete(session);
  }

  return {
    take,
    giveBack,
    async use(work) {
      const session = await take();
      return work(session).finally(() => giveBack(session));
    },
    async close() {
      for (const session of taken.keys()) session.destroy();
      await promisify(pool.end)
        .call(pool)
        .catch(() => {});
    },
  };
}

/** Stops another connection's statement, or ends that connection. Users may do that to their own. */
export async function kill(session: Session, what: 'query' | 'connection', id: number): Promise<void> {
  await session.run(`kill ${what} ${id}`, KILL_TIMEOUT_MS).catch((error) => {
    if (errnoOf(error) !== ERRNO.unknownThread) throw error;
  });
}
