import { createHash } from 'node:crypto';
import { type Connectors, type Door, loadRecords, type Records, SLICE_LIMITS, UserError } from '@rowmill/core';
import { type Connection, type InputPiece, insertInput, type StoredInput, selectInput } from '@rowmill/ledger';

export type Submission = FileSubmission | { records: Records };

export interface FileSubmission {
  bytes: AsyncIterable<Uint8Array>;
  name?: string;
  contentType?: string;
  encoding?: string;
  door?: Door;
  /** Options for the format. `sheet` picks one of several inputs in the file. */
  reading?: { sheet?: string | number };
}

const CHUNK_BYTES = 1024 * 1024;
const CHUNKS_IN_FLIGHT = 2;

/**
 * Stores a run's input. `content` is the digest of what it holds, unless it is empty. With `connectors`, that is
 * the digest of a compressed file's content.
 */
export async function storeInput(
  db: Connection,
  runId: string,
  input: Submission | undefined,
  connectors?: Connectors,
): Promise<{ stored?: StoredInput; content?: string }> {
  if (!input) return {};
  const hash = createHash('sha256');
  let bytes = 0;
  let compressed = false;
  const storing: Promise<void>[] = [];
  try {
    // The next chunk is read while the database stores the last few.
    for await (const chunk of 'records' in input ? recordChunks(input.records) : fileChunks(input.bytes)) {
      if (storing.length === CHUNKS_IN_FLIGHT) await storing.shift();
      storing.push(insertInput(db, runId, bytes, chunk));
      storing.at(-1)?.catch(() => {});
      hash.update(chunk.bytes);
      if (bytes === 0 && connectors) compressed = connectors.isCompressed(chunk.bytes);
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
    content: (compressed && connectors && (await digestUnpacked(db, connectors, runId, bytes))) || content,
  };
}

/** Compressing one file twice may give different bytes. Data that cannot be unpacked gives nothing, and fails its load. */
async function digestUnpacked(
  db: Connection,
  connectors: Connectors,
  runId: string,
  size: number,
): Promise<string | undefined> {
  async function* open(): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      yield await selectInput(db, runId, { start, length: Math.min(CHUNK_BYTES, size - start) });
    }
  }
  const hash = createHash('sha256');
  try {
    for await (const chunk of connectors.decompress({ name: undefined, open })) hash.update(chunk);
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
