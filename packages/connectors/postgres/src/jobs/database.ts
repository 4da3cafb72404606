import type { SessionOptions, StepDatabase, TransactionOptions } from '@rowmill/core';
import { type Connection, forward, type PgTransaction } from '../driver/connection.ts';
import type { Postgres } from '../driver/database.ts';
import { inTransaction } from '../driver/in-transaction.ts';
import { describeTable } from '../tables/describe.ts';
import { LeftoverTracker } from './leftovers.ts';
import { Precedents } from './precedents.ts';
import { readerOn } from './reader.ts';
import { PostgresTransaction, YIELD_LOCKS } from './transaction.ts';

/** Begins a transaction that lasts as long as a job's code takes. When `signal` aborts, it stops waiting for a connection. */
export type Begin = (setup: string, signal: AbortSignal) => Promise<PgTransaction>;

/** A Postgres as one task uses it, with one transaction at a time. */
export interface TaskDatabase extends StepDatabase {
  begin(options: TransactionOptions): PostgresTransaction;
  /** Outside the task's transaction. PGlite has no outside while one is open, so there it is that transaction. */
  outside(timeZone: string | undefined): Connection;
  /** A short transaction that commits at once, with the same exception. */
  aside<T>(work: (tx: Connection) => Promise<T>): Promise<T>;
}

const precedentsOf = new WeakMap<Postgres, Precedents>();

export function taskDatabase(postgres: Postgres, begin: Begin = (setup) => postgres.begin(setup)): TaskDatabase {
  const precedents = precedentsOf.get(postgres) ?? new Precedents();
  precedentsOf.set(postgres, precedents);
  const leftovers = new LeftoverTracker();
  let current: PostgresTransaction | undefined;
  const onlyConnection = (): PostgresTransaction | undefined =>
    postgres.embedded && current?.open ? current : undefined;

  function outside(timeZone: string | undefined): Connection {
    return forward(
      (use) =>
        onlyConnection()?.asLedger(use) ??
        (timeZone === undefined ? use(postgres) : inTransaction(postgres, use, timeZone)),
    );
  }

  async function beginCursor(setup: string, { signal }: SessionOptions): Promise<PgTransaction> {
    const tx = await begin(setup, signal);
    const end = (): Promise<void> => tx.interrupt().then(tx.rollback);
    signal.addEventListener('abort', end);
    if (signal.aborted) await end();
    return { ...tx, rollback: () => tx.rollback().then(() => signal.removeEventListener('abort', end)) };
  }

  return {
    begin(options) {
      current = new PostgresTransaction(
        { begin: (setup) => begin(setup, options.signal), leftovers, precedents, stagePrefix: 'rowmill.' },
        // PGlite has one transaction at a time, so none can meet another's locks.
        { ...options, yieldLocks: options.yieldLocks && !postgres.embedded },
      );
      return current;
    },
    reader(options) {
      const way = { only: outside(options.timeZone), begin: (setup: string) => beginCursor(setup, options) };
      return readerOn((query) => postgres.cursor(query, way), options);
    },
    describeTable(name, { timeZone }) {
      if (postgres.embedded) return describeTable(outside(timeZone), name);
      return inTransaction(postgres, (tx) => tx.exec(YIELD_LOCKS).then(() => describeTable(tx, name)), timeZone);
    },
    outside,
    aside: (work) => (onlyConnection() ? work(outside(undefined)) : inTransaction(postgres, work)),
  };
}
