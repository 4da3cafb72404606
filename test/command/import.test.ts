import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ExcelJS from 'exceljs';
import { expect, test } from 'vitest';
import { createProject, csvOf } from './project.ts';

test('import types a file by its table, resumes with no job file, and takes its rejects back', async () => {
  const { run, query, cwd } = await createProject({
    'schema.sql':
      "\uFEFFcreate table prices (sku text primary key, price numeric, since date);\r\ninsert into prices values ('007', 1);",
    'prices.csv': 'SKU;Price;Since\n007;1.234,50;3/4/2030\n008;free;4/4/2030\n009;2,00;\n',
  });
  const flags = ['--into', 'prices', '--key', 'sku', '--date-order', 'dmy'];
  await run('sql', '-f', 'schema.sql');

  const { stdout } = await run('import', 'prices.csv', ...flags);
  const [, id] = /rowmill failures (\S+) > rejects.csv/.exec(stdout);
  expect((await run('resume', id, '--max-failed-records', '-1')).status).toBe(0);
  writeFileSync(join(cwd, 'rejects.csv'), (await run('failures', id)).stdout.replace('free', '0,50'));
  expect((await run('import', 'rejects.csv', ...flags)).status).toBe(0);

  expect(await query('select sku, price, since::text from prices order by sku')).toEqual([
    { sku: '007', price: '1234.50', since: '2030-04-03' },
    { sku: '008', price: '0.50', since: '2030-04-04' },
    { sku: '009', price: '2.00', since: null },
  ]);
});

test('an import that would add the same rows again is refused, unless it is forced or the table is empty', async () => {
  const { run, json, query } = await createProject({ 'in.csv': csvOf([1, -2]), 'corrected.csv': csvOf([1, 2]) });
  const load = (...args) => run('import', ...args, '--into', 't');
  await query('create table t (n integer check (n > 0))');
  const { batchJobInstanceId: id } = await json('import', 'in.csv', '--into', 't');

  for (const again of await Promise.all([load('in.csv', '--max-failed-records', '5'), load('corrected.csv')])) {
    expect(again).toMatchObject({ status: 1, stderr: expect.stringContaining(`rowmill resume ${id} --max-failed`) });
  }
  await query('delete from t');
  expect((await load('corrected.csv')).status).toBe(0);
  expect(await load('corrected.csv')).toMatchObject({ status: 1, stderr: expect.stringContaining('this same input') });
  expect((await load('corrected.csv', '--force')).status).toBe(0);
  expect(await query('select n from t order by n')).toEqual([{ n: 1 }, { n: 1 }, { n: 2 }, { n: 2 }]);
});

test.each([
  ['no row', [-1]],
  ['a row', [2, -1]],
])('an import that stopped with %s written takes its rejects, and is still known afterwards', async (_, numbers) => {
  const { run, json, query, cwd } = await createProject({ 'in.csv': csvOf(numbers) });
  await query('create table t (n integer check (n > 0))');
  const { batchJobInstanceId: id } = await json('import', 'in.csv', '--into', 't');
  writeFileSync(join(cwd, 'rejects.csv'), (await run('failures', id)).stdout.replace('-1', '1'));
  expect(await json('import', 'rejects.csv', '--into', 't')).toMatchObject({ successfulRecords: 1 });
  await json('resume', id, '--max-failed-records', '-1');

  const again = await run('import', 'in.csv', '--into', 't', '--max-failed-records', '5');
  expect(again).toMatchObject({ status: 1, stderr: expect.stringContaining('this same input') });
});

test('a retry undoes no later import, however that names its key, or if it has none', async () => {
  const files = { 'old.csv': 'a,b,n\n1,1,90\n', 'new.csv': 'a,b,n\n1,1,5\n', 'other.csv': 'a,b,n\n2,2,5\n' };
  const { run, json, query } = await createProject(files);
  await query('create table t (a int, b int, n int constraint low check (n < 50), primary key (a, b))');
  const load = (file, ...flags) => json('import', file, '--into', 't', '--max-failed-records', '1', ...flags);
  const { batchJobInstanceId: id } = await load('old.csv', '--key', 'a,b');
  await load('new.csv', '--key', 'B,A');
  await load('other.csv');
  await query('alter table t drop constraint low');

  expect(await run('retry', id)).toMatchObject({ status: 1, stderr: expect.stringContaining('stale data') });
  expect(await json('retry', id, '--force')).toMatchObject({ supersededRecords: 1 });
});

test('import reads the sheet that is named, and its failures are retried with no job file', async () => {
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet('March').addRows([['n'], [9]]);
  workbook.addWorksheet('April').addRows([['n'], [1], [-2]]);
  const { json, query } = await createProject({ 'in.xlsx': new Uint8Array(await workbook.xlsx.writeBuffer()) });
  await query('create table t (n integer constraint positive check (n > 0))');

  const first = await json('import', 'in.xlsx', '--into', 't', '--sheet', 'april', '--max-failed-records', '1');
  await query('alter table t drop constraint positive');

  expect(await json('retry', first.batchJobInstanceId)).toMatchObject({ status: 'completed', totalRecords: 1 });
  expect(await query('select n from t order by n')).toEqual([{ n: -2 }, { n: 1 }]);
});
