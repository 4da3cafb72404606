import { expect, test } from 'vitest';
import { runCommand } from '../support/command.ts';
import { createProject, csvOf, upTo } from './project.ts';

test('a dry run shows what would change, stores nothing, and knows a file that has been run', async () => {
  const project = await createProject({ 'in.csv': csvOf([1, 2, -3]) });
  const tried = await project.run('run', 'numbers.ts', 'in.csv', '--dry-run', '--param', 'tag=a');
  expect(tried.status).toBe(1);
  expect(tried.stdout).toContain('The run would stop at its failure limit.');
  expect(tried.stdout).toContain('failed  save, NEGATIVE: -3 is \\u001b[31mnegative');
  expect(tried.stdout).toMatch(/before {2}\{"n":"1"\}\n {2}after {3}\{"n":1,"tag":"a"\}/);
  expect(tried.stdout).toMatch(/^numbers +2 +0 +0$/m);
  expect(tried.stdout).toContain("cannot hold back calls through a job's own clients");
  const traces = `select to_regclass('numbers') as made, (select count(*)::int from rowmill.runs) as runs,
    (select count(*)::int from rowmill.input_hashes) as hashes, (select count(*)::int from rowmill.jobs) as jobs`;
  expect(await project.query(traces)).toEqual([{ made: null, runs: 0, hashes: 0, jobs: 0 }]);

  expect(await project.json('run', 'numbers.ts', 'in.csv', '--param', 'sayAt=2')).toMatchObject({
    successfulRecords: 2,
  });
  const flags = ['--dry-run', '--limit=2', '--param=sayAt=2', '--json'];
  const again = await runCommand(['run', 'numbers.ts', '-', ...flags], { ...project, input: csvOf([1, 2, -3]) });
  expect(again).toMatchObject({ status: 1, stderr: expect.stringContaining('at record 2') });
  expect(JSON.parse(again.stdout)).toMatchObject({ cut: true, duplicate: true, report: { status: 'completed' } });
});

test('an import is tried on the embedded database', async () => {
  const project = await createProject({ 'in.csv': csvOf(upTo(9)) }, { embedded: true });
  await project.run('sql', 'create table numbers (n integer primary key); insert into numbers values (2)');
  const tried = await project.run('import', 'in.csv', '--into=numbers', '--key=n', '--dry-run', '--limit=5', '--json');
  expect(tried).toMatchObject({ status: 0, stderr: '' });
  expect(JSON.parse(tried.stdout)).toMatchObject({
    cut: true,
    duplicate: false,
    tables: [{ database: 'embedded', table: 'numbers', inserted: 4, updated: 1, deleted: 0 }],
  });
  expect(await project.query('select n from numbers')).toEqual([{ n: 2 }]);
});

test('--limit without --dry-run is refused', async () => {
  expect(await runCommand(['run', 'job.ts', '--limit', '5'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--limit needs --dry-run'),
  });
});
