import type { Db, Savepoint } from '@rowmill/core';
import { insertInChunks } from '@rowmill/engine';
import { type Connection, plainWrites } from '@rowmill/postgres';
import { insertRows } from '@rowmill/sql';

/** A `db` outside any run, for a test's setup and its checks. */
export function plainDb(connection: Connection): Db {
  const insert: Savepoint['insert'] = (...chunk) => insertRows(plainWrites(connection), ...chunk);
  return { query: connection.queryExact, insert: (table, rows) => insertInChunks(insert, table, rows, () => []) };
}
