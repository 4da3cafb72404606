import { randomBytes } from 'node:crypto';
import { ConsentNeeded, type Database, mayPass, type Receipt, type Transaction } from '@rowmill/core';
import {
  type Connection,
  clearDoubt,
  forgetRun,
  type Run,
  saveDoubt,
  selectJobDatabase,
  selectSpentRuns,
} from '@rowmill/ledger';

/** The database is not as the ledger left it. The run pauses until a person accepts that. */
export class DatabaseInDoubt extends ConsentNeeded {}

const haveReceipts = new WeakSet<Database>();

/** One of a run's databases that is not the ledger's, with the receipts that tie the two together. */
export class OtherDatabase {
  readonly database: Database;
  readonly slot: string;
  readonly #ledger: () => Connection;
  readonly #run: Run;

  constructor(database: Database, slot: string, run: Run, ledger: () => Connection) {
    this.database = database;
    this.slot = slot;
    this.#run = run;
    this.#ledger = ledger;
  }

  async ensureReceipts(): Promise<void> {
    if (!haveReceipts.has(this.database)) await this.database.receipts.ensure();
    haveReceipts.add(this.database);
  }

  /** Readies the transaction for its commit. Gives its receipt's id, unless it has written nothing. */
  async prepare(transaction: Transaction): Promise<string | undefined> {
    const own = await this.verify();
    const receipt = { ...own, id: randomBytes(16).toString('hex') };
    // A user who may only read has no receipts, and needs none.
    const lack = await this.ensureReceipts().catch((error: unknown) => error);
    const written = await transaction.prepare(receipt).catch((error) => Promise.reject(lack ?? error));
    return written ? receipt.id : undefined;
  }

  async wasCommitted(id: string): Promise<boolean> {
    const own = await this.verify();
    await this.ensureReceipts();
    return this.database.receipts.wasCommitted({ ...own, id });
  }

  /**
   * Throws unless the database has the job's newest receipt. Before a load, it must also have none of another ledger.
   * Gives what the run's receipts have in common.
   */
  async verify({ loading = false } = {}): Promise<Omit<Receipt, 'id'>> {
    const { job, forced } = this.#run;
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
    const { job, id } = this.#run;
    // The runs are read first: none of them can write a receipt that is newer than the one read next.
    const spent = await selectSpentRuns(this.#ledger(), job, this.slot, id);
    const { ledger, receipt } = await selectJobDatabase(this.#ledger(), job, this.slot);
    for (const run of spent) {
      await this.database.receipts.deleteOthers({ ...this.#own(ledger), run, id: receipt ?? '' });
      await forgetRun(this.#ledger(), job, this.slot, run, receipt);
    }
  }

  #own(ledger: string): Omit<Receipt, 'id'> {
    const { job, id } = this.#run;
    return { ledger, job: this.slot ? `${job}/${this.slot}` : job, run: id };
  }

  #describeDoubt(foreign: Receipt | undefined): string {
    const subject = this.slot ? `The database of step "${this.slot}"` : "The job's database";
    const cause = foreign
      ? `${subject} has been written by this job from another ledger (run ${foreign.run}). This ledger does not know what ` +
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
