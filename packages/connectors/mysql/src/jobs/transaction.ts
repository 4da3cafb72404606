import { randomBytes } from 'node:crypto';
import type { Receipt, SavepointOwner, Transaction, TransactionOptions } from '@rowmill/core';
import { receiptInsert } from '@rowmill/sql';
import { setClock } from '../driver/clock.ts';
import { lockNamed, takeLock } from '../driver/locks.ts';
import { kill, type Pool } from '../driver/pool.ts';
import type { Session } from '../driver/session.ts';
import { Catalog } from './catalog.ts';
import { MysqlSavepoint, type SavepointHost } from './savepoint.ts';

/** After this, the connection is closed and the server goes on undoing alone. */
const ROLLBACK_MS = 5000;

/**
 * A job's transaction. A step's is an XA transaction that commits in one phase, because in those the server refuses
 * whatever would commit early: DDL, and a procedure's COMMIT. It holds a lock under its name, by which others can end it.
 */
export class MysqlTransaction implements Transaction {
  readonly full = false;
  readonly #pool: Pool;
  readonly #aside: Pool;
  readonly #options: TransactionOptions;
  readonly #xid: string | undefined;
  #begun: Promise<SavepointHost> | undefined;
  #session: Session | undefined;
  #written = false;
  #ended = false;

  constructor(pool: Pool, aside: Pool, options: TransactionOptions) {
    this.#pool = pool;
    this.#aside = aside;
    this.#options = options;
    this.#xid = options.allowsDdl ? undefined : `'rowmill ${randomBytes(12).toString('hex')}'`;
  }

  async savepoint(owner: SavepointOwner): Promise<MysqlSavepoint> {
    this.#options.signal.throwIfAborted();
    this.#begun ??= this.#begin();
    return new MysqlSavepoint(await this.#begun, owner);
  }

  async prepare(receipt: Receipt): Promise<boolean> {
    if (this.#written) await this.#open().execute(...receiptInsert(receipt, () => '?'));
    return this.#written;
  }

  async commit(): Promise<void> {
    if (!this.#begun) return;
    await this.#begun;
    const session = this.#open();
    if (this.#xid) await session.run(`xa end ${this.#xid}`);
    await session.run(this.#xid ? `xa commit ${this.#xid} one phase` : 'commit');
    await this.#end(session, []);
  }

  async rollback(): Promise<void> {
    this.#ended = true;
    const session = this.#session;
    if (!session) return;
    // A savepoint may be between two statements of one write.
    if (session.busy || session.refusal) session.spoiled = true;
    if (session.busy) await this.#aside.use((other) => kill(other, 'connection', session.id)).catch(() => {});
    await this.#end(session, this.#xid ? [`xa end ${this.#xid}`, `xa rollback ${this.#xid}`] : ['rollback']);
  }

  async #begin(): Promise<SavepointHost> {
    const taken = await this.#pool.take();
    this.#session = taken;
    if (this.#ended) await this.rollback();
    const session = this.#open();
    const clock = await setClock(session, this.#options.timeZone);
    await takeLock(session, this.#options.name);
    await session.run(this.#xid ? `xa start ${this.#xid}` : 'start transaction');
    return {
      session,
      clock,
      catalog: new Catalog(session, clock.zone),
      aside: this.#aside,
      noteWrite: () => this.#noteWrite(),
    };
  }

  async #noteWrite(): Promise<void> {
    // One second is the least that MySQL takes.
    if (!this.#written && this.#options.yieldLocks)
      await this.#open().run('set innodb_lock_wait_timeout = least(1, @@innodb_lock_wait_timeout)');
    this.#written = true;
  }

  #open(): Session {
    if (!this.#session) throw new Error('The transaction has ended.');
    return this.#session;
  }

  /** A connection that is closed needs none of the statements. */
  async #end(session: Session, statements: string[]): Promise<void> {
    if (this.#session !== session) return;
    this.#session = undefined;
    const reset = `set innodb_lock_wait_timeout = ${session.server.rowWait}, @rowmill = release_lock(${lockNamed(session, this.#options.name)})`;
    try {
      for (const statement of session.spoiled ? [] : [...statements, reset]) await session.run(statement, ROLLBACK_MS);
    } catch {
      session.spoiled = true;
    }
    this.#pool.giveBack(session);
  }
}
