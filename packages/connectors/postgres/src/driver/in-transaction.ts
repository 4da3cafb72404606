import type { Connection } from './connection.ts';
import type { Postgres } from './database.ts';
import { setTimeZone } from './time-zone.ts';

/**
 * Runs one of the engine's short transactions. If the process freezes, the server ends the transaction and frees its
 * locks.
 */
export async function inTransaction<T>(
  database: Postgres,
  work: (tx: Connection) => Promise<T>,
  timeZone?: string,
): Promise<T> {
  const guard = database.embedded ? [] : [`set local idle_in_transaction_session_timeout = '10s'`];
  const tx = await database.begin([...guard, ...setTimeZone(timeZone)].join('; '));
  try {
    const result = await work(tx);
    await tx.commit();
    return result;
  } finally {
    await tx.rollback();
  }
}
