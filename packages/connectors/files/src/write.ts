import { randomUUID } from 'node:crypto';
import { open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { classify, type FileContent, JobError, type WriteOptions } from '@rowmill/core';
import { linkOrCopy, makeFolder, syncToDisk } from './durable.ts';

/** Writes a hidden draft beside `path` and places it once it is on disk, so no reader or crash finds half a file. */
export async function writeWhole(path: string, content: FileContent, options: WriteOptions = {}): Promise<boolean> {
  const { tag, overwrite = true } = options;
  const folder = dirname(path);
  const prefix = `.rowmill-${tag ?? 'draft'}-`;
  try {
    if (tag !== undefined) await removeDrafts(folder, prefix);
    await makeFolder(folder);
    const draft = join(folder, `${prefix}${randomUUID()}.tmp`);
    const file = await open(draft, 'wx');
    const written = await writeFile(file, content)
      .then(() => file.sync())
      .finally(() => file.close())
      .then(() => (overwrite ? rename(draft, path).then(() => true) : linkOrCopy(draft, path)))
      .finally(() => rm(draft, { force: true }));
    await syncToDisk(folder);
    return written;
  } catch (error) {
    // A folder that cannot be written to is no record's fault. A full disk stays an outage.
    if (!(error instanceof Error) || !('syscall' in error) || classify(error) !== 'record') throw error;
    throw new JobError(`Cannot write ${path}: ${error.message}`, { cause: error });
  }
}

async function removeDrafts(folder: string, prefix: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    if (name.startsWith(prefix)) await rm(join(folder, name), { force: true });
  }
}
