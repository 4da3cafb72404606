import { createHash } from 'node:crypto';
import { type Connection, type Door, loadRecords, type Records, type SliceLimits, UserError } from '@rowmill/core';
import { isGzip, type ReadingOptions, readBytes } from '@rowmill/formats';
import { type InputPiece, insertInput, type StoredInput, selectInput } from '@rowmill/ledger';

export type Submission = FileSubmission | { records: Records };

export interface FileSubmission {
  bytes: AsyncIterable<Uint8Array>;
  name?: string;
  contentType?: string;
  encoding?: string;
  door?: Door;
  reading?: ReadingOptions;
}

/** How the input is cut, unless a job's `blockSize` is smaller. */
export const SLICE_LIMITS: SliceLimits = { bytes: 256 * 1024, records: 5000 };
const CHUNK_BYTES = 1024 * 1024;
const CHUNKS_IN_FLIGHT = 2;

/** Stores a run's input. `content` is the digest of what it holds, unless it is empty. */
export async function storeInput(
  db: Connection,
  runId: string,
  input: Submission | undefined,
): Promise<{ stored?: StoredInput; content?: string }> {
  if (!input) return {};
  const hash = createHash('sha256');
  let bytes = 0;
  let gzipped = false;
  const storing: Promise<void>[] = [];
  try {
    // The next chunk is read while the database stores the last few.
    for await (const chunk of 'records' in input ? recordChunks(input.records) : fileChunks(input.bytes)) {
      if (storing.length === CHUNKS_IN_FLIGHT) await storing.shift();
      storing.push(insertInput(db, runId, bytes, chunk));
      storing.at(-1)?.catch(() => {});
      hash.update(chunk.bytes);
      gzipped ||= bytes === 0 && isGzip(chunk.bytes);
      bytes += chunk.bytes.length;
    }
  } finally {
    await Promise.allSettled(storing);
  }
  await Promise.all(storing);

  const content = bytes > 0 ? hash.digest('hex') : undefined;
  if ('records' in input) return { stored: { kind: 'records', bytes }, content };
  const { name, contentType, encoding, door, reading } = input;
  if (bytes === 0 && name === undefined && contentType === undefined) return {};
  return {
    stored: {
      kind: 'file',
      bytes,
      name: name?.replace(/\0|\p{Surrogate}/gu, ''),
      contentType,
      encoding,
      door,
      reading,
    },
    content: (gzipped && (await digestUnpacked(db, runId, bytes))) || content,
  };
}

/** One file gzipped twice gives different bytes. Data that cannot be unpacked gives nothing, and fails its load. */
async function digestUnpacked(db: Connection, runId: string, size: number): Promise<string | undefined> {
  async function* open(): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      yield await selectInput(db, runId, { start, length: Math.min(CHUNK_BYTES, size - start) });
    }
  }
  const hash = createHash('sha256');
  try {
    for await (const chunk of readBytes({ name: undefined, open })) hash.update(chunk);
    return hash.digest('hex');
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

async function* recordChunks(records: Records): AsyncGenerator<InputPiece> {
  for await (const { bytes, count } of loadRecords(records, SLICE_LIMITS).slices) yield { bytes, count };
}

async function* fileChunks(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<InputPiece> {
  let parts: Uint8Array[] = [];
  let length = 0;
  for await (const part of bytes) {
    for (let start = 0; start < part.length; ) {
      const piece = part.subarray(start, start + CHUNK_BYTES - length);
      parts.push(piece);
      length += piece.length;
      start += piece.length;
      if (length < CHUNK_BYTES) continue;
      yield { bytes: parts.length === 1 ? piece : Buffer.concat(parts), count: null };
      parts = [];
      length = 0;
    }
  }
  if (length > 0) yield { bytes: Buffer.concat(parts), count: null };
}
