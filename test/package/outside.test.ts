// The connectors of docs/connectors.md, as a package that sees only the built Rowmill.
import { once } from 'node:events';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { declarations } from '../../scripts/build/declarations.js';
import { DIST, ROOT, write } from '../../scripts/build/files.js';
import { codeIn } from '../docs/pages.ts';
import { createFolder, spawnNode } from '../support/command.ts';
import { startRowmill } from '../support/rowmill.ts';
import { PATIENTLY } from '../support/waiting.ts';

const samples = codeIn('docs/connectors.md', 'ts').flatMap((code) => {
  const [, name] = /^\/\/ (\S+\.ts)\n/.exec(code) ?? [];
  return name ? [[`pantry/${name}`, code]] : [];
});

const PROJECT = {
  ...Object.fromEntries(samples),
  'package.json': '{ "type": "module" }',
  'node_modules/pantry/package.json': '{ "type": "module", "exports": "./index.js" }',
  'pantry/index.ts': `
    export * from './stock-list.js';
    export * from './on-export.js';
    export * from './add-to-stock.js';`,
  'pantry/types.ts': `
    import { job } from 'rowmill';
    import { addToStock, stockList } from './index.js';
    job('fits').from(stockList()).step('add', (s) => s.aggregate(addToStock()));
    // @ts-expect-error
    job('typo').from(stockList()).step('look', (s) => s.map(({ payload }) => payload.quantiy));`,
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      module: 'nodenext',
      strict: true,
      skipLibCheck: true,
      types: ['node'],
      rootDir: 'pantry',
      outDir: 'node_modules/pantry',
    },
    include: ['pantry'],
  }),
  'small.stock': 'TEA*1\nOATS\n',
  'job.js': `
    import { addToStock, onExport, stockList } from 'pantry';
    import { job } from 'rowmill';
    export default job('stock', { maxFailedRecords: -1, blockSize: 50, maxConcurrency: 1 })
      .on(onExport(process.env.PARTNER))
      .from(stockList())
      .step('add', (s) => s
        .tap(({ index }) => process.env.CRASH && index === 125 && process.kill(process.pid, 'SIGKILL'))
        .aggregate(addToStock()));`,
};

/** Quantities 1 to 200 of tea, with a line that has none after the first ten. */
const EXPORT = Array.from({ length: 200 }, (_, at) => `TEA*${at + 1}\n${at === 9 ? 'OATS\n' : ''}`).join('');

function install() {
  write(declarations());
  const cwd = createFolder(PROJECT);
  const rowmill = join(cwd, 'node_modules/rowmill');
  mkdirSync(rowmill);
  cpSync(DIST, join(rowmill, 'dist'), { recursive: true, filter: (path) => !/\.\d+$/.test(path) });
  cpSync(join(ROOT, 'package.json'), join(rowmill, 'package.json'));
  symlinkSync(join(ROOT, 'node_modules'), join(rowmill, 'node_modules'));
  symlinkSync(join(ROOT, 'node_modules/@types'), join(cwd, 'node_modules/@types'));
  return { cwd, cli: join(rowmill, 'dist/cli.js') };
}

async function startPartner() {
  const server = createServer(({ url }, response) =>
    url === '/?after=' ? response.setHeader('export-name', 'monday.stock').end(EXPORT) : response.end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

test('a package adds a format, a sink and a trigger, which survive kill -9', { timeout: 180_000 }, async () => {
  const { cwd, cli } = install();
  const compiled = await spawnNode([join(ROOT, 'node_modules/typescript/bin/tsc')], { cwd }).ended;
  expect(compiled).toMatchObject({ status: 0, stdout: '' });

  const checked = await spawnNode([cli, 'run', 'job.js', 'small.stock', '--check', '--json'], { cwd }).ended;
  expect(JSON.parse(checked.stdout)).toMatchObject({
    firstPayload: { sku: 'TEA', quantity: 1 },
    unreadable: [{ line: 2, type: 'NO_QUANTITY' }],
  });

  // This process never has the package's code.
  const bare = await startRowmill('postgres', [], { roles: ['api'], port: 0 });
  await bare.exec('create table stock (sku text primary key, quantity int)');
  const env = { ...bare.env, PARTNER: await startPartner() };
  const serve = (more) =>
    spawnNode([cli, 'serve', 'job.js', '--roles', 'dispatcher,worker,aggregator,tracker'], {
      cwd,
      env: { ...env, ...more },
    });

  expect(await serve({ CRASH: '1' }).ended).toMatchObject({ status: null });
  // The first two blocks, of 99 deliveries, have committed.
  expect(await bare.sql('select * from stock')).toEqual([{ sku: 'TEA', quantity: 4950 }]);
  // As if the crash had also come between the trigger's submit and its note.
  await bare.exec('delete from rowmill.watched_files');

  const second = serve();
  onTestFinished(() => second.stop());
  const [{ id }] = await bare.sql('select id from rowmill.runs');
  expect(await bare.wait(id)).toMatchObject({ successfulRecords: 200, failedRecords: 1 });
  await vi.waitFor(async () => expect(await bare.sql('select from rowmill.watched_files')).toHaveLength(1), PATIENTLY);
  expect(await bare.sql('select id from rowmill.runs')).toEqual([{ id }]);
  expect(await bare.sql('select * from stock')).toEqual([{ sku: 'TEA', quantity: 20_100 }]);

  const get = async (path) => (await fetch(`${bare.url}/api/runs/${id}/${path}`)).text();
  expect(await get('failures')).toContain('"input":"OATS"');
  expect(await get('failures.csv')).toContain('\r\nOATS,11,source,NO_QUANTITY: The line has no quantity.,');
});
