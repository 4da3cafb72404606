import type { Connection } from '@rowmill/core';
import { type Database, setTimeZone } from '@rowmill/postgres';

/** For the engine's short transactions. The server ends one whose process has frozen, so its locks hold nobody up. */
export async function inTransaction<T>(
  database: Database,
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
