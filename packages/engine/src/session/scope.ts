import {
  type Connection,
  classify,
  forward,
  JobError,
  type QueryResult,
  type SinkContext,
  type Transaction,
} from '@rowmill/core';
import type { Scope } from '@rowmill/steps';
import type { Evidence } from './evidence.ts';
import { COPY, QUERY, ROWS, type Sent, type Use } from './sent.ts';
import type { Session } from './session.ts';
import type { Statement } from './statement.ts';
import { Trial } from './trial.ts';

const ABORTED_TRANSACTION = '25P02';

/** A record's or a group's turn in the session: from its first statement until it leaves the step. */
export class SessionScope implements Scope {
  readonly context: SinkContext;
  label: number | string;
  /** Where to note what the handler does. Sinks and hooks have none. */
  readonly evidence: Evidence | undefined;
  closed = false;
  records: Scope['records'];
  readonly #session: Session;
  #pending: Set<Promise<unknown>> | undefined;
  #entering: Promise<Transaction> | undefined;
  #transaction: Transaction | undefined;
  #lastStatement: Promise<unknown> | undefined;
  #failure: { error: unknown } | undefined;
  #trial: Trial | undefined;
  #aborter: AbortController | undefined;

  constructor(
    session: Session,
    label: number | string,
    contextFor: (scope: SessionScope) => SinkContext,
    evidence?: Evidence,
  ) {
    this.evidence = evidence;
    this.#session = session;
    this.label = label;
    this.context = contextFor(this);
  }

  get touched(): boolean {
    return this.#pending !== undefined;
  }

  get signal(): AbortSignal {
    if (!this.#aborter) {
      const aborter = new AbortController();
      const { signal } = this.#session;
      const follow = (): void => aborter.abort(signal.reason);
      if (signal.aborted) follow();
      this.#aborter = aborter;
      this.#session.watch(this, follow);
    }
    return this.#aborter.signal;
  }

  get connection(): Connection {
    return {
      ...forward((use) => this.#run(use)),
      query: (text, values) =>
        this.#follow((tx) => tx.query(text, values), text, undefined, text.includes('set_config')),
      exec: (script) => this.#follow((tx) => tx.exec(script), script),
      queryExact: (text, values = []) =>
        this.#follow((tx) => tx.queryExact(text, values), text, { form: ROWS, text, input: values, inserts: true }),
      copy: (text, data, options) =>
        this.#follow((tx) => tx.copy(text, data, options), text, { form: COPY, text, input: data, inserts: true }),
    };
  }

  /** As `connection`, for the engine's own statements. */
  get ledger(): Connection {
    return forward((use) => this.#run((tx) => this.#session.asEngine(tx, use)));
  }

  /** Runs a handler's own statement. */
  query<Row>(statement: Statement, text: string, values?: readonly unknown[]): Promise<QueryResult<Row>> {
    this.evidence?.note(statement);
    const use = (tx: Connection) => {
      this.#session.note(statement);
      return tx.queryExact<Row>(text, values);
    };
    const sent = { form: QUERY, text, input: values ?? [], inserts: statement.inserts && Boolean(values?.length) };
    return this.#follow(use, text, sent, statement.leaves === 'state');
  }

  /** Has `keep` wait for work that the handler may forget to await. */
  track<T>(start: () => Promise<T>): Promise<T> {
    const work = this.closed ? Promise.reject(revoked()) : start();
    this.#pending ??= new Set();
    this.#pending.add(work);
    const forget = (): unknown => this.#pending?.delete(work);
    work.then(forget, forget);
    return work;
  }

  /** As `track`, for work in the database: if it fails, so does the scope, even when the handler catches the error. */
  trackWrite<T>(start: () => Promise<T>): Promise<T> {
    return this.track(() =>
      start().catch((error) => {
        this.#failure ??= { error };
        throw error;
      }),
    );
  }

  async attempt<T>(work: () => Promise<T>): Promise<T> {
    await this.#run((tx) => tx.exec('savepoint attempt'));
    try {
      const result = await work();
      await this.#run((tx) => tx.exec('release savepoint attempt'));
      return result;
    } catch (error) {
      await this.#run(async (tx) => {
        await this.#trial?.hold(tx, 'attempt', error);
        await tx.exec('rollback to savepoint attempt; release savepoint attempt');
      });
      this.#failure = undefined;
      throw error;
    }
  }

