import type { EncodeContext, Reader, Savepoint, SavepointOwner, SessionOptions } from '@rowmill/core';
import {
  type Connection,
  type PostgresTransaction,
  readerAt,
  type StepWrites,
  type TaskDatabase,
} from '@rowmill/ledger';
import type { Handlers } from '@rowmill/steps';
import { Mutex } from 'async-mutex';
import { type Evidence, writesOf } from './evidence.ts';

export interface TaskOptions {
  lease: string;
  /** The run and the step. */
  place: string;
  /** Check deferred constraints as each scope ends, where a failed commit could not be traced by halving. */
  checkDeferred: boolean;
  yieldLocks: boolean;
}

/** One task's transaction, begun at its first use. Scopes use it one at a time, each inside a savepoint. */
export class Session {
  /** Jobs that handlers have submitted runs to. */
  readonly submitted = new Set<string>();
  /** By step and table, the record past which this transaction has found no key in the key log. */
  readonly unwrittenFrom = new Map<string, number>();
  /** The job's, if it has one. Set it before the first statement. */
  timeZone: string | undefined;
  readonly #database: TaskDatabase;
  readonly #options: TaskOptions;
  readonly #aborter = new AbortController();
  readonly #watchers = new Map<object, () => void>();
  readonly #mutex = new Mutex();
  readonly #evidence: Evidence[] = [];
  #transaction: PostgresTransaction | undefined;
  #commitSoon = false;

  constructor(database: TaskDatabase, options: TaskOptions) {
    this.#database = database;
    this.#options = options;
  }

  /** Aborted when the task can no longer commit. */
  get signal(): AbortSignal {
    return this.#aborter.signal;
  }

  get place(): string {
    return this.#options.place;
  }

  get begun(): boolean {
    return this.#transaction !== undefined;
  }

  /** It should commit soon. */
  get full(): boolean {
    return this.#commitSoon || (this.#transaction?.full ?? false);
  }

  /** What the steps' handlers have been seen to do. It is complete once `transaction` has been called. */
  get writes(): StepWrites[] {
    return this.#evidence.map(writesOf);
  }

  evidenceOf(position: number, handlers: Handlers): Evidence {
    for (const known of this.#evidence) if (known.position === position && known.handlers === handlers) return known;
    this.#evidence.push({ position, handlers, effect: 'reads' });
    return this.#evidence.at(-1) as Evidence;
  }

  /** The ledger, outside the transaction. PGlite has no outside while one is open, so there it is the transaction. */
  get outside(): Connection {
    return this.#database.outside(undefined);
  }

  /** A short transaction that commits at once, with the same exception as `outside`. */
  async aside<T>(work: (tx: Connection) => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    return this.#database.aside(work);
  }

  reader(url: string | undefined): Reader {
    return url === undefined ? this.#database.reader(this.#settings()) : readerAt(url, this.#settings());
  }

  encodeContext(run: EncodeContext['run'], position: number): EncodeContext {
    const describeTable = (name: string) => this.#database.describeTable(name, this.#settings());
    const commitSoon = (): void => {
      this.#commitSoon = true;
    };
    return { run: { id: run.id }, position, describeTable, commitSoon };
  }

  /** Waits for the other scopes, then opens a savepoint. `leave` must follow. */
  async enter(owner: SavepointOwner): Promise<Savepoint> {
    await this.#mutex.acquire();
    try {
      return await this.#current().savepoint(owner);
    } catch (error) {
      this.abort(error);
      this.#mutex.release();
      throw error;
    }
  }

  /** From now on, deferred constraints are checked as each scope ends. */
  checkDeferred(): void {
    this.#options.checkDeferred = true;
  }

  check(savepoint: Savepoint): Promise<void> {
    return savepoint.check({ deferred: this.#options.checkDeferred });
  }

  /** `end` releases the savepoint or rolls it back. If that fails, the transaction is lost. */
  async leave<T>(end: () => Promise<T>): Promise<T> {
    try {
      this.signal.throwIfAborted();
      return await end();
    } catch (error) {
      this.abort(error);
      throw error;
    } finally {
      this.#mutex.release();
    }
  }

  /** For a statement to the ledger from inside a savepoint. */
  asLedger<T>(use: (tx: Connection) => Promise<T>): Promise<T> {
    return this.#current().asLedger(use);
  }

  /** The transaction, for the ledger's statements once the handlers are done. */
  async transaction(): Promise<Connection> {
    this.signal.throwIfAborted();
    return this.#current().forLedger();
  }

  /** The next statement begins another transaction. */
  async commit(): Promise<void> {
    this.signal.throwIfAborted();
    await this.#transaction?.commit();
    await this.restart();
  }

  /** Rolls back whatever has not been committed, so that the next statement begins another transaction. */
  async restart(): Promise<void> {
    const transaction = this.#transaction;
    this.#transaction = undefined;
    this.#commitSoon = false;
    this.unwrittenFrom.clear();
    await transaction?.rollback();
  }

  abort(reason: unknown): void {
    this.#aborter.abort(reason);
    for (const onAbort of this.#watchers.values()) onAbort();
  }

  /** Cheaper than a listener on the signal, for what comes and goes with every record. */
  watch(key: object, onAbort: () => void): void {
    this.#watchers.set(key, onAbort);
  }

  unwatch(key: object): void {
    this.#watchers.delete(key);
  }

  /** Rolls back whatever has not been committed. Handlers that are still running can do nothing more. */
  async close(): Promise<void> {
    this.abort(new Error('This work has ended.'));
    await this.#transaction?.rollback();
  }

  #settings(): SessionOptions {
    return { name: this.#options.lease, timeZone: this.timeZone, signal: this.signal };
  }

  #current(): PostgresTransaction {
    const { yieldLocks } = this.#options;
    this.#transaction ??= this.#database.begin({
      ...this.#settings(),
      yieldLocks,
      allowsDdl: true,
      onLost: (error) => this.abort(error),
    });
    return this.#transaction;
  }
}
