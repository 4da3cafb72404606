import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type SubmittedInput, UserError } from '@rowmill/core';
import type { Entry, ZipFile } from 'yauzl';
import { checkUnpackedSize, readBytes } from '../input/bytes.ts';
import { refuser } from '../problems.ts';
import { parseXml, type XmlReader } from '../xml/parse.ts';

const MAX_PARTS = 20_000;

/** The zip file that a workbook is. */
export interface Archive {
  has(path: string): boolean;
  /** Streams one of its XML parts through `reader`. */
  read<T>(path: string, reader: XmlReader<T>): AsyncGenerator<T[]>;
  damaged(cause: string): Error;
  close(): void;
}

export async function openArchive(input: SubmittedInput): Promise<Archive> {
  const refuse = refuser(input);
  const damaged = (cause: string) => refuse(`the workbook is damaged or cut short (${cause}). Save it again.`);
  const blame = (error: unknown) =>
    error instanceof UserError || 'syscall' in (error as Error) ? error : damaged((error as Error).message);

  const zip = await openCopy(input, blame);
  const entries = new Map<string, Entry>();
  try {
    if (zip.entryCount > MAX_PARTS) throw damaged(`it has over ${MAX_PARTS} parts`);
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
  } catch (error) {
    zip.close();
    throw blame(error);
  }

  return {
    has: (path) => entries.has(path.toLowerCase()),
    async *read(path, reader) {
      const entry = entries.get(path.toLowerCase());
      if (!entry) throw damaged(`it has no part ${path}`);
      // yauzl fails if the stream exceeds the size that the entry states.
      checkUnpackedSize(entry.compressedSize, entry.uncompressedSize, refuse);
      try {
        yield* parseXml(await zip.openReadStreamPromise(entry), reader, (problem) => refuse(`in ${path}, ${problem}`));
      } catch (error) {
        throw blame(error);
      }
    },
    damaged,
    close: () => zip.close(),
  };
}

/** A zip is read from its end, so it goes to a temporary file, whose name is removed as soon as it is open. */
async function openCopy(input: SubmittedInput, blame: (error: unknown) => unknown): Promise<ZipFile> {
  const { default: yauzl } = await import('yauzl');
  const directory = await mkdtemp(join(tmpdir(), 'rowmill-'));
  try {
    const path = join(directory, 'input.xlsx');
    await pipeline(readBytes(input), createWriteStream(path));
    return await yauzl.openPromise(path, { autoClose: false }).catch((error) => Promise.reject(blame(error)));
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
