import { constants, copyFile, link, mkdir, open } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';

/** Windows and some network drives cannot sync a folder, and a drop folder may not be readable. */
const CANNOT_SYNC = /^(EINVAL|ENOTSUP|EPERM|EISDIR|EACCES)$/;

/** Waits until a file's content, or a folder's list of names, would outlast a power cut. */
export async function syncToDisk(path: string): Promise<void> {
  try {
    const handle = await open(path, process.platform === 'win32' ? 'r+' : 'r');
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    if (!CANNOT_SYNC.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

/** Makes the folder and those above it, if need be, and syncs the new names. */
export async function makeFolder(path: string): Promise<void> {
  const folder = resolve(path);
  const first = await mkdir(folder, { recursive: true });
  for (let made = folder; first !== undefined && made.length >= first.length; made = dirname(made)) {
    await syncToDisk(dirname(made));
  }
}

/** Gives a file a second name. False if that is taken, where `rename` would overwrite. The caller syncs the folder. */
export async function linkOrCopy(path: string, target: string): Promise<boolean> {
  try {
    // A hard link cannot cross file systems, and some network drives have none.
    await link(path, target).catch(() =>
      copyFile(path, target, constants.COPYFILE_EXCL).then(() => syncToDisk(target)),
    );
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}
