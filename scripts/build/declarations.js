import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { runTool } from '../run.js';
import { filesIn, PACKAGES } from './files.js';

/**
 * The types of the public entries. Users have no `@rowmill/*` packages, so those imports become relative.
 * @returns {import('./files.js').Output[]}
 */
export function declarations() {
  const folder = mkdtempSync(join(tmpdir(), 'rowmill-types-'));
  try {
    runTool('typescript', 'tsc', ['--project', 'scripts/build/tsconfig.json', '--outDir', folder]);
    return filesIn(folder).map((path) => ({
      path: join('types', path),
      contents: readFileSync(join(folder, path), 'utf8')
        .replace(/(['"])@rowmill\/(\w+)\1/g, (_, _quote, name) => `'${pathTo(name, path)}'`)
        .replace(/((?:from |import\()['"]\.[^'"]*)\.ts(?=['"])/g, '$1.js'),
    }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function pathTo(packageName, from) {
  return relative(dirname(from), join(PACKAGES.get(packageName), 'src/index.js')).replaceAll(sep, '/');
}
