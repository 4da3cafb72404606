import type { ErrorSummary, Rows, Slice, StepError, Vars } from '@rowmill/core';
import { pack, unpack, unpackLazily } from '@rowmill/core';
import { type Carrier, LiveRecord, type RecordHome, type RecordState } from './live-record.ts';

/** Stored with every block. A changed format takes a new number, and the old one stays readable. */
export const ENCODING = {
  /** A slice of the input, which the run's decoder reads. */
  slice: 1,
  /** msgpack: a `RecordsBody`. Its records before the block's `firstIndex` are done, and no longer part of it. */
  records: 2,
  /** The bodies of its `parts`, one after another. */
  bundle: 3,
  /** As `records`, with a fourth element in the body: the keys of those records that have their own. */
  keyedRecords: 4,
} as const;

/**
 * How far into its step a block's records are. `enter`: not begun. `verbs`: at or just past a `setAll`.
 * `flush`: past the verbs, in groups that a worker can flush. `held`: waiting for the aggregator service.
 */
export type Stage = 'enter' | 'verbs' | 'flush' | 'held';

export interface Place {
  step: number;
  stage: Stage;
  /** The next verb, in the stage `verbs`. */
  verb: number;
}

export interface Block extends Place {
  encoding: number;
  firstIndex: number;
  lastIndex: number;
  count: number;
  line: number | null;
  body: Uint8Array;
  /** Where the body stands in the run's stored input, if it does, so that it need not be stored again. */
  inputStart?: number | undefined;
  parts?: Part[] | null;
}

/** One of the blocks in a bundle. Part of the stored format. */
export type Part = Pick<Block, 'encoding' | 'firstIndex' | 'lastIndex' | 'count' | 'line'> & { length: number };

/** Each part is packed on its own, so that a step decodes only what it uses. */
type RecordsBody = [current: Uint8Array, origins: Uint8Array, entries: Uint8Array | undefined, keys?: Keys];
type Current = [
  indexes: number[],
  payloads: unknown[],
  vars: (Vars | undefined)[],
  errors: (StepError[] | undefined)[],
];
type Origins = [raws: unknown[], lines: (number | undefined)[]];
type Keys = (string | undefined)[];

/** A step that makes payloads much bigger gets more blocks, not huge ones. */
const MAX_BODY_BYTES = 2 * 1024 * 1024;

export function sliceBlock({ bytes, count, line }: Slice, firstIndex: number): Block {
  const range = { firstIndex, lastIndex: firstIndex + count - 1, count };
  return { step: 0, stage: 'enter', verb: 0, encoding: ENCODING.slice, ...range, line: line ?? null, body: bytes };
}

/** Encodes records, which must be in input order, as blocks of at most `size`. */
export function encodeBlocks(records: LiveRecord[], place: Place, size = records.length): Block[] {
  const blocks: Block[] = [];
  for (let start = 0; start < records.length; start += size) {
    const piece = records.slice(start, start + size);
    const { encoding, body } = encodeBody(piece, place);
    const parts = Math.min(piece.length, Math.ceil(body.length / MAX_BODY_BYTES));
    if (parts > 1) {
      blocks.push(...encodeBlocks(piece, place, Math.ceil(piece.length / parts)));
    } else {
      const range = { firstIndex: piece[0]?.index ?? 0, lastIndex: piece.at(-1)?.index ?? 0, count: piece.length };
      blocks.push({ ...place, encoding, ...range, line: null, body });
    }
  }
  return blocks;
}

function encodeBody(records: LiveRecord[], { step, stage }: Place): Pick<Block, 'encoding' | 'body'> {
  const current: Current = [[], [], [], []];
  const origins: Origins = [[], []];
  for (const record of records) {
    const [payload, vars] = record.state;
    current[0].push(record.index);
    current[1].push(payload);
    current[2].push(vars);
    current[3].push(record.failed ? [...record.errors] : undefined);
    origins[0].push(record.raw);
    origins[1].push(record.line);
  }
  // In the first step, a record's entry state is read again from its raw form.
  const entries = step > 0 && stage !== 'enter' ? pack(records.map((record) => record.entry)) : undefined;
  const body: RecordsBody = [pack(current), pack(origins), entries];
  if (records.every(({ ownKey }) => ownKey === undefined)) return { encoding: ENCODING.records, body: pack(body) };
  body[3] = records.map(({ ownKey }) => ownKey);
  return { encoding: ENCODING.keyedRecords, body: pack(body) };
}

/** Whether the block's body is a `RecordsBody`. */
export function holdsRecords({ encoding }: Block): boolean {
  return encoding === ENCODING.records || encoding === ENCODING.keyedRecords;
}

export interface DecodedBlock {
  records: LiveRecord[];
  /** Rows that could not be read, and have yet to be counted as failures. */
  unreadable: [LiveRecord, ErrorSummary][];
}

export function decodeBlock(block: Block, home: RecordHome): DecodedBlock {
  if (block.encoding === ENCODING.slice) return decodeSlice(block, home);
  if (holdsRecords(block)) return { records: decodeRecords(block, home), unreadable: [] };
  throw new Error(`A block has encoding ${block.encoding}, which this version of Rowmill cannot read. Upgrade it.`);
}

function decodeSlice({ body, count, line, firstIndex }: Block, home: RecordHome): DecodedBlock {
  const rows = home.decoder.decode({ bytes: body, count, line: line ?? undefined });
  if (rows.payloads.length !== count) {
    throw new Error(
      `The block at record ${firstIndex} holds ${rows.payloads.length} records, but ${count} were loaded.`,
    );
  }
  const carrier = carrierOf(rows, home);
  const records = rows.payloads.map((payload, at) => new LiveRecord(carrier, at, firstIndex + at, payload));
  const unreadable = [...rows.unreadable].sort(([a], [b]) => a - b);
  return { records, unreadable: unreadable.map(([at, error]) => [records[at] as LiveRecord, error]) };
}

interface Provenance extends Pick<Rows, 'raw' | 'line'>, Pick<Carrier, 'key'> {
  /** For a record that is loaded past the start of a later step: its state as it entered that step. */
  entry?: (position: number) => RecordState | undefined;
}

/** For records that are being loaded. It keeps no hold on their first payloads, which a `map` makes garbage. */
export function carrierOf({ raw, line, key, entry }: Provenance, home: RecordHome): Carrier {
  return { home, raw, line, key, entry: (position) => entry?.(position) ?? stateAsRead(home, raw(position)) };
}

function decodeRecords({ body, step, firstIndex }: Block, home: RecordHome): LiveRecord[] {
  const [currentBytes, originBytes, entryBytes, keys] = unpack<RecordsBody>(body);
  const origins = unpackLazily<Origins>(originBytes);
  const entries = entryBytes && unpackLazily<RecordState[]>(entryBytes);
  const untouched = unpackLazily<Current>(currentBytes);
  const carrier: Carrier = {
    home,
    raw: (at) => origins()[0][at],
    line: (at) => origins()[1][at],
    key: keys && ((at) => keys[at]),
    entry(at) {
      if (step === 0) return stateAsRead(home, origins()[0][at]);
      return entries?.()[at] ?? [untouched()[1][at], untouched()[2][at]];
    },
  };
  const [indexes, payloads, vars, errors] = unpack<Current>(currentBytes);
  const records = indexes.map((index, at) => new LiveRecord(carrier, at, index, payloads[at], vars[at], errors[at]));
  return records.filter(({ index }) => index >= firstIndex);
}

function stateAsRead({ decoder }: RecordHome, raw: unknown): RecordState {
  return [decoder.reread([raw]).payloads[0], undefined];
}
