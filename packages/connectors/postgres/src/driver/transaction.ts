import type { PgTransaction } from './connection.ts';
import type { Pool } from './pool.ts';
import type { Session } from './session.ts';

/** `cancel` stops a session's running statement from outside. */
export async function begin(
  pool: Pool,
  setup = '',
  cancel?: (session: Session) => Promise<void>,
): Promise<PgTransaction> {
  const session = await pool.take();
  let ended = false;
  let cancelling: Promise<void> | undefined;

  function open(): Session {
    if (ended) throw new Error('The transaction has ended.');
    return session;
  }

  async function end(statement: string): Promise<string> {
    open();
    ended = true;
    try {
      // A cancellation that came late would hit the session's next user.
      if (cancelling) await cancelling;
      return await session.end(statement);
    } catch (error) {
      // The statement may itself have been cancelled.
      await session.end('rollback').catch(() => {});
      throw error;
    } finally {
      session.cancelledFor = undefined;
      await session.cleanUp();
      pool.give(session);
    }
  }

  const transaction: PgTransaction = {
    query: async (text, values) => open().query(text, values),
    queryExact: async (text, values) => open().queryExact(text, values),
    describe: async (text, values) => open().describe(text, values),
    exec: async (script) => open().exec(script),
    selectBytes: async (text, length) => open().selectBytes(text, length),
    copy: async (target, data, options) => open().copy(target, data, options),
    lead: async (statements) => open().lead(statements),
    resetScript: session.resetScript,
    checkPrepared: async () => open().checkPrepared(),
    async commit() {
      if ((await end('commit')) === 'COMMIT') return;
      const error = new Error('The transaction was rolled back, because one of its statements had failed.');
      throw Object.assign(error, { code: '25P02', severity: 'ERROR' });
    },
    async rollback() {
      if (!ended) await end('rollback').catch(() => {});
    },
    pid: session.pid,
    busy: () => !ended && session.busy(),
    async interrupt(reason) {
      if (!transaction.busy()) return;
      session.cancelledFor = reason;
      cancelling = cancel?.(session).catch(() => {});
      await cancelling;
    },
  };

  try {
    await session.execOwn(`begin; ${setup}`);
    return transaction;
  } catch (error) {
    await transaction.rollback();
    throw error;
  }
}
