import type { Reader } from '@rowmill/core';
import { type AnyRow, type Connection, type CursorQuery, forward, type Transaction } from '@rowmill/core';
import { type Database, inTransaction, readElsewhere, type StepWrites, setTimeZone } from '@rowmill/ledger';
import { MAX_WRITING_SCOPES, type StepPart } from '@rowmill/steps';
import { Gate } from '../gate.ts';
import type { Begin } from '../work/connections.ts';
import { Evidence } from './evidence.ts';
import { LeftoverTracker, shielded } from './leftovers.ts';
import { Precedents } from './precedents.ts';
import type { Statement } from './statement.ts';

/** How long a scope may wait for a lock once the transaction holds locks of its own. */
const YIELD_LOCKS = `set local lock_timeout = '10ms'`;
/** The database's limits are for the job's statements. Were the engine's to hit one, the block would start again. */
const NO_TIMEOUTS = ['set local lock_timeout = 0', 'set local statement_timeout = 0'];

export interface SessionOptions {
  /** For transactions that last as long as a job's code takes. */
  begin: Begin;
  /** Names the transaction, so that it can be ended if this process freezes. */
  lease: string;
  /** The run and the step. */
  place: string;
  /** Check deferred constraints as each scope ends, where a failed commit could not be traced by halving. */
  checkDeferred: boolean;
  /** Give up on a lock quickly after the first scope, instead of deadlocking with other blocks. */
  yieldLocks: boolean;
}

/** One task's transaction, begun at its first use. Scopes take turns in it, each inside a savepoint. */
export class Session {
  /** Jobs that handlers have submitted runs to. */
  readonly submitted = new Set<string>();
  /** It has used enough savepoints, and should commit. */
  crowded = false;
  /** The job's, if it has one. Set it before the first statement. */
  timeZone: string | undefined;
  readonly #database: Database;
  readonly #options: SessionOptions;
  readonly #aborter = new AbortController();
  readonly #watchers = new Map<object, () => void>();
  readonly #turn = new Gate(1);
  readonly #evidence: Evidence[] = [];
  /** That of the last scope to have entered. */
  #lastEvidence: Evidence | undefined;
  /** A scope with that evidence has called a function that can write. */
  #calledVolatile = false;
  readonly #leftovers = new LeftoverTracker();
  /** Until the prepared statements have been checked, each scope is followed by a reset, which relies on none. */
  #unchecked = false;
  #transaction: Promise<Transaction> | undefined;
  #cursorTransaction: Promise<Transaction> | undefined;
  /** Statements that can wait for the next round trip. */
  #owed: string[] = [];
  #kept = 0;

  constructor(database: Database, options: SessionOptions) {
    this.#database = database;
    this.#options = options;
  }

  /** Aborted when the session can no longer commit. */
  get signal(): AbortSignal {
    return this.#aborter.signal;
  }

  get place(): string {
    return this.#options.place;
  }

