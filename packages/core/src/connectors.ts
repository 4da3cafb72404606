import { isCustom } from './custom-format.ts';
import type { DatabaseHandle, Savepoint } from './database.ts';
import { JobError } from './errors.ts';
import type { Decoder, Layout, SliceFormat, SubmittedInput } from './format.ts';
import type { Job } from './job.ts';
import type { Source } from './source.ts';
import type { Store } from './store.ts';
import type { Tables } from './tables.ts';

/** The registry of built-in connectors. A job may bring a format and stores of its own. */
export interface Connectors {
  formats: readonly SliceFormat[];
  /** By the scheme of their paths. The store of plain paths is under ''. */
  stores: Readonly<Record<string, Store>>;
  /** By the URL's scheme. */
  databaseAt(url: string): DatabaseHandle;
  /** What `db.insert` does with a database's bulk writes. */
  insertRows(tables: Tables, ...rows: Parameters<Savepoint['insert']>): Promise<void>;
  /** For a job that names no source. It throws a `UserError` if the input's format is not clear. */
  sourceFor(input: SubmittedInput): Source;
  /** Tells by an input's first bytes. */
  isCompressed(head: Uint8Array): boolean;
  /** Damaged data rejects with a `UserError`. */
  decompress(input: Pick<SubmittedInput, 'name' | 'open'>): AsyncIterable<Uint8Array>;
}

type Brought = Partial<Pick<Job, 'source' | 'stores'>>;

export function findFormat(connectors: Connectors, layout: Layout, job: Brought = {}): SliceFormat | undefined {
  return [...connectors.formats, job.source?.format].find((format) => format?.name === layout.format);
}

/**
 * The reader of slices that were loaded under `layout`. Making one compiles code, so keep it for the run. If the format
 * is missing, only using the decoder throws, so that the run can still be cancelled.
 */
export function decoderFor(connectors: Connectors, layout: Layout, job?: Brought): Decoder {
  const missing = (): never => {
    throw new JobError(
      isCustom(layout)
        ? `This run was read in the format "${layout.format}", which its job no longer has. Put that format back.`
        : `This version of Rowmill cannot read the format "${layout.format}". Upgrade this process.`,
    );
  };
  return findFormat(connectors, layout, job)?.decoder(layout) ?? { decode: missing, reread: missing, input: missing };
}

export function storeFor(connectors: Connectors, path: string, job: Brought = {}): Store {
  // One letter is a Windows drive.
  const scheme = /^([a-z][a-z0-9+.-]+):\/\//i.exec(path)?.[1]?.toLowerCase() ?? '';
  const stores = { ...connectors.stores, ...job.stores };
  if (Object.hasOwn(stores, scheme)) return stores[scheme] as Store;
  throw new JobError(`There is no store for paths that start with ${scheme}://. Add one to the job's stores.`);
}
