import type { AnyRow } from '@rowmill/core';
import type { Connection, PgTransaction } from './connection.ts';
import type { CursorQuery } from './cursor.ts';

/** A Postgres server or an embedded PGlite. Used as a connection, it runs each statement on its own. */
export interface Postgres extends Connection {
  /** PGlite has one connection: while a transaction is open, everything outside it waits. */
  readonly embedded: boolean;
  /**
   * For leases, tickets and limiters, on connections that transactions cannot exhaust. Its commits do not wait for
   * the disk, so it suits only what may be lost when the server crashes. At least one of its connections stays
   * open under the process's name: that is how other processes know this one is alive.
   */
  readonly housekeeping: Connection;
  /** As `housekeeping`, with unqualified names found in `schema`: BullMQ's statements name none. */
  housekeepingIn(schema: string): Connection;
  /** Runs `work` on one session, outside any transaction, so that its statements share settings and temporary tables. */
  reserve<T>(work: (connection: Connection) => Promise<T>): Promise<T>;
  /** `setup` is a script that goes in the same round trip as `BEGIN`. */
  begin(setup?: string): Promise<PgTransaction>;
  /**
   * Pages of a query's rows, with exact values, from one snapshot. Other work can go on between pages. On
   * PGlite, a caller that may open a transaction meanwhile passes its way to the `only` connection, and the
   * query runs in the time zone of that. On a server, it may pass its own way to `begin` the cursor's transaction.
   */
  cursor(
    query: CursorQuery,
    way?: { only: Connection; begin(setup: string): Promise<PgTransaction> },
  ): AsyncIterable<AnyRow[]>;
  /**
   * Calls `hear` for each NOTIFY until the returned function is called. A reconnection can miss some, so
   * `reconnected` is called after each.
   */
  listen(channel: string, hear: (payload: string) => void, reconnected?: () => void): Promise<() => Promise<void>>;
  /** Work in progress gets a moment to finish; transactions that are still open then are rolled back. */
  close(): Promise<void>;
}
