import { randomUUID } from 'node:crypto';
import { open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { makeFolder, syncToDisk } from './durable.ts';

type Content = string | Uint8Array | AsyncIterable<string | Uint8Array>;

interface Options {
  /** Marks the draft for `removeDrafts`. */
  tag?: string;
  /** Puts the draft at the path. By default it replaces what is there. */
  place?: (draft: string, path: string) => Promise<void>;
}

/** Writes a hidden draft beside `path` and places it once it is on disk, so no reader or crash finds half a file. */
export async function writeWhole(path: string, content: Content, options: Options = {}): Promise<void> {
  const { tag = 'draft', place = rename } = options;
  await makeFolder(dirname(path));
  const draft = join(dirname(path), `.rowmill-${tag}-${randomUUID()}.tmp`);
  const file = await open(draft, 'wx');
  try {
    await writeFile(file, content)
      .then(() => file.sync())
      .finally(() => file.close());
    await place(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  await syncToDisk(dirname(path));
}

/** Removes what a process that crashed while writing `path` left behind. */
export async function removeDrafts(path: string, tag: string): Promise<void> {
  const names = await readdir(dirname(path)).catch(() => []);
  for (const name of names) {
    if (name.startsWith(`.rowmill-${tag}-`)) await rm(join(dirname(path), name), { force: true });
  }
}
