import { randomBytes } from 'node:crypto';
import type { Database, DatabaseHandle, Db } from '@rowmill/core';
import { Databases, insertInChunks } from '@rowmill/engine';

/** A test's own database as a `db`. Each call has a connection of its own, so nothing keeps the process alive. */
export function standInDb(handle: DatabaseHandle): Db {
  async function use<T>(work: (database: Database) => Promise<T>): Promise<T> {
    const databases = new Databases({ ledgerUrl: undefined, fallback: undefined, connections: 1 });
    return databases
      .open(handle)
      .then(work)
      .finally(() => databases.close());
  }
  return {
    query: (text, values) => use((database) => database.execute(text, values)),
    insert: (table, rows) =>
      use(async (database) => {
        const name = `rowmill test ${randomBytes(6).toString('hex')}`;
        const { signal } = new AbortController();
        const transaction = database.begin({
          name,
          timeZone: undefined,
          signal,
          yieldLocks: false,
          allowsDdl: true,
          onLost() {},
        });
        try {
          const savepoint = await transaction.savepoint({
            id: () => name,
            kind: () => 'other',
            handlers: undefined,
            note() {},
          });
          await insertInChunks(
            (...chunk) => savepoint.insert(...chunk),
            table,
            rows,
            () => [],
          );
          await savepoint.release();
          await transaction.commit();
        } finally {
          await transaction.rollback();
        }
      }),
  };
}
