import { lstat, rm, unlink } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { linkOrCopy, makeFolder, syncToDisk } from '@rowmill/files';
import { type ListedFile, versionOf } from './file-listing.ts';

export async function isUnchanged({ path, version }: ListedFile): Promise<boolean> {
  const stats = await lstat(path, { bigint: true }).catch(() => undefined);
  return stats !== undefined && versionOf(path, stats) === version;
}

/** Leaves a file that has changed: what it holds now has not been loaded. */
export async function deleteFile(file: ListedFile): Promise<boolean> {
  if (!(await isUnchanged(file))) return false;
  await unlink(file.path);
  await syncToDisk(dirname(file.path));
  return true;
}

/** Moves the file to the first free name of `a.csv`, `a-2.csv`, `a-3.csv`, and gives it. Leaves one that has changed. */
export async function moveFile(file: ListedFile, folder: string): Promise<string | undefined> {
  await makeFolder(folder);
  const name = basename(file.path);
  for (let number = 1; ; number++) {
    const target = resolve(folder, number === 1 ? name : name.replace(/(\.[^.]*)?(\.gz)?$/, `-${number}$&`));
    if (!(await duplicate(file.path, target))) continue;
    let moved = false;
    try {
      await syncToDisk(folder);
      moved = await deleteFile(file);
    } finally {
      // Only while the original is there: otherwise this may be the last copy.
      if (!moved && (await lstat(file.path).catch(() => undefined))) await rm(target);
    }
    return moved ? target : undefined;
  }
}

/** False if the name is taken. */
async function duplicate(path: string, target: string): Promise<boolean> {
  try {
    await linkOrCopy(path, target);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}
