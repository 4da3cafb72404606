import { randomBytes } from 'node:crypto';
import {
  type AnyRow,
  DRY_LOCK_SECONDS,
  type DrySession,
  type RowChanges,
  type Transaction,
  type TransactionOptions,
} from '@rowmill/core';
import { setClock } from '../driver/clock.ts';
import { kill, type Pool } from '../driver/pool.ts';
import type { Session } from '../driver/session.ts';
import { Catalog } from './catalog.ts';
import { runQuery } from './query.ts';
import { readerOn } from './reader.ts';
import { MysqlSavepoint, type SavepointHost } from './savepoint.ts';
import { readStatement, type Statement } from './statement.ts';

const BRIEF_LOCK_WAITS = `set innodb_lock_wait_timeout = ${DRY_LOCK_SECONDS}, lock_wait_timeout = ${DRY_LOCK_SECONDS}`;
const DDL =
  /^(create|alter|drop|truncate|rename|analyze|optimize|repair|grant|revoke|flush)\b(?! (or replace )?temporary)/;
const ROW_COUNTERS = `show session status where variable_name in ('Handler_update', 'Handler_delete')`;
const ROLLBACK_MS = 5000;

/** It is an XA transaction, in which the server refuses whatever would commit. Sources read outside it. */
export async function openDrySession(pools: { transactions: Pool; cursors: Pool; aside: Pool }): Promise<DrySession> {
  const { transactions, aside } = pools;
  const session = await transactions.take();
  const xid = `'rowmill ${randomBytes(12).toString('hex')}'`;
  session.spoiled = true;
  await session.run(`xa start ${xid}`);
  let host: SavepointHost;

  async function stop(what: 'query' | 'connection'): Promise<void> {
    if (session.busy) await aside.use((other) => kill(other, what, session.id)).catch(() => {});
    session.refusal = undefined;
  }

  async function start({ timeZone }: TransactionOptions): Promise<void> {
    const clock = await setClock(session, timeZone);
    await session.run(BRIEF_LOCK_WAITS);
    await session.run('savepoint kept');
    host = { session, clock, catalog: new Catalog(session, clock.zone), aside, noteWrite: async () => {} };
  }

  function begin(options: TransactionOptions): Transaction {
    let started: Promise<void> | undefined;
    return {
      full: false,
      async savepoint(owner) {
        options.signal.throwIfAborted();
        started ??= start(options);
        await started;
        return new MysqlSavepoint(host, owner);
      },
      prepare: async () => false,
      async commit() {
        started = undefined;
      },
      async rollback() {
        const starting = started;
        started = undefined;
        await starting
          ?.then(() => stop('query'))
          .then(() => session.run('rollback to savepoint kept'))
          .catch(() => {});
      },
    };
  }

  return {
    undoesDdl: false,
    isDdl: (text) => DDL.test(outlineOf(readStatement(text, session.server))),
    begin,
    reader: (options) => readerOn(pools, options),
    peek: async (text, values) =>
      (await runQuery<AnyRow>(readStatement(text, session.server), values, { session, clock: host.clock })).rows,
    async measure(text, run) {
      const statement = readStatement(text, session.server);
      const mayUpdate = /^replace\b|\bon duplicate key\b/.test(outlineOf(statement));
      const before = mayUpdate ? await countOverwrites(session) : 0;
      const { rowCount } = await run();
      const updated = mayUpdate ? (await countOverwrites(session)) - before : 0;
      const [target] = await host.catalog.findAll(statement.targets);
      return target ? [{ table: target.sql, ...changesOf(statement, rowCount, updated) }] : [];
    },
    async close() {
      await stop('connection');
      for (const end of ['end', 'rollback']) await session.run(`xa ${end} ${xid}`, ROLLBACK_MS).catch(() => {});
      transactions.giveBack(session);
    },
  };
}

function outlineOf({ tokens }: Statement): string {
  return tokens.map(({ word }) => word).join(' ');
}

async function countOverwrites(session: Session): Promise<number> {
  return (await session.run(ROW_COUNTERS)).rows.reduce((sum, [, count]) => sum + Number(count), 0);
}

/** The server counts a row twice if an insert has overwritten it. */
function changesOf({ verb, effect }: Statement, count: number, overwritten: number): Omit<RowChanges, 'table'> {
  const none = { inserted: 0, updated: 0, deleted: 0 };
  if (verb === 'insert' || verb === 'replace')
    return { ...none, inserted: Math.max(0, count - 2 * overwritten), updated: overwritten };
  return effect === 'deletes' ? { ...none, deleted: count } : { ...none, updated: count };
}
