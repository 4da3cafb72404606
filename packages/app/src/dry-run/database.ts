import { randomBytes } from 'node:crypto';
import {
  classify,
  type Database,
  DRY_LOCK_SECONDS,
  type DryRunDatabase,
  mayPass,
  type Reader,
  type Receipts,
  type Savepoint,
  type SavepointOwner,
  summarize,
  type Transaction,
  type TransactionOptions,
  UserError,
} from '@rowmill/core';
import { Mutex } from 'async-mutex';
import { countedSavepoint } from './savepoint.ts';
import { Writes } from './writes.ts';

export interface DrySetting {
  isCut(): boolean;
  /** Ends the dry run with this error. */
  giveUp(error: UserError): void;
}

const NO_RECEIPTS: Receipts = {
  ensure: async () => {},
  wasCommitted: async () => false,
  has: async () => false,
  findForeign: async () => undefined,
  deleteForeign: async () => {},
  deleteOthers: async () => {},
};

const COMMITTER: SavepointOwner = { id: () => 'commit', kind: () => 'other', handlers: undefined, note() {} };

/** What a dry run uses of a real database. */
export type RealDatabase = Pick<DryRunDatabase, 'describeTable' | 'read' | 'close' | 'openDrySession'>;

/** Takes the place of one of a job's databases. */
export interface DryDatabase extends Database {
  /** What a real run would have committed. */
  readonly writes: Writes;
}

/** The engine's transactions go one at a time, and none is committed. */
export async function openDryDatabase(real: RealDatabase, setting: DrySetting): Promise<DryDatabase> {
  const session = await real.openDrySession(`rowmill dry run ${randomBytes(6).toString('hex')}`);
  const writes = new Writes();
  const inUse = new Mutex();
  const stages = new Map<string, () => Promise<void>>();
  let transactions = 0;
  let closing: Promise<void> | undefined;

  function onError(error: unknown): never {
    if (mayPass(error)) setting.giveUp(explain(error));
    throw error;
  }

  async function take(): Promise<() => void> {
    transactions++;
    const free = await inUse.acquire();
    return () => {
      transactions--;
      free();
    };
  }

  /** Inside the session if no transaction has that, since the caller may be one of the transaction's own handlers. */
  function look<T>(use: (database: Pick<Database, 'read' | 'describeTable'>) => Promise<T>): Promise<T> {
    const { inside } = session;
    return inside && transactions === 0 ? inUse.runExclusive(() => use(inside)).catch(onError) : use(real);
  }

  function begin(options: TransactionOptions): Transaction {
    const kept = new Writes();
    const counting = { session, kept, stages, onError, isCut: setting.isCut, allowsDdl: options.allowsDdl };
    let opening: Promise<{ inner: Transaction; free(): void }> | undefined;
    let ended = false;

    async function savepoint(owner: SavepointOwner): Promise<Savepoint> {
      if (!ended) opening ??= take().then((free) => ({ inner: session.begin(options), free }));
      const opened = await opening;
      if (ended || !opened) throw new Error('The transaction has ended.');
      return countedSavepoint(await opened.inner.savepoint(owner).catch(onError), counting);
    }

    return {
      savepoint,
      full: false,
      // No commit will check the deferred constraints.
      async prepare() {
        const last = await savepoint(COMMITTER);
        await last.check({ deferred: true });
        await last.release();
        return false;
      },
      async commit() {
        const opened = await opening;
        await opened?.inner.commit().catch(onError);
        if (ended) throw new Error('The transaction has ended.');
        ended = true;
        writes.add(kept);
        opened?.free();
      },
      async rollback() {
        if (ended) return;
        ended = true;
        const opened = await opening;
        await opened?.inner.rollback().finally(opened.free);
      },
    };
  }

  async function close(): Promise<void> {
    await session.close();
    try {
      for (const drop of stages.values()) await drop();
    } finally {
      await real.close();
    }
  }

  return {
    writes,
    begin,
    reader: (options) => watched(session.reader(options), onError),
    describeTable: (...given) => look((database) => database.describeTable(...given)),
    read: (...given) => look((database) => database.read(...given)),
    execute: () => Promise.reject(new Error('A dry run commits nothing.')),
    receipts: NO_RECEIPTS,
    endTransaction: async () => {},
    close() {
      closing ??= close();
      return closing;
    },
  };
}

function watched(reader: Reader, onError: (error: unknown) => never): Reader {
  async function* pages<Page>(given: AsyncIterable<Page>): AsyncGenerator<Page> {
    try {
      yield* given;
    } catch (error) {
      onError(error);
    }
  }
  const { textCursor } = reader;
  return {
    ...reader,
    cursor: (query) => pages(reader.cursor(query)),
    textCursor: textCursor && ((...given) => pages(textCursor(...given))),
    scaleOf: (...given) => reader.scaleOf(...given).catch(onError),
  };
}

/** A real run would wait and try again. */
function explain(error: unknown): UserError {
  const { message } = summarize(error);
  if (classify(error) !== 'contention')
    return new UserError('unavailable', `The dry run gave up, because a database is not available: ${message}`);
  return new UserError(
    'conflict',
    `The dry run gave up, because other work has locked a table or row that it needs (${message}). ` +
      `It waits ${DRY_LOCK_SECONDS} seconds for a lock. Try again when that work is done.`,
  );
}