  keep(): Promise<void> | undefined {
    if (this.touched) return this.#keepTouched();
    this.#close();
    return undefined;
  }

  undo(error: unknown): Promise<{ error: unknown }> | { error: unknown } {
    this.#close();
    this.#aborter?.abort(error);
    return this.#entering ? this.#undoEntered(this.#entering, error) : { error: blame(error, this.#failure?.error) };
  }

  #close(): void {
    this.closed = true;
    if (this.#aborter) this.#session.unwatch(this);
  }

  #follow<T>(use: Use<T>, text: string, sent?: Sent, setsUp?: boolean): Promise<T> {
    this.#trial ??= new Trial(this.#session.precedents, {
      place: () => `${this.#session.place} ${this.label}`,
      kind: () => (this.records?.length === 1 ? 'record' : this.records && !this.evidence ? 'group' : 'other'),
    });
    const trial = this.#trial;
    return this.#run((tx) => trial.follow(tx, use, text, sent, setsUp));
  }

  /** Statements go one at a time, so that one which is still waiting when the scope closes is never sent. */
  #run<T>(use: (tx: Connection) => Promise<T>): Promise<T> {
    return this.trackWrite(() => {
      this.#entering ??= this.#session.enter(this.evidence).then((transaction) => {
        this.#transaction = transaction;
        return transaction;
      });
      const entering = this.#entering;
      const send = async (): Promise<T> => {
        const transaction = this.#transaction ?? (await entering);
        if (this.closed) throw revoked();
        return use(transaction);
      };
      const result = this.#lastStatement ? this.#lastStatement.then(send, send) : send();
      this.#lastStatement = result;
      return result;
    });
  }

  async #keepTouched(): Promise<void> {
    while (this.#pending?.size) await Promise.all(this.#pending);
    if (this.#failure) throw this.#failure.error;
    if (this.#entering && !this.closed) await this.#session.check();
    // A timeout has got there first.
    if (this.closed) return;
    this.#close();
    const entered = this.#entering;
    this.#entering = undefined;
    if (entered) await this.#session.leave(true);
  }

  async #undoEntered(entering: Promise<Transaction>, error: unknown): Promise<{ error: unknown }> {
    this.#entering = undefined;
    const failure = this.#failure;
    const timedOut = codeOf(error) === 'TIMEOUT';
    const neverGotIn = !this.#transaction && timedOut;
    const tx = await entering;
    await tx.interrupt();
    await this.#lastStatement?.catch(() => {});
    let lock: Error | undefined;
    try {
      this.#session.signal.throwIfAborted();
      if (failure) await this.#trial?.hold(tx, 'scope', failure.error);
      else if (timedOut) lock = await this.#trial?.findLock(tx, 'scope');
    } finally {
      await this.#session.leave(false);
    }
    const blamed = lock ?? blame(error, failure?.error);
    // The time went on waiting for others to be done with `db`, which is not this record's fault.
    return { error: neverGotIn ? Object.assign(new Error('Timed out waiting for db.'), CONTENTION) : blamed };
  }
}

/**
 * Chooses between what a scope threw and the error of its `first` failed statement. A handler that turns a lost
 * connection or a lock timeout into an error of its own has not made it the record's.
 */
function blame(error: unknown, first: unknown): unknown {
  if (first === undefined) return error;
  const wrappedTooSoon = error instanceof JobError && error.cause === first;
  return classify(first) !== 'record' || wrappedTooSoon || codeOf(error) === ABORTED_TRANSACTION ? first : error;
}

const CONTENTION = { severity: 'ERROR', code: '55P03' };

function codeOf(error: unknown): unknown {
  return (error as { code?: unknown } | null)?.code;
}

function revoked(): Error {
  return new Error(
    'db, mail and submit work only while their handler runs: its record has left the step or timed out.',
  );
}
