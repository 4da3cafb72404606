import { type AnyRow, DRY_LOCK_SECONDS, type DrySession, type RowChanges } from '@rowmill/core';
import { exposeOriginals, sqlTokens } from '@rowmill/sql';
import type { Connection, PgTransaction } from '../driver/connection.ts';
import { type CursorQuery, declareCursor, fetchPages } from '../driver/cursor.ts';
import { setTimeZone } from '../driver/time-zone.ts';
import { describeTable } from '../tables/describe.ts';
import { LeftoverTracker } from './leftovers.ts';
import { Precedents } from './precedents.ts';
import { readerOn } from './reader.ts';
import { explainWrite, readStatement } from './statement.ts';
import { PostgresTransaction } from './transaction.ts';

export const BRIEF_LOCK_WAITS = `set local lock_timeout = '${DRY_LOCK_SECONDS}s'`;
/** The savepoint `kept` follows all that a real run would have committed by now. */
const UNDO = 'rollback to savepoint kept';
const DDL = /^(create|alter|drop|truncate|grant|revoke|refresh)\b(?! temp)/;

const MAY_STAGE_IN_LEDGER = `select from pg_catalog.pg_namespace
  where nspname = 'rowmill' and pg_catalog.has_schema_privilege(oid, 'create')`;

/** The session's own counters, which also see triggers and cascades. A partition counts for its table. */
const ROW_COUNTERS = `
  select (select format('%I.%I', nspname, relname) from pg_catalog.pg_class c join pg_catalog.pg_namespace n
      on n.oid = relnamespace where c.oid = coalesce(pg_catalog.pg_partition_root(id), id)) as table,
    sum(inserted)::float8 as inserted, sum(updated)::float8 as updated, sum(deleted)::float8 as deleted
  from (
    select oid as id, pg_catalog.pg_stat_get_xact_tuples_inserted(oid) as inserted,
      pg_catalog.pg_stat_get_xact_tuples_updated(oid) as updated, pg_catalog.pg_stat_get_xact_tuples_deleted(oid) as deleted
    from pg_catalog.pg_class where oid >= 16384 and relkind = 'r' and relpersistence <> 't') counters
  where inserted + updated + deleted > 0 group by 1`;

/** Makes a dry session of a transaction that has just begun. */
export async function drySessionOn(tx: PgTransaction): Promise<DrySession> {
  await tx.exec(`${BRIEF_LOCK_WAITS}; savepoint kept`);
  const stagePrefix = (await tx.queryExact(MAY_STAGE_IN_LEDGER)).rowCount > 0 ? 'rowmill.' : 'rowmill_';
  const resetScript = `${tx.resetScript}; ${BRIEF_LOCK_WAITS}`;
  const precedents = new Precedents();
  let cursors = 0;
  let readFailed = false;

  async function setUp(script: string): Promise<void> {
    await tx.exec(readFailed ? `${UNDO}; ${script}` : script);
    readFailed = false;
  }

  async function undoing<T>(setup: readonly string[], work: () => Promise<T>): Promise<T> {
    await setUp(['savepoint peek', ...setup].join('; '));
    return work().finally(() => tx.exec('rollback to savepoint peek; release savepoint peek'));
  }

  async function begin(setup: string): Promise<PgTransaction> {
    await setUp(setup);
    let ended = false;
    return {
      ...tx,
      resetScript,
      async commit() {
        await tx.exec(`${resetScript}; release savepoint kept; savepoint kept`);
        ended = true;
      },
      async rollback() {
        if (ended) return;
        ended = true;
        await tx.exec(UNDO).catch(() => {});
      },
      interrupt: async (reason) => (ended ? undefined : tx.interrupt(reason)),
    };
  }

  /** Inside the transaction, so that a source sees what `onStart` has done, and does not wait for its locks. */
  async function* cursor(query: CursorQuery): AsyncGenerator<AnyRow[]> {
    const name = `pages_${cursors++}`;
    try {
      for (const statement of setTimeZone(query.timeZone)) await tx.exec(statement);
      await declareCursor(tx, `${name} no scroll cursor`, query);
      yield* fetchPages(tx, name, query);
    } finally {
      // This fails after any statement has.
      await tx.exec(`close ${name}`).catch(() => {
        readFailed = true;
      });
    }
  }

  return {
    undoesDdl: true,
    isDdl: (text) => DDL.test(sqlTokens(text).slice(0, 2).join(' ')),
    begin: (options) =>
      new PostgresTransaction(
        { begin, leftovers: new LeftoverTracker(), precedents, stagePrefix },
        { ...options, yieldLocks: false },
      ),
    reader: (options) => readerOn(cursor, options),
    inside: {
      describeTable: (name, { timeZone }) => undoing(setTimeZone(timeZone), () => describeTable(tx, name)),
      async read<Row>(text: string, values: readonly unknown[], { timeZone }: { timeZone: string | undefined }) {
        readStatement(text);
        const setup = ['set transaction read only', ...setTimeZone(timeZone)];
        const result = await undoing(setup, () => tx.queryExact<Row>(text, values)).catch(explainWrite);
        for (const row of result.rows) exposeOriginals(row as AnyRow);
        return result;
      },
    },
    peek: async (text, values) => (await undoing([], () => tx.queryExact<AnyRow>(text, values))).rows,
    async measure(text, run) {
      const { effect, calls } = readStatement(text);
      if (effect === 'reads' && calls.length === 0) return run().then(() => []);
      const before = await readCounters(tx);
      await run();
      return (await readCounters(tx)).map((now) => since(before, now));
    },
    async close() {
      await tx.interrupt();
      await tx.rollback();
    },
  };
}

async function readCounters(tx: Connection): Promise<RowChanges[]> {
  return (await tx.queryExact<RowChanges>(ROW_COUNTERS)).rows;
}

/** TRUNCATE sets a table's counters back. */
function since(before: RowChanges[], now: RowChanges): RowChanges {
  const earlier = before.find(({ table }) => table === now.table);
  const growth = (name: Exclude<keyof RowChanges, 'table'>): number => Math.max(0, now[name] - (earlier?.[name] ?? 0));
  return { table: now.table, inserted: growth('inserted'), updated: growth('updated'), deleted: growth('deleted') };
}
