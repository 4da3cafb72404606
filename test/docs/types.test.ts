import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as rowmill from 'rowmill';
import { expect, test } from 'vitest';
import { declarations } from '../../scripts/build/declarations.js';
import { ROOT, write } from '../../scripts/build/files.js';
import { createFolder, spawnNode } from '../support/processes.ts';
import { JOBS, SAMPLES } from './pages.ts';

const compilerOptions = {
  ...{ strict: true, noUnusedLocals: true, skipLibCheck: true, noEmit: true, allowImportingTsExtensions: true },
  ...{ module: 'nodenext', target: 'es2023', lib: ['es2023'], types: ['node'] },
};

/** A short sample leaves out its imports from `rowmill`. */
function withImports(code) {
  if (/^import /m.test(code)) return code;
  const used = Object.keys(rowmill).filter((name) => new RegExp(`(?<![.\\w])${name}\\(`).test(code));
  return `import { ${used} } from 'rowmill';\n${code}`;
}

const jobNamed = (wanted) => JOBS.find(({ name }) => name === wanted).code;

test("the manual's samples and the examples compile against the built package", async () => {
  write(declarations());
  const cwd = createFolder({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    ...Object.fromEntries(SAMPLES.map(({ name, code }) => [`${name}.ts`, withImports(code)])),
    // The tests in the pages import these.
    'customers.ts': jobNamed('other-databases/customers'),
    'orders.ts': jobNamed('jobs/orders'),
    'geocode.ts': jobNamed('jobs/geocode'),
    'stock-list.ts': SAMPLES.find(({ code }) => code.startsWith('// stock-list.ts')).code,
    'sales.ts': jobNamed('README/sales'),
  });
  cpSync(join(ROOT, 'examples'), join(cwd, 'examples'), { recursive: true });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/rowmill'));
  for (const name of ['@types', 'vitest', 'zod']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  }

  const tsc = spawnNode([join(ROOT, 'node_modules/typescript/bin/tsc')], { cwd });
  expect(await tsc.ended).toEqual({ status: 0, stdout: '', stderr: '' });
});
