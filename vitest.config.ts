import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { configDefaults, defineConfig } from 'vitest/config';
import { PACKAGES, ROOT } from './scripts/build/files.js';

const source = (name: string, file: string) => join(ROOT, 'packages', PACKAGES.get(name), 'src', `${file}.ts`);

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: [
      { find: /^rowmill$/, replacement: source('app', 'entries/rowmill') },
      { find: /^rowmill\/(\w+)$/, replacement: source('app', 'entries/$1') },
      { find: '@rowmill/formats/flags', replacement: source('formats', 'flags') },
      ...Array.from(PACKAGES.keys(), (name) => ({ find: `@rowmill/${name}`, replacement: source(name, 'index') })),
    ],
  },
  test: {
    include: ['{packages,test,examples}/**/*.test.ts'],
    // The test of installing takes minutes and needs a registry: `npm run test:install` asks for it.
    exclude: [...configDefaults.exclude, ...(mode === 'install' ? [] : ['test/package/install.test.ts'])],
    globalSetup: ['test/support/global-setup.ts'],
    // Most tests wait on servers and child processes, so a core can take more than one file.
    maxWorkers: availableParallelism() + 1,
    // PGlite's code is not worth optimizing for a test's few statements.
    execArgv: ['--liftoff-only'],
    maxConcurrency: 12,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
}));
