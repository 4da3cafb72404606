import type { AnyRow, QueryResult, Savepoint, SavepointOwner, Tables } from '@rowmill/core';
import { readOnlyError, sqlStateOf } from '@rowmill/core';
import { exposeOriginals, insertRows } from '@rowmill/sql';
import { forward, type PgTransaction } from '../driver/connection.ts';
import type { Attempting } from '../tables/copy-around.ts';
import { tablesOn } from '../tables/index.ts';
import type { StagePrefix } from '../tables/stage.ts';
import { COPY, QUERY, ROWS, type Sent, type Use } from './sent.ts';
import { READ_ONLY, readStatement, type Statement } from './statement.ts';
import type { Trial } from './trial.ts';

/** What a savepoint needs of its transaction. */
export interface SavepointHost {
  readonly stagePrefix: StagePrefix;
  /** The savepoint is about to run this. */
  note(statement: Statement): void;
  check(deferred: boolean): Promise<void>;
  leave(keep: boolean): Promise<void>;
}

export class PostgresSavepoint implements Savepoint {
  failure: { error: unknown } | undefined;
  readonly #tx: PgTransaction;
  readonly #host: SavepointHost;
  readonly #owner: SavepointOwner;
  readonly #trial: Trial;
  #interrupted = false;

  constructor(tx: PgTransaction, host: SavepointHost, owner: SavepointOwner, trial: Trial) {
    this.#tx = tx;
    this.#host = host;
    this.#owner = owner;
    this.#trial = trial;
  }

  async query<Row>(text: string, values: readonly unknown[] = []): Promise<QueryResult<Row>> {
    const statement = readStatement(text);
    this.#owner.note(statement.effect);
    const use: Use<QueryResult<Row>> = (tx) => {
      this.#host.note(statement);
      return tx.queryExact<Row>(text, values);
    };
    const sent = { form: QUERY, text, input: values, inserts: statement.inserts && values.length > 0 };
    const result = await this.#follow(use, text, sent, statement.leaves === 'state');
    for (const row of result.rows) exposeOriginals(row as AnyRow);
    return result;
  }

  /** As `query`, for a statement that must leave no trace. The transaction itself can still write afterwards. */
  async read<Row>(text: string, values: readonly unknown[]): Promise<QueryResult<Row>> {
    const { effect, leaves, calls } = readStatement(text);
    if (effect !== 'reads' || leaves !== 'nothing') throw readOnlyError();
    if (calls.length === 0) return this.query(text, values);
    await this.#send((tx) => tx.exec('savepoint reading; set local transaction_read_only = on'));
    const result = await this.query<Row>(text, values).catch((error) => {
      if (sqlStateOf(error) === READ_ONLY) this.failure = { error: readOnlyError(error) };
      throw this.failure?.error ?? error;
    });
    await this.#send((tx) => tx.exec('rollback to savepoint reading; release savepoint reading'));
    return result;
  }

  insert(...rows: Parameters<Savepoint['insert']>): Promise<void> {
    return insertRows(this.tables, ...rows);
  }

  get tables(): Tables {
    const connection: Attempting = {
      ...forward((use) => this.#send(use)),
      query: (text, values) =>
        this.#follow((tx) => tx.query(text, values), text, undefined, text.includes('set_config')),
      exec: (script) => this.#follow((tx) => tx.exec(script), script),
      queryExact: (text, values = []) =>
        this.#follow((tx) => tx.queryExact(text, values), text, { form: ROWS, text, input: values, inserts: true }),
      copy: (text, data, options) =>
        this.#follow((tx) => tx.copy(text, data, options), text, { form: COPY, text, input: data, inserts: true }),
      attempt: (work) => this.#attempt(work),
    };
    return tablesOn(connection, this.#host.stagePrefix);
  }

  check({ deferred }: { deferred: boolean }): Promise<void> {
    return this.#host.check(deferred);
  }

  release(): Promise<void> {
    return this.#host.leave(true);
  }

  interrupt(): Promise<void> {
    this.#interrupted = true;
    return this.#tx.interrupt();
  }

  async rollback({ timedOut }: { timedOut: boolean }): Promise<Error | undefined> {
    try {
      if (timedOut) return await this.#trial.findLock(this.#tx, 'scope');
      if (this.failure) await this.#trial.blame(this.#tx, 'scope', this.failure.error);
      return undefined;
    } finally {
      await this.#host.leave(false);
    }
  }

  async #attempt<T>(work: () => Promise<T>): Promise<T> {
    await this.#send((tx) => tx.exec('savepoint attempt'));
    try {
      const result = await work();
      await this.#send((tx) => tx.exec('release savepoint attempt'));
      return result;
    } catch (error) {
      await this.#send(async (tx) => {
        await this.#trial.blame(tx, 'attempt', error);
        await tx.exec('rollback to savepoint attempt; release savepoint attempt');
      });
      this.failure = undefined;
      throw error;
    }
  }

  #follow<T>(use: Use<T>, text: string, sent?: Sent, setsUp?: boolean): Promise<T> {
    return this.#send((tx) => this.#trial.follow(tx, use, text, sent, setsUp));
  }

  async #send<T>(use: Use<T>): Promise<T> {
    if (this.#interrupted) throw new Error('The savepoint has ended.');
    try {
      return await use(this.#tx);
    } catch (error) {
      if (!this.#interrupted) this.failure ??= { error };
      throw error;
    }
  }
}
