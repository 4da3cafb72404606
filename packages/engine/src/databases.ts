import { type Database, type DatabaseHandle, type Job, JobError, stepsOf } from '@rowmill/core';

export interface DatabaseSettings {
  /** Undefined for an embedded ledger. */
  ledgerUrl: string | undefined;
  /** For a job that names none. Undefined is the ledger's. */
  fallback: DatabaseHandle | undefined;
  /** For tests: the fallback takes the place of every database that a job names. */
  standsIn?: boolean | undefined;
  /** How many transactions each may have open. */
  connections: number;
  /** For a dry run: gives what takes the place of a database that has just been opened. */
  wrap?(database: Database, handle: DatabaseHandle): Promise<Database>;
}

/** One of the databases that a job writes. */
export interface Slot {
  /** '' for the job's own, or else the name of the first step that has it. */
  name: string;
  /** Undefined for the ledger's. */
  handle: DatabaseHandle | undefined;
  /** The positions of the steps that have it. */
  steps: number[];
}

/** The databases other than the ledger's that a process has open. */
export class Databases {
  readonly #settings: DatabaseSettings;
  readonly #opened = new Map<string, Promise<Database>>();
  readonly #slots = new WeakMap<Job, Slot[]>();

  constructor(settings: DatabaseSettings) {
    this.#settings = settings;
  }

  /** The handle to use in place of one that a job gives, or leaves out. Undefined is the ledger's database. */
  choose(given: DatabaseHandle | undefined): DatabaseHandle | undefined {
    const { fallback, standsIn, ledgerUrl } = this.#settings;
    const handle = standsIn ? fallback : (given ?? fallback);
    return handle?.url && ledgerUrl && addressOf(handle.url) === addressOf(ledgerUrl) ? undefined : handle;
  }

  /** As `choose`, for `uses`, which needs connections of its own. Undefined only where a test's ledger stands in. */
  chooseToRead(given: DatabaseHandle): DatabaseHandle | undefined {
    return this.#settings.standsIn ? this.#settings.fallback : given;
  }

  /** The job's own comes first. Handles that name one database share a slot. */
  slotsOf(job: Job): Slot[] {
    const slots = this.#slots.get(job) ?? [];
    if (slots.length > 0) return slots;
    slots.push({ name: '', handle: this.choose(job.database), steps: [] });
    for (const [position, { name, database }] of stepsOf(job).entries()) {
      const handle = this.choose(database ?? job.database);
      const shared = slots.find((slot) => isSame(slot.handle, handle));
      if (shared) shared.steps.push(position);
      else slots.push({ name, handle, steps: [position] });
    }
    this.#slots.set(job, slots);
    return slots;
  }

  /** One that failed to open is tried again by the next caller. */
  async open(handle: DatabaseHandle): Promise<Database> {
    const { name, url } = handle;
    if (typeof url !== 'string' || url.trim() === '') {
      throw new JobError(`${name}() was given no URL. Check that its environment variable is set for this process.`);
    }
    const address = addressOf(url);
    let opening = this.#opened.get(address);
    if (!opening) {
      const { connections, wrap } = this.#settings;
      opening = handle.open(url, { connections }).then((database) => wrap?.(database, handle) ?? database);
      this.#opened.set(address, opening);
      opening.catch(() => this.#opened.delete(address));
    }
    return opening;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#opened.values()].map(async (opening) => (await opening).close()));
  }
}

function isSame(a: DatabaseHandle | undefined, b: DatabaseHandle | undefined): boolean {
  return a === b || Boolean(a?.url && b?.url && addressOf(a.url) === addressOf(b.url));
}

/** Another user or other options make another database, since privileges and the search path may differ. */
function addressOf(url: string): string {
  return url
    .trim()
    .replace(/^postgresql:/, 'postgres:')
    .replace(/^mariadb:/, 'mysql:')
    .replace(/:(5432|3306)(?=\/[^@]*$)/, '');
}
