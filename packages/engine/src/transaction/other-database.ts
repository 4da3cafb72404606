import { randomBytes } from 'node:crypto';
import { ConsentNeeded, type Database, mayPass, type Receipt, type Transaction } from '@rowmill/core';
import {
  type Connection,
  clearDoubt,
  forgetSeries,
  saveDoubt,
  selectJobDatabase,
  selectSpentSeries,
  seriesOf,
} from '@rowmill/ledger';
import type { Claimed } from './outcome.ts';

/** The database is not as the ledger left it. The run pauses until a person accepts that. */
export class DatabaseInDoubt extends ConsentNeeded {}

/** What all of a job's receipts in one database have in common. */
type Owner = Pick<Receipt, 'ledger' | 'job'>;

const haveReceipts = new WeakSet<Database>();

/** One of a run's databases that is not the ledger's, with the receipts that tie the two together. */
export class OtherDatabase {
  readonly database: Database;
  readonly slot: string;
  readonly #ledger: () => Connection;
  readonly #claimed: Claimed;

  constructor(database: Database, slot: string, claimed: Claimed, ledger: () => Connection) {
    this.database = database;
    this.slot = slot;
    this.#claimed = claimed;
    this.#ledger = ledger;
  }

  async ensureReceipts(): Promise<void> {
    if (!haveReceipts.has(this.database)) await this.database.receipts.ensure();
    haveReceipts.add(this.database);
  }

  /** Readies the transaction for its commit. Gives its receipt's id, unless it has written nothing. */
  async prepare(transaction: Transaction): Promise<string | undefined> {
    const receipt = this.#receipt(await this.verify(), randomBytes(16).toString('hex'));
    // A user who may only read has no receipts, and needs none.
    const lack = await this.ensureReceipts().catch((error: unknown) => error);
    const written = await transaction.prepare(receipt).catch((error) => Promise.reject(lack ?? error));
    return written ? receipt.id : undefined;
  }

  async wasCommitted(id: string): Promise<boolean> {
    const own = await this.verify();
    await this.ensureReceipts();
    return this.database.receipts.wasCommitted(this.#receipt(own, id));
  }

  /** Throws unless the database has the job's newest receipt. Before a load, it must also have none of another ledger. */
  async verify({ loading = false } = {}): Promise<Owner> {
    const { job, forced } = this.#claimed.run;
    const { receipts } = this.database;
    const { ledger, receipt, doubt } = await selectJobDatabase(this.#ledger(), job, this.slot);
    const own = this.#own(ledger);
    const missing = receipt !== null && !(await receipts.has(receipt).catch(withoutTable)) ? receipt : null;
    // Another run of the job may have replaced the newest receipt, and deleted this one.
    if (missing && (await selectJobDatabase(this.#ledger(), job, this.slot)).receipt !== missing)
      return this.verify({ loading });
    const foreign = loading ? await receipts.findForeign(own).catch(withoutTable) : undefined;

    if ((missing || foreign) && doubt !== 'accepted' && !(loading && forced)) {
      await saveDoubt(this.#ledger(), job, this.slot, 'raised');
      throw new DatabaseInDoubt([this.#describeDoubt(foreign)]);
    }
    if (foreign) await receipts.deleteForeign(own);
    if (missing) haveReceipts.delete(this.database);
    if (missing || doubt) await clearDoubt(this.#ledger(), job, this.slot, missing);
    return own;
  }

  /** Call it when the run has committed its last transaction here. The job's newest receipt stays. */
  async deleteSpentReceipts(): Promise<void> {
    const { job } = this.#claimed.run;
    // The series are read first: none of them can gain a receipt that is newer than the one read next.
    const spent = await selectSpentSeries(this.#ledger(), job, this.slot);
    const { ledger, receipt } = await selectJobDatabase(this.#ledger(), job, this.slot);
    for (const series of spent) {
      await this.database.receipts.deleteOthers({ ...this.#own(ledger), run: series, id: receipt ?? '' });
      await forgetSeries(this.#ledger(), job, this.slot, series, receipt);
    }
  }

  #own(ledger: string): Owner {
    const { job } = this.#claimed.run;
    return { ledger, job: this.slot ? `${job}/${this.slot}` : job };
  }

  #receipt(own: Owner, id: string): Receipt {
    return { ...own, id, run: seriesOf(this.#claimed.run, this.#claimed.task, id) };
  }

  #describeDoubt(foreign: Receipt | undefined): string {
    const subject = this.slot ? `The database of step "${this.slot}"` : "The job's database";
    const cause = foreign
      ? `${subject} has been written by this job from another ledger (run ${foreign.run.split('/')[0]}). This ledger does not know what ` +
        'was written, so an input could be loaded twice. Check ROWMILL_LEDGER_URL and ROWMILL_DIR.'
      : `${subject} lacks what this job last committed to it. It may have been restored from a backup, or its URL may have ` +
        'changed, so records that count as done may be missing there.';
    return `${cause} To go on with it as it is, resume the run with force.`;
  }
}

/** A database without the table has no receipts. */
function withoutTable(error: unknown): undefined {
  if (mayPass(error)) throw error;
  return undefined;
}
