import type { ErrorSummary } from './classify.ts';
import type { Context, Records } from './context.ts';
import type { Reader } from './database.ts';
import type { PassedOver } from './passed-over.ts';
import type { OpenWatermark } from './watermark.ts';
import type { WatermarkScope } from './watermark-scope.ts';

/**
 * How an input was submitted, which decides what advice its sender can follow. `command` is `run` or `submit`. An input
 * from a watched folder or from code has no door.
 */
export type Door = 'import' | 'command' | 'upload' | 'browser';

/** The file or upload that came with a run. */
export interface SubmittedInput {
  name: string | undefined;
  contentType: string | undefined;
  /** From `--encoding` or the content type's charset. */
  encoding: string | undefined;
  door?: Door;
  /** The reading options that came with it, such as `delimiter`, checked. They come before the job's. */
  reading?: object;
  /** The bytes as submitted, from the start each time. */
  open(): AsyncIterable<Uint8Array>;
}

/**
 * What the load phase learned about the input: the header, the separator, how each column is spelled. It is stored
 * as JSON with the run, and is all that is needed to read a slice, so reading one takes no job code.
 */
export interface Layout {
  format: string;
  /** The edition of the reading rules. A layout that 0.1 stored has none, and its slices are read as 0.1 read them. */
  rules?: 2;
  /** The input's, for the advice in the errors of its records. */
  door?: Door;
  /** Whole once the last slice has been read. */
  passedOver?: PassedOver;
}

/** Whole records, in the form that the layout's decoder reads. Each becomes a block. */
export interface Slice {
  bytes: Uint8Array;
  /** Exactly as many records as the decoder will find, readable or not. Never zero. */
  count: number;
  /** The line on which the bytes start, for formats that have lines. */
  line?: number;
  /**
   * Set when all of its records have failed in an earlier run, with each one's failure if that is known. Such slices
   * come before all others, and their records do not count against the failure limit.
   */
  carried?: (EarlierFailure | undefined)[];
}

/** The record that a row was when it last failed. */
export interface EarlierFailure {
  runId: string;
  index: number;
  /** The row's watermark column has another value now. */
  changed: boolean;
}

/** A slice ends at the first record boundary at or past `bytes`, and never holds more than `records`. */
export interface SliceLimits {
  bytes: number;
  records: number;
}

export interface LoadContext {
  job: string;
  context: Context;
  input: SubmittedInput | undefined;
  limits: SliceLimits;
  /** Slices records that come from code. */
  loadRecords(records: Records): Loading;
  openWatermark(scope: WatermarkScope): Promise<OpenWatermark>;
  /** For reading the job's database, or the one at `url`. */
  reader(url?: string): Reader;
}

export interface Loading {
  layout: Layout;
  slices: AsyncIterable<Slice>;
}

/** What `csv`, `sql` and the like give, for `.from`. For a source of your own, pass `.from` a generator function. */
export interface Source<Payload = unknown, Input = Payload> {
  readonly kind: 'source';
  /** `input` reads what was submitted. Runs of a `query` source never overlap. */
  readonly reads: 'input' | 'query' | 'code';
  /** Input that cannot be loaded at all rejects, here or while slicing, with a `UserError` of kind `input`. */
  load(context: LoadContext): Promise<Loading>;
  /** For a retry: the layout under which this source, as declared now, reads records first read under `layout`. */
  relayout?(layout: Layout, raws: readonly unknown[]): Layout;
  /** Carries types down the chain; never set. */
  readonly types?: { payload: Payload; input: Input };
}

/** The records of one slice, by position. */
export interface Rows {
  /** Fresh values that the caller may change. An unreadable record's payload is its input. */
  payloads: unknown[];
  unreadable: Map<number, ErrorSummary>;
  /** The record as read, in a form that is cheap to carry between steps: a CSV row's text, a JSON line. */
  raw: (position: number) => unknown;
  line: (position: number) => number | undefined;
}

/** Reads what a source stored. Neither method throws for bad data. */
export interface Decoder {
  decode(slice: Slice): Rows;
  /** Reads records again from their raw form. */
  reread(raws: readonly unknown[]): Pick<Rows, 'payloads' | 'unreadable'>;
  /** A fresh `record.input`. */
  input(raw: unknown): unknown;
  /** Only for a rejects file that has the column `_rowmill_id`: the row's id, trimmed, or '' if it has none. */
  failureId?(raw: unknown): string;
}