  get precedents(): Precedents {
    return Precedents.of(this.#database);
  }

  get begun(): boolean {
    return this.#transaction !== undefined;
  }

  /** What the steps' handlers have been seen to do. It is complete once `transaction` has been called. */
  get writes(): StepWrites[] {
    return this.#evidence.map(({ writes }) => writes);
  }

  evidenceOf(position: number, part: StepPart): Evidence {
    for (const evidence of this.#evidence)
      if (evidence.position === position && evidence.part === part) return evidence;
    this.#evidence.push(new Evidence(position, part));
    return this.#evidence.at(-1) as Evidence;
  }

  /** The ledger, outside the transaction. PGlite has no outside while one is open, so there it is the transaction. */
  readonly outside: Connection = forward(
    (use) =>
      this.#onlyConnection()?.then((tx) => this.asEngine(tx, use)) ??
      (this.timeZone === undefined ? use(this.#database) : inTransaction(this.#database, use, this.timeZone)),
  );

  /** As `outside`, for a look at a job's table. It fails if the table is locked, and so keeps no connection waiting. */
  readonly glance: Connection = forward((use) => {
    if (this.#database.embedded) return use(this.outside);
    return inTransaction(this.#database, (tx) => tx.exec(YIELD_LOCKS).then(() => use(tx)), this.timeZone);
  });

  reader(url: string | undefined): Reader {
    const read = (query: CursorQuery) => (url === undefined ? this.cursor(query) : readElsewhere(url, query));
    return { transactionName: this.#options.lease, cursor: (query) => read({ ...query, timeZone: this.timeZone }) };
  }

  /** Pages of a query's rows, from a transaction of their own. One cursor can be open at a time. */
  cursor(query: CursorQuery): AsyncIterable<AnyRow[]> {
    const begin = (setup: string): Promise<Transaction> => {
      this.#cursorTransaction = this.#options.begin(setup, this.signal);
      return this.#cursorTransaction;
    };
    return this.#database.cursor(query, { only: this.outside, begin });
  }

  /** A short transaction that commits at once, with the same exception as `outside`. */
  async aside<T>(work: (tx: Connection) => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    return this.#onlyConnection() ? work(this.outside) : inTransaction(this.#database, work);
  }

  /** For one of the engine's statements in the middle of a handler, whose role may have no rights in the ledger. */
  asEngine<T>(tx: Connection, use: (tx: Connection) => Promise<T>): Promise<T> {
    return this.#leftovers.suspect ? shielded(tx, use) : use(tx);
  }

  /** The scope that is in the session is about to run this. */
  note(statement: Statement): void {
    this.#leftovers.note(statement);
    // Nothing puts constraints back as they were declared, but the check leaves every scope with the same.
    if (statement.setsConstraints) this.checkDeferred();
  }

  /** Waits for the other scopes, then opens a savepoint. `leave` must follow. */
  async enter(evidence?: Evidence): Promise<Transaction> {
    await this.#turn.acquire();
    try {
      if (evidence !== this.#lastEvidence && this.#transaction) {
        await this.#endBatch();
        // A trigger shows in no statement's text. What else it sets, a deferred trigger may still need.
        this.#owed.push('reset search_path');
      }
      this.#lastEvidence = evidence;
      return await this.#sendAhead(['savepoint scope']);
    } catch (error) {
      this.abort(error);
      this.#turn.release();
      throw error;
    }
  }

  /** From now on, deferred constraints are checked as each scope ends. */
  checkDeferred(): void {
    this.#options.checkDeferred = true;
  }

  /** The last chance for a scope to fail. */
  async check(): Promise<void> {
    if (this.#options.checkDeferred)
      await this.#send(['set constraints all immediate', 'set constraints all deferred']);
    if (!this.#leftovers.suspect) return;
    const tx = await this.#begun();
    await this.#leftovers.lookUpCalls(tx);
    await this.#leftovers.fireDeferredTriggers(tx);
  }

  async leave(keep: boolean): Promise<void> {
    try {
      if (keep) await this.#keep();
      else await this.#send(['rollback to savepoint scope', 'release savepoint scope']);
      if (this.#leftovers.suspect || this.#unchecked) await this.#clearLeftovers();
    } catch (error) {
      this.abort(error);
      throw error;
    } finally {
      this.#turn.release();
    }
  }

  /** The transaction, for the engine's own statements once the handlers are done. */
  async transaction(): Promise<Transaction> {
    this.signal.throwIfAborted();
    await this.#endBatch();
    return this.#sendAhead(NO_TIMEOUTS);
  }

  /** The next statement begins another transaction. */
  async commit(): Promise<void> {
    this.signal.throwIfAborted();
    await (await this.#transaction)?.commit();
    await this.restart();
  }

  /** Rolls back whatever has not been committed, so that the next statement begins another transaction. */
  async restart(): Promise<void> {
    const transaction = this.#transaction;
    this.#transaction = undefined;
    this.#owed = [];
    this.#kept = 0;
    this.#lastEvidence = undefined;
    this.#calledVolatile = false;
    this.#unchecked = false;
    this.#leftovers.take();
    this.crowded = false;
    await (await transaction)?.rollback();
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
    for (const begun of [this.#transaction, this.#cursorTransaction]) {
      const transaction = await begun?.catch(() => undefined);
      await transaction?.interrupt();
      await transaction?.rollback();
    }
  }

  /** The reset shares the next statement's round trip. A rollback does not make it needless: locks outlive that. */
  async #clearLeftovers(): Promise<void> {
    const tx = await this.#begun();
    await this.#leftovers.lookUpCalls(tx);
    const found = this.#leftovers.take();
    if (!found && !this.#unchecked) return;
    this.#calledVolatile ||= Boolean(found?.volatile);
    this.#unchecked = true;
    const yields = this.#kept > 0 && this.#options.yieldLocks;
    this.#owed.push(tx.resetScript, ...this.#settings(), ...(yields ? [YIELD_LOCKS] : []));
    if (found?.prepared) await this.#checkPrepared();
  }

  async #checkPrepared(): Promise<void> {
    this.#unchecked = false;
    await (await this.#sendAhead([])).checkPrepared();
  }

  /** Comes between the scopes of one part of a step, and whatever uses the transaction next. */
  async #endBatch(): Promise<void> {
    if (this.#unchecked) await this.#checkPrepared();
    const evidence = this.#calledVolatile ? this.#lastEvidence : undefined;
    this.#calledVolatile = false;
    // Whether the function has written, or something before it, cannot be told.
    if (evidence && evidence.effect !== 'changes' && (await this.#hasWritten())) evidence.note({ effect: 'changes' });
  }

  async #hasWritten(): Promise<boolean> {
    const written = 'select where pg_catalog.pg_current_xact_id_if_assigned() is not null';
    return (await (await this.#begun()).queryExact(written)).rowCount > 0;
  }

  #begun(): Promise<Transaction> {
    return this.#transaction as Promise<Transaction>;
  }

  #settings(): string[] {
    return [`set local application_name = '${this.#options.lease}'`, ...setTimeZone(this.timeZone)];
  }

  async #keep(): Promise<void> {
    this.#owed = ['release savepoint scope'];
    if (this.#kept++ === 0 && this.#options.yieldLocks) this.#owed.push(YIELD_LOCKS);
    // Savepoints that only read cost the server nothing.
    if (this.#kept % MAX_WRITING_SCOPES === 0) this.crowded ||= await this.#hasWritten();
  }

  async #send(statements: string[]): Promise<Transaction> {
    this.signal.throwIfAborted();
    const all = [...this.#owed.splice(0), ...statements];
    if (!this.#transaction) {
      this.#transaction = this.#options.begin([...this.#settings(), ...all].join('; '), this.signal);
      return this.#transaction;
    }
    const transaction = await this.#transaction;
    if (all.length > 0) await transaction.lead(all);
    return transaction;
  }

  /** As `#send`, but the caller's next statement shares the round trip. If this one fails, so does the session. */
  #sendAhead(statements: string[]): Promise<Transaction> {
    const begun = this.#transaction;
    const sent = this.#send(statements);
    sent.catch((error) => this.abort(error));
    this.signal.throwIfAborted();
    return begun ?? sent;
  }

  #onlyConnection(): Promise<Transaction> | undefined {
    return this.#database.embedded ? this.#transaction : undefined;
  }
}
