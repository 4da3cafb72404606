import { expect, test } from 'vitest';
import { createProject, csvOf } from './project.ts';

test('import --atomic writes no row of a file with a bad one, and then takes the corrected file', async () => {
  const project = await createProject({ 'bad.csv': csvOf([1, -2, 3]), 'good.csv': csvOf([1, 2, 3]) });
  await project.query('create table numbers (n integer check (n > 0)); insert into numbers values (9)');
  const load = (file: string) => project.json('import', file, '--into', 'numbers', '--atomic');
  const numbers = async () => (await project.query('select n from numbers order by n')).map(({ n }) => n);

  expect(await load('bad.csv')).toMatchObject({ status: 'rejected', failedRecords: 1 });
  expect(await numbers()).toEqual([9]);
  expect(await load('good.csv')).toMatchObject({ status: 'completed' });
  expect(await numbers()).toEqual([1, 2, 3, 9]);
});
