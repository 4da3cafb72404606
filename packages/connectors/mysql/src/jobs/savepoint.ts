import {
  classify,
  classifyAs,
  JobError,
  type QueryResult,
  RetryLater,
  type Savepoint,
  type SavepointOwner,
  type Tables,
  textAsCells,
} from '@rowmill/core';
import { insertRows } from '@rowmill/sql';
import { type Clock, settingNow } from '../driver/clock.ts';
import { ERRNO, errnoOf } from '../driver/errors.ts';
import { kill, type Pool } from '../driver/pool.ts';
import type { Session } from '../driver/session.ts';
import { describeTable, type MysqlTable } from '../tables/describe.ts';
import { readForeignKeys } from '../tables/foreign-keys.ts';
import { dropStage, openStage } from '../tables/stage.ts';
import { swap } from '../tables/swap.ts';
import { tryLoading, writeCells, writeEach } from '../tables/write.ts';
import { identifier } from '../tokens.ts';
import type { Catalog } from './catalog.ts';
import { runQuery } from './query.ts';
import { readStatement } from './statement.ts';

/** What a savepoint needs of its transaction. */
export interface SavepointHost {
  readonly session: Session;
  readonly clock: Clock;
  readonly catalog: Catalog;
  /** Connections outside the transaction. */
  readonly aside: Pool;
  /** Something may have been written, and kept. */
  noteWrite(): Promise<void>;
}

const KEEPS_TRANSACTION = /^(select|with|values|table|insert|replace|update|delete|set|do|show)$/;

export class MysqlSavepoint implements Savepoint {
  failure: { error: unknown } | undefined;
  readonly #host: SavepointHost;
  readonly #owner: SavepointOwner;
  readonly #session: Session;
  /** The server is told of a savepoint only before the first write. */
  #declared = false;
  /** A statement may have committed the transaction, as DDL in a hook does. */
  #mayHaveCommitted = false;
  #undo: Set<string> | undefined;
  #interrupted = false;
  #wasLocked = false;

  constructor(host: SavepointHost, owner: SavepointOwner) {
    this.#host = host;
    this.#owner = owner;
    this.#session = host.session;
  }

