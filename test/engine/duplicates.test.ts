import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { cancelRun, listRuns } from '@rowmill/engine';
import { connect, insertInto, job, onFile, RecordError, replaceTable, upsertInto } from 'rowmill';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { numbers, serve } from '../api/serve.ts';
import { createFolder } from '../support/processes.ts';
import { startRowmill } from '../support/rowmill.ts';
import { column, createGate, idOf, PATIENTLY } from './support.ts';

const inserting = (options = {}) => job('j', options).step('save', (s) => s.aggregate(insertInto('t')));
const numbersIn = (mill) => column(mill, 'select n from t order by n');

async function startWithTable(backend, jobs, options?) {
  const mill = await startRowmill(backend, jobs, options);
  await mill.exec('create table t (n int check (n > 0)); create table keyed (n int primary key)');
  return mill;
}

test.each(['embedded', 'postgres'])(
  'on %s, the same content is refused under any name, gzipped too, until forced',
  async (backend) => {
    const mill = await startWithTable(backend, [inserting()]);
    const first = idOf(await mill.run('j', numbers(2), { name: 'monday.csv' }));

    const refusal = `Run ${first} (monday.csv) has processed this same input`;
    await expect(mill.submit('j', numbers(2), { name: 'copy.csv' })).rejects.toThrow(refusal);
    await expect(mill.submit('j', gzipSync(numbers(2)), { name: 'copy.csv.gz' })).rejects.toThrow(refusal);
    expect(await column(mill, 'select distinct run_id from rowmill.inputs')).toEqual([first]);

    expect(await mill.run('j', numbers(2), { force: true })).toMatchObject({ status: 'completed' });
    expect(await numbersIn(mill)).toEqual([1, 1, 2, 2]);
  },
);

test('of several uploads of one file at once, one runs and the others get 409 with its id', async () => {
  const api = await serve('redis', [inserting()]);
  onTestFinished(api.stop);
  await api.exec('create table t (n int)');

  const answers = await Promise.all([1, 2, 3, 4].map(() => api.submit('j', numbers(3))));
  const [accepted, ...refused] = answers.sort((a, b) => a.status - b.status);
  expect(answers.map(({ status }) => status)).toEqual([202, 409, 409, 409]);
  for (const { body } of refused) expect(body.risks).toEqual([expect.stringContaining(accepted.body.id)]);
  await api.wait(accepted.body.id);
  expect(await numbersIn(api)).toEqual([1, 2, 3]);

  expect(await api.submit('j', numbers(3), '?force=true&wait=true')).toMatchObject({ body: { status: 'completed' } });
});

test("an application's records are refused a second time, but an idempotency key comes first", async () => {
  const mill = await startWithTable('postgres', [inserting()]);
  const client = await connect({ databaseUrl: mill.env.DATABASE_URL });
  onTestFinished(client.close);
  const first = await client.submit('j', [{ n: 1 }], { idempotencyKey: 'k' });

  expect((await client.submit('j', [{ n: 1 }], { idempotencyKey: 'k' })).id).toBe(first.id);
  await expect(client.submit('j', [{ n: 1 }])).rejects.toThrow('{ force: true }');
  await (await client.submit('j', [{ n: 1 }], { force: true })).wait();
  expect(await numbersIn(mill)).toEqual([1, 1]);
});

