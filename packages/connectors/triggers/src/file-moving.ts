import { basename } from 'node:path';
import type { FileVersion, Store, TriggerContext } from '@rowmill/core';

/** Moves the file to the first free name of `a.csv`, `a-2.csv`, `a-3.csv`, and gives its path. A changed file stays. */
export async function moveFile(
  context: TriggerContext,
  file: FileVersion,
  folder: string,
): Promise<string | undefined> {
  const [from, to] = [context.storeFor(file.path), context.storeFor(folder)];
  const name = basename(file.path);
  for (let number = 1; ; number++) {
    const target = to.resolve(folder, number === 1 ? name : name.replace(/(\.[^.]*)?(\.gz)?$/, `-${number}$&`));
    const outcome = await (from === to ? from.move(file, target) : moveBetween(from, file, to, target));
    if (outcome !== 'taken') return outcome === 'moved' ? target : undefined;
  }
}

async function moveBetween(from: Store, file: FileVersion, to: Store, target: string): ReturnType<Store['move']> {
  if (await to.stat(target)) return 'taken';
  if (!(await to.write(target, from.open(file.path, { version: file.version }), { overwrite: false }))) return 'taken';
  // The copy is of the version that was loaded. A newer original stays for its own run.
  await from.delete(file);
  return 'moved';
}
