import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { configDefaults, defineConfig } from 'vitest/config';

const entry = (name: string) => fileURLToPath(new URL(`./packages/app/src/entries/${name}.ts`, import.meta.url));

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: [
      { find: /^rowmill$/, replacement: entry('rowmill') },
      { find: /^rowmill\/testing$/, replacement: entry('testing') },
      {
        find: /^@rowmill\/connectors\/flags$/,
        replacement: fileURLToPath(new URL('./packages/connectors/src/formats/flags.ts', import.meta.url)),
      },
      {
        find: /^@rowmill\/([a-z]+)$/,
        replacement: fileURLToPath(new URL('./packages/$1/src/index.ts', import.meta.url)),
      },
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