test('a watched copy ends skipped, tells On Complete, and can be forced later', async () => {
  const root = createFolder({ 'in/.keep': '' });
  const endings = [];
  const watching = inserting()
    .on(onFile(join(root, 'in/*.csv'), { moveTo: join(root, 'done'), pollInterval: 50 }))
    .onComplete(({ status, reason }) => endings.push([status, reason]));
  const mill = await startWithTable('postgres', [watching]);
  for (const name of ['a.csv', 'b.csv']) writeFileSync(join(root, 'in', name), numbers(2));

  await expect.poll(() => readdirSync(join(root, 'in')), PATIENTLY).toEqual(['.keep']);
  const [skipped, first] = await listRuns(mill.engine, { limit: 2 });
  expect(skipped).toMatchObject({ status: 'skipped', needsConsent: true, loadedRecords: 0 });
  expect(endings).toEqual([
    ['completed', null],
    ['skipped', expect.stringContaining(`Run ${idOf(first)} (a.csv) has processed this same input`)],
  ]);

  expect(await mill.resume(idOf(skipped))).toMatchObject({ status: 'skipped' });
  expect(await numbersIn(mill)).toEqual([1, 2]);
  // Starting a tracker purges the inputs that are of no more use.
  await startRowmill('postgres', [], { env: mill.env, roles: ['tracker'] });
  await expect
    .poll(() => column(mill, 'select distinct run_id from rowmill.inputs'), PATIENTLY)
    .toEqual([idOf(skipped)]);
  expect(await mill.resume(idOf(skipped), { force: true })).toMatchObject({ status: 'completed', reason: null });
  expect(await numbersIn(mill)).toEqual([1, 1, 2, 2]);
});

test('parameters make another input, unless they differ only in order, in type or by a default', async () => {
  const params = z.object({ shop: z.coerce.number(), region: z.string().default('EU') });
  const mill = await startWithTable('postgres', [inserting({ params })]);
  const run = (given) => mill.run('j', numbers(1), { params: given });

  expect(await run({ shop: 1, region: 'EU' })).toMatchObject({ status: 'completed' });
  expect(await run({ shop: 2, region: 'EU' })).toMatchObject({ status: 'completed' });
  await expect(run({ region: 'EU', shop: '1' })).rejects.toThrow('this same input');
  expect(await run({ shop: 1 })).toMatchObject({ status: 'skipped' });
  expect(await numbersIn(mill)).toEqual([1, 1]);
});

test('an input is no duplicate if it is empty, if its run wrote nothing, or if a handler submits it', async () => {
  const parent = job('parent').step('s', (s) => s.tap((_, { submit }) => submit('j', [{ n: 7 }])));
  const mill = await startWithTable('postgres', [inserting(), parent]);
  const twice = async (input) => [(await mill.run('j', input)).status, (await mill.run('j', input)).status];

  expect(await twice(undefined)).toEqual(['completed', 'completed']);
  expect(await twice('n\n')).toEqual(['completed', 'completed']);
  expect(await twice('n\n"open')).toEqual(['failed', 'failed']);
  expect(await twice('n\n-1\n')).toEqual(['stopped', 'stopped']);
  await mill.run('parent', [1, 2]);
  await expect.poll(() => numbersIn(mill), PATIENTLY).toEqual([7, 7]);
});

const lookUp = (_, { db }) => db.query('select 1');
const audit = (_, { db }) => db.query('insert into t values (1)');

test.each([
  ['only upserts', {}, (s) => s.tap(lookUp).aggregate(upsertInto('keyed', { key: 'n' })), true],
  ['only replaces', {}, (s) => s.aggregate(replaceTable('keyed')), true],
  ['says so', { duplicates: 'run' }, (s) => s.aggregate(insertInto('t')), true],
  ['also writes in a handler', {}, (s) => s.tap(audit).aggregate(upsertInto('keyed', { key: 'n' })), false],
  ['has an aggregator of its own', {}, (s) => s.aggregate(() => {}), false],
  ['has only handlers', {}, (s) => s.tap(async () => {}), false],
  ['refuses', { duplicates: 'refuse' }, (s) => s.aggregate(replaceTable('keyed')), false],
])('whether a job that %s runs an input again', async (_, options, build, runsAgain) => {
  const mill = await startWithTable('postgres', [job('j', options).step('s', build)]);
  await mill.run('j', numbers(2));
  const again = await mill.run('j', numbers(2)).catch((error) => ({ status: error.kind }));
  expect(again.status).toBe(runsAgain ? 'completed' : 'conflict');
});

test.each([
  [lookUp, 'completed'],
  [audit, 'skipped'],
])('a copy that comes before the first run has shown what it writes is judged at its turn', async (handler, status) => {
  const gate = createGate();
  const upserting = job('j').step('s', (s) =>
    s
      .tap(gate.pass)
      .tap(handler)
      .aggregate(upsertInto('keyed', { key: 'n' })),
  );
  const mill = await startWithTable('postgres', [upserting]);
  await mill.submit('j', numbers(1));
  await gate.reached;
  const copy = await mill.submit('j', numbers(1));
  gate.open();
  expect(await mill.wait(copy)).toMatchObject({ status });
});

