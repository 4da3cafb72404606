import { createReadStream } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { type Door, quote, type Records, readOptions, UserError } from '@rowmill/core';
import type { Submission } from '@rowmill/engine';
import { type ReadingOptions, readingChecks } from '@rowmill/formats';

/** A file's path, its bytes, a stream of its bytes, or the records themselves. */
export type Input = string | URL | Uint8Array | Records;

export interface InputOptions {
  /** A name for bytes or a stream. Its extension gives the format, unless the job has a source. */
  name?: string;
  contentType?: string;
  /** For text that is not UTF-8, for example `'windows-1252'`. */
  encoding?: string;
  /** How a CSV file or workbook is written, such as `{ delimiter: ';' }`. These come before the job's options. */
  reading?: ReadingOptions;
}

export async function toSubmission(
  input: Input | undefined,
  options: InputOptions,
  door?: Door,
): Promise<Submission | undefined> {
  if (input === undefined) return undefined;
  const { name, contentType, encoding, reading } = options;
  readOptions('reading', reading, readingChecks());
  const file = (bytes: Records<Uint8Array>, path?: unknown): Submission => ({
    bytes: chunksOf(bytes),
    name: name ?? (typeof path === 'string' ? basename(path) : undefined),
    contentType,
    encoding,
    door,
    reading,
  });

  if (typeof input === 'string' || input instanceof URL) {
    const path = typeof input === 'string' ? input : fileURLToPath(input);
    await checkReadable(path);
    return file({ [Symbol.asyncIterator]: () => readFile(path) }, path);
  }
  if (input instanceof Uint8Array) return file([input]);
  if (input instanceof Readable && !input.readableObjectMode) return file(input, 'path' in input && input.path);
  if (typeof input !== 'object' || input === null || !(Symbol.iterator in input || Symbol.asyncIterator in input)) {
    throw new UserError('invalid', `The input must be a path, bytes, a stream or a list, but is ${quote(input)}.`);
  }
  if (Symbol.iterator in input) return { records: input };

  // Only its first item tells a stream of bytes from a stream of records.
  const rest = input[Symbol.asyncIterator]();
  const first = await rest.next();
  if (first.done) return { records: [] };
  const items = (async function* () {
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => rest };
  })();
  return first.value instanceof Uint8Array ? file(items) : { records: items };
}

export function readFile(path: string): AsyncIterableIterator<Uint8Array> {
  return createReadStream(path, { highWaterMark: 1 << 20 })[Symbol.asyncIterator]();
}

/** Throws a message that names the file, unless it can be read. */
export async function checkReadable(path: string): Promise<void> {
  try {
    await access(path, constants.R_OK);
  } catch (error) {
    const denied = (error as NodeJS.ErrnoException).code === 'EACCES';
    const message = denied ? `There is no permission to read "${path}".` : `There is no file "${path.slice(0, 300)}".`;
    throw new UserError('not-found', message);
  }
  if ((await stat(path)).isDirectory()) throw new UserError('invalid', `"${path}" is a folder. Name a file.`);
}

/** A stream that was given an encoding yields text. */
async function* chunksOf(chunks: Records<Uint8Array | string>): AsyncIterable<Uint8Array> {
  for await (const chunk of chunks) yield typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
}
