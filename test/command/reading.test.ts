import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from './project.ts';

test('import takes a dialect, maps and leaves out columns, and lists the rows that it passed over', async () => {
  const { run, query } = await createProject({
    'in.csv': 'Article::E-Mail::Notes\n"5\\" nail"::a@example.com::x\nArticle::E-Mail::Notes\nbolt::NULL::y\nTotal\n',
    'in.xml': '<r><i Article="nut"><E-Mail>b@example.com</E-Mail><Notes>z</Notes></i></r>',
  });
  await query('create table parts (sku text, e_mail text)');
  const load = (...args) => run('import', ...args, '--into', 'parts', '--leave-out', 'Notes');

  expect(await load('in.csv')).toMatchObject({ status: 1, stdout: expect.stringContaining("--delimiter '::'") });
  const flags = ['--delimiter', '::', '--escape', '\\', '--nulls', 'NULL', '--skip-footer-rows', '1'];
  const { status, stdout } = await load('in.csv', ...flags, '--map', 'Article=sku');
  expect(stdout).toMatch(/Passed over 2 rows:\n.*\n +3 +repeated header +Article::.*\n +5 +skipFooterRows +Total/);
  expect(status).toBe(0);
  expect((await load('in.xml', '--map', '@Article=sku')).status).toBe(0);

  expect(await query('select * from parts order by sku collate "C"')).toEqual([
    { sku: '5" nail', e_mail: 'a@example.com' },
    { sku: 'bolt', e_mail: null },
    { sku: 'nut', e_mail: 'b@example.com' },
  ]);
  expect(await load('in.csv', '--quote', 'xx')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--quote must be one ASCII punctuation mark, or false, but is 'xx'."),
  });
});

test('import reports an unnamed column, and its advice on a date in JSON can be followed', async () => {
  const { run, query, cwd } = await createProject({
    'in.csv': 'id,day,\n1,2030-03-04,checked\n',
    'in.json': '[{"id":2,"day":"25/03/2030"}]',
  });
  await query('create table days (id integer, day date)');
  const load = (...args) => run('import', ...args, '--into', 'days', '--max-failed-records', '-1');
  expect((await load('in.csv')).stdout).toContain(
    'Column 3 has no name, and was not loaded. Line 2 has "checked" in it.',
  );

  const report = JSON.parse((await load('in.json', '--json')).stdout);
  expect(report.errors[0].message).toMatch(
    /save the failed records with "rowmill failures", and import that file with --force\.$/,
  );
  await writeFile(join(cwd, 'rejects.csv'), (await run('failures', report.batchJobInstanceId)).stdout);
  expect((await load('rejects.csv', '--force')).status).toBe(0);
  expect(await query('select id, day::text from days order by id')).toEqual([
    { id: 1, day: '2030-03-04' },
    { id: 2, day: '2030-03-25' },
  ]);
});
