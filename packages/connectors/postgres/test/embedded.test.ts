import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../../../scripts/build/files.js';
import { createFolder, spawnNode } from '../../../../test/support/processes.ts';
import { lockDirectory } from '../src/driver/directory-lock.ts';
import { openPglite } from '../src/index.ts';

/** Opens the database, commits one row, leaves a second uncommitted, and blocks its event loop for good. */
const HOLDER = `
  import { openPglite } from './packages/connectors/postgres/src/index.ts';
  const db = await openPglite(process.env.DIRECTORY);
  await db.exec('create table kept as select 1 as n');
  await db.begin('insert into kept values (2)');
  console.log('holding');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`;

// Longer than the path of a socket may be.
const directory = join(createFolder(), 'a folder with a long name'.repeat(6));
let holderCode: string;
const startHolder = () =>
  spawnNode(['--input-type=module'], { cwd: ROOT, input: holderCode, env: { DIRECTORY: directory } });

beforeAll(async () => {
  const { outputFiles } = await build({
    stdin: { contents: HOLDER, resolveDir: ROOT },
    tsconfig: join(ROOT, 'tsconfig.base.json'),
    ...{ bundle: true, packages: 'external', format: 'esm', platform: 'node', write: false },
  });
  holderCode = outputFiles[0].text;
});

test('a database killed while it is created or used opens again, and takes one process at a time', async () => {
  const creating = startHolder();
  await expect.poll(() => existsSync(join(directory, 'pgdata/base')), { timeout: 40_000, interval: 2 }).toBe(true);
  await creating.stop('SIGKILL');

  const holder = startHolder();
  await holder.waitFor(/holding/);
  await expect(openPglite(directory)).rejects.toMatchObject({
    kind: 'conflict',
    message: expect.stringContaining(`is in use by process ${holder.child.pid}`),
  });

  await holder.stop('SIGKILL');
  const db = await openPglite(directory);
  expect((await db.query('select n from kept')).rows).toEqual([{ n: 1 }]);
  await db.begin('insert into kept values (3)');
  await db.close();
});

test('the space of deleted rows is given back, also when every process is short-lived', async () => {
  const first = await openPglite(directory);
  expect((await first.query('select n from kept')).rows).toEqual([{ n: 1 }]);
  await first.exec('create table churn as select generate_series(1, 50000) as n; delete from churn');
  await first.close();

  const second = await openPglite(directory);
  expect((await second.query(`select pg_relation_size('churn') as size`)).rows).toEqual([{ size: 0 }]);
  await second.close();
});

test('of many that lock a directory at once, no two get in', async () => {
  const folder = createFolder();
  const outcomes = await Promise.allSettled(Array.from({ length: 6 }, () => lockDirectory(folder)));
  const winners = outcomes.filter(({ status }) => status === 'fulfilled');
  expect(winners).toHaveLength(1);
  await winners[0].value();
});

test('a directory that cannot be made gets a message that names it', async () => {
  const file = join(createFolder({ taken: '' }), 'taken');
  await expect(openPglite(file)).rejects.toThrow(`Cannot open the embedded database in ${file}: `);
});