test('an input is still known once its run has been purged', async () => {
  const mill = await startWithTable('postgres', [inserting()]);
  const first = idOf(await mill.run('j', numbers(2)));
  await mill.exec(`update rowmill.runs set ended_at = now() - interval '31 days'`);
  await startRowmill('postgres', [], { env: mill.env, roles: ['tracker'] });
  await expect.poll(() => mill.sql('select from rowmill.runs'), PATIENTLY).toEqual([]);

  await expect(mill.submit('j', numbers(2))).rejects.toThrow(`Run ${first} has processed this same input`);
});

test.each([
  [0, 'Resume that run'],
  [-1, 'Send only its failed records'],
])('with a limit of %i, the whole file, corrected and sent again, is skipped', async (maxFailedRecords, remedy) => {
  const refuseNegative = ({ payload }) => {
    if (payload.n < 0) throw new RecordError('NEGATIVE');
  };
  const checking = job('j', { maxFailedRecords }).step('save', (s) => s.tap(refuseNegative).aggregate(insertInto('t')));
  const mill = await startWithTable('postgres', [checking]);
  const first = idOf(await mill.run('j', 'n\n1\n2\n-3\n4\n'));

  const copy = await mill.run('j', '"n"\r\n"1"\r\n"2"\r\n"3"\r\n"4"\r\n', { name: 'corrected.csv' });
  expect(copy).toMatchObject({ status: 'skipped', reason: expect.stringContaining(first) });
  expect(copy.reason).toContain(remedy);
  expect(await mill.run('j', 'n\n5\n6\n7\n8\n')).toMatchObject({ status: 'completed' });

  await mill.resume(idOf(copy), { force: true });
  const goOn = maxFailedRecords === 0 ? mill.resume(first, { maxFailedRecords: -1 }) : mill.retry(first);
  await expect(goOn).rejects.toThrow(`Run ${idOf(copy)} has loaded the input of run ${first} too`);
});

test('a job that empties its table first takes a corrected copy, and a later retry needs consent', async () => {
  const reloading = job('j', { maxFailedRecords: -1 })
    .onStart(async ({ db }) => void (await db.query('truncate t')))
    .step('save', (s) => s.aggregate(insertInto('t')));
  const mill = await startWithTable('postgres', [reloading]);
  const first = idOf(await mill.run('j', 'n\n1\n2\n-3\n4\n'));
  expect(await mill.run('j', 'n\n1\n2\n3\n4\n')).toMatchObject({ status: 'completed' });
  expect(await numbersIn(mill)).toEqual([1, 2, 3, 4]);
  await expect(mill.retry(first)).rejects.toThrow('could write stale data');
});

test('an edited copy of a file whose run was cancelled half way is skipped', async () => {
  const gate = createGate();
  const waiting = job('j', { blockSize: 1, maxConcurrency: 1 }).step('save', (s) =>
    s.tap(({ index }) => index === 3 && gate.pass()).aggregate(insertInto('t')),
  );
  const mill = await startWithTable('postgres', [waiting]);
  const id = await mill.submit('j', numbers(9));
  await expect.poll(() => numbersIn(mill), PATIENTLY).toEqual([1, 2]);
  await cancelRun(mill.engine, id);
  gate.open();
  expect(await mill.run('j', numbers(10))).toMatchObject({ status: 'skipped', reason: expect.stringContaining(id) });
});

test('a row that was added to a rejects file does not come again with its next corrections', async () => {
  const mill = await startWithTable('postgres', [inserting({ maxFailedRecords: -1 })]);
  const rejects = `${await mill.rejects(idOf(await mill.run('j', 'n\n-1\n-2\n')))}9,,,,\r\n`;
  await mill.run('j', rejects.replace('-1', '1'));
  expect(await mill.run('j', rejects.replace('-2,', '2,'))).toMatchObject({ status: 'skipped' });
  expect(await numbersIn(mill)).toEqual([1, 9]);
});