  async query<Row>(text: string, values: readonly unknown[] = []): Promise<QueryResult<Row>> {
    const { session, clock, catalog } = this.#host;
    const statement = readStatement(text, session.server);
    if (statement.refusal) throw new JobError(statement.refusal);
    return this.#guard(async () => {
      const effect =
        statement.effect === 'reads' && (await catalog.callsWriter(statement)) ? 'changes' : statement.effect;
      this.#owner.note(effect);
      const targets = await catalog.findAll(statement.targets);
      if (effect !== 'reads') await this.#declare();
      if (statement.undo) this.#undo = new Set([...(this.#undo ?? []), ...statement.undo]);
      if (statement.undo) session.spoiled = true;
      if (!KEEPS_TRANSACTION.test(statement.verb)) {
        this.#mayHaveCommitted = true;
        catalog.forget();
      }
      return runQuery<Row>(statement, values, { session, clock, targets }).catch(explainDdl);
    });
  }

  insert(...rows: Parameters<Savepoint['insert']>): Promise<void> {
    return insertRows(this.tables, ...rows);
  }

  get tables(): Tables {
    const { session, clock, catalog, aside } = this.#host;
    const write = <T>(work: () => Promise<T>): Promise<T> => this.#guard(() => this.#declare().then(work));
    return {
      describeTable: (name) =>
        this.#guard(async () => (await catalog.find(name)) ?? describeTable(session, name, clock.zone)),
      writeText: (destination, rows) =>
        write(async () => {
          if (!(await tryLoading(session, destination, rows)))
            await writeCells(session, destination, textAsCells(rows));
        }),
      writeCells: (destination, rows) => write(() => writeCells(session, destination, rows)),
      writeTextAround: (table, rows) =>
        write(async () => ((await tryLoading(session, { table, key: [] }, rows)) ? new Map() : undefined)),
      writeEach: (destination, rows) => write(() => writeEach(session, destination, rows)),
      openStage: (table, name) => aside.use((other) => openStage(other, table as MysqlTable, name)),
      swap: (...tables) => write(() => swap(session, ...tables)),
      dropStage: (name) => aside.use((other) => dropStage(other, name)),
      async parentsOf(table) {
        const own = `${identifier(String(session.server.options.database))}.`;
        const keys = await readForeignKeys(session, table as MysqlTable, 'child');
        return keys.map(({ parent }) => (parent.startsWith(own) ? parent.slice(own.length) : parent));
      },
      async checkAtOnce() {},
    };
  }

  /** MySQL defers no constraint. */
  async check(): Promise<void> {}

  /** The next savepoint takes this one's name, which releases it. */
  async release(): Promise<void> {
    await this.#clearLeftovers();
    if (this.#declared) await this.#host.noteWrite();
  }

  async interrupt(): Promise<void> {
    const session = this.#session;
    this.#interrupted = true;
    session.refusal = new Error('The savepoint has ended.');
    if (!session.busy) return;
    await this.#host.aside
      .use(async (other) => {
        this.#wasLocked = await waitsForLock(other, session.id);
        await kill(other, 'query', session.id);
      })
      .catch(() => session.destroy());
  }

  async rollback({ timedOut }: { timedOut: boolean }): Promise<Error | undefined> {
    const session = this.#session;
    const cause = this.failure?.error;
    const isContention = classify(cause) === 'contention';
    session.refusal = undefined;
    // A deadlock undoes the whole transaction. Only a savepoint that is still there shows that this was none.
    if (isContention && !this.#declared) throw cause;
    if (this.#declared) {
      await session.run('rollback to savepoint scope').catch((error) => {
        const isGone = errnoOf(error) === ERRNO.noSavepoint || errnoOf(error) === ERRNO.refusedInXa;
        if (!isGone) throw error;
        if (this.#mayHaveCommitted && !isContention) return session.run('rollback');
        throw isContention
          ? cause
          : classifyAs(new Error('The database has undone the transaction.', { cause }), 'contention');
      });
    }
    await this.#clearLeftovers();
    await session.setTimeZone(settingNow(this.#host.clock));
    return timedOut && this.#wasLocked
      ? new RetryLater("The step's timeout passed while a table or row was locked.")
      : undefined;
  }

  async #declare(): Promise<void> {
    if (!this.#declared) await this.#session.run('savepoint scope');
    this.#declared = true;
  }

  async #clearLeftovers(): Promise<void> {
    if (!this.#undo) return;
    const session = this.#session;
    for (const statement of this.#undo) {
      // The handler's own statement has failed too, if it named no real setting.
      await session.run(statement).catch((error) => classify(error) === 'job' || Promise.reject(error));
    }
    await session.applySettings();
    await session.setTimeZone(settingNow(this.#host.clock));
  }

  /** After a failure nothing more is sent, as in Postgres. */
  async #guard<T>(work: () => Promise<T>): Promise<T> {
    if (this.failure) throw this.failure.error;
    if (this.#interrupted) throw new Error('The savepoint has ended.');
    try {
      return await work();
    } catch (error) {
      if (!this.#interrupted) this.failure ??= { error };
      throw error;
    }
  }
}

/** A wait for a row shows only to a user with the PROCESS privilege. */
async function waitsForLock(session: Session, id: number): Promise<boolean> {
  const questions = [
    `select 1 from information_schema.processlist where id = ${id} and state like 'Waiting for%lock'`,
    `select 1 from information_schema.innodb_trx where trx_mysql_thread_id = ${id} and trx_state = 'LOCK WAIT'`,
  ];
  for (const question of questions) if ((await session.run(question).catch(() => undefined))?.count) return true;
  return false;
}

function explainDdl(error: Error): never {
  if (errnoOf(error) !== ERRNO.refusedInXa) throw error;
  throw new JobError(
    'A step or verify cannot run this statement, because MySQL would commit with it, before the rest of the work is done. ' +
      'Create, alter, drop and truncate tables in onStart or onComplete.',
    { cause: error },
  );
}
