import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const DIST = join(ROOT, 'dist');

const foldersIn = (folder) => readdirSync(join(ROOT, 'packages', folder)).map((name) => [name, join(folder, name)]);

/** Each inner package's folder below packages/, by its name. */
export const PACKAGES = new Map(
  [...foldersIn(''), ...foldersIn('connectors')].filter(([, folder]) =>
    existsSync(join(ROOT, 'packages', folder, 'package.json')),
  ),
);

/** @typedef {{ path: string, contents: Uint8Array | string, mode?: number }} Output The path is inside dist/. */

/** The files below a folder, as paths relative to it. */
export function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
}

/**
 * Each file appears whole and in the order given, so the command can run while it is being rebuilt.
 * @param {Output[]} outputs
 */
export function write(outputs) {
  for (const { path, contents, mode } of outputs) {
    const file = join(DIST, path);
    if (existsSync(file) && readFileSync(file).equals(Buffer.from(contents))) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.${process.pid}`, contents, { mode });
    renameSync(`${file}.${process.pid}`, file);
  }
}

/** @param {Output[]} outputs */
export function removeAllBut(outputs) {
  const wanted = new Set(outputs.map(({ path }) => join(path)));
  for (const path of filesIn(DIST)) if (!wanted.has(path)) rmSync(join(DIST, path));
}
