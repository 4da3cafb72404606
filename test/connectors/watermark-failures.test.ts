import { insertInto, job, RecordError, replaceTable, sql } from 'rowmill';
import { describe, expect, test } from 'vitest';
import { cancelRun, resumeRun } from '../../packages/engine/src/index.ts';
import { createRandom } from '../chaos/random.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createGate } from '../support/waiting.ts';
import { startSync } from './sync.ts';

const TRACKED = { watermark: 'changed', key: 'id' };
const addRows = (from, to) =>
  `insert into t (id, changed) select n, date '2020-01-01' + n from generate_series(${from}, ${to}) n`;
const countsOf = ({ status, loadedRecords, failedRecords }) => [status, loadedRecords, failedRecords];

describe.each(['embedded', 'postgres'])('on %s', (backend) => {
  test('rows that have failed before do not count against the percentage, which is of the other rows', async () => {
    const mill = await startSync(backend, { settings: { maxFailedPercent: 5 } });
    await mill.exec(addRows(1, 100));
    for (const id of [1, 2, 3, 4, 100]) mill.failing.add(id);
    expect(countsOf(await mill.run('sync'))).toEqual(['completed_with_failures', 100, 5]);
    await mill.exec(addRows(101, 103));
    expect([await mill.read(), await mill.read()]).toEqual([[101, 102, 103], []]);

    await mill.exec(addRows(104, 123));
    mill.failing.add(110);
    expect(countsOf(await mill.run('sync'))).toEqual(['completed_with_failures', 25, 6]);
    await mill.exec(addRows(124, 142));
    mill.failing.add(130);
    expect(await mill.run('sync')).toMatchObject({
      status: 'stopped',
      reason: '1 record failed, over the limit of 0. That leaves out 6 that had failed in earlier runs.',
    });
  });

  test('under the default limit each bad row stops one run, and every good row is written once', async () => {
    const copy = job('copy', { blockSize: 4 })
      .from(sql('select * from t', TRACKED))
      .step('save', (s) => s.aggregate(insertInto('copied')));
    const mill = await startRowmill(backend, [copy]);
    await mill.exec(`create table t (id int, changed timestamptz); ${addRows(1, 60)};
      create table copied (like t, constraint good check (id not in (6, 61)))`);
    const status = async () => (await mill.run('copy')).status;
    const copied = async () => (await mill.sql('select count(*)::int, count(distinct id)::int as ids from copied'))[0];

    expect([await status(), await status()]).toEqual(['stopped', 'completed_with_failures']);
    await mill.exec(addRows(61, 63));
    expect([await status(), await status()]).toEqual(['stopped', 'completed_with_failures']);
    expect(await copied()).toEqual({ count: 61, ids: 61 });
    await mill.exec('alter table copied drop constraint good');
    expect([await status(), await status(), await copied()]).toEqual([
      'completed',
      'completed',
      { count: 63, ids: 63 },
    ]);
  });
});

test('a row that has failed before and now succeeds gives no other row leave to fail', async () => {
  const mill = await startSync('postgres', { limit: 1 });
  await mill.exec(addRows(1, 2));
  mill.failing.add(1);
  await mill.read();
  await mill.exec(addRows(3, 4));
  mill.failing.clear();
  mill.failing.add(3).add(4);
  expect(countsOf(await mill.run('sync'))).toEqual(['stopped', 3, 2]);
});

test('a filter that drops or fails rows which have failed before leaves the limit exact', async () => {
  let strict = false;
  const filter = ({ payload: { id } }) => {
    if (strict && id === 2) throw new Error('No.');
    return !(strict && id === 1);
  };
  const mill = await startSync('postgres', { limit: 0, filter });
  await mill.exec(addRows(1, 3));
  mill.failing.add(1).add(2).add(3);
  const first = await mill.run('sync');
  await resumeRun(mill.engine, first.batchJobInstanceId, { maxFailedRecords: 3 });
  await mill.wait(first.batchJobInstanceId);

  strict = true;
  await mill.exec(addRows(4, 5));
  mill.failing.add(4);
  const second = await mill.run('sync');
  expect(countsOf(second)).toEqual(['stopped', 4, 3]);
  await resumeRun(mill.engine, second.batchJobInstanceId, { maxFailedRecords: 1 });
  expect(countsOf(await mill.wait(second.batchJobInstanceId))).toEqual(['completed_with_failures', 4, 3]);
  expect(countsOf(await mill.run('sync'))).toEqual(['completed_with_failures', 3, 3]);
});

test('more failed rows than fit on a page are each read again once, under a limit of none', async () => {
  const mill = await startSync('postgres', { limit: 0 });
  await mill.exec(addRows(1, 10_050));
  for (let id = 1; id <= 10_050; id++) mill.failing.add(id);
  const { batchJobInstanceId: id } = await mill.run('sync');
  await resumeRun(mill.engine, id, { maxFailedRecords: -1 });
  await mill.wait(id);
  await mill.exec(addRows(10_051, 10_051));
  expect(countsOf(await mill.run('sync'))).toEqual(['completed_with_failures', 10_051, 10_050]);
});

test('a row that is read again comes with its last failure, and with whether it has changed since', async () => {
  const source = sql('select * from t', TRACKED);
  const carried = [];
  async function* spy(slices) {
    for await (const slice of slices) {
      carried.push(slice.carried);
      yield slice;
    }
  }
  async function load(context) {
    const { layout, slices } = await source.load(context);
    return { layout, slices: spy(slices) };
  }
  const sync = job('sync', { maxFailedRecords: -1 })
    .from({ ...source, load })
    .step('check', (s) => s.tap(({ payload }) => payload.id === 1 || Promise.reject(new RecordError('NO'))));
  const mill = await startRowmill('postgres', [sync]);
  await mill.exec(`create table t (id int, changed timestamptz); ${addRows(1, 4)}`);
  const { batchJobInstanceId: runId } = await mill.run('sync');
  await mill.exec(`update t set changed = '2021-01-01' where id = 3; ${addRows(5, 5)}`);
  await mill.run('sync');

  const failure = (index, changed) => ({ runId, index, changed });
  expect(carried).toEqual([undefined, [failure(2, false), failure(4, false), failure(3, true)], undefined]);
});

test('after a cancelled run, the next one writes only what that one had not', async () => {
  const gate = createGate();
  const copy = job('copy', { blockSize: 5, maxConcurrency: 1 })
    .from(sql('select * from t', TRACKED))
    .step('save', (s) => s.tap(({ payload }) => payload.id === 8 && gate.pass()).aggregate(insertInto('copied')));
  const mill = await startRowmill('postgres', [copy]);
  await mill.exec(`create table t (id int, changed timestamptz); create table copied (like t); ${addRows(1, 30)}`);
  const id = await mill.submit('copy');
  await gate.reached;
  await cancelRun(mill.engine, id);
  gate.open();
  const cancelled = await mill.wait(id);
  expect([cancelled.status, cancelled.successfulRecords >= 5]).toEqual(['cancelled', true]);
  await mill.run('copy');
  expect(await mill.sql('select count(*)::int, count(distinct id)::int as ids from copied')).toEqual([
    { count: 30, ids: 30 },
  ]);
});

test('rows that a stopped run has only staged are read again', async () => {
  const copy = job('copy')
    .from(sql('select * from t', TRACKED))
    .step('save', (s) => s.aggregate(replaceTable('copied')));
  const mill = await startRowmill('postgres', [copy]);
  await mill.exec(`create table t (id int, changed timestamptz); ${addRows(1, 4)};
    create table copied (like t, check (id <> 4))`);
  expect(await mill.run('copy')).toMatchObject({ status: 'stopped', successfulRecords: 3 });
  await mill.run('copy');
  expect(await mill.sql('select id from copied order by id')).toEqual([{ id: 1 }, { id: 2 }, { id: 3 }]);
});

test('whichever rows fail, a run stops only for new failures over its limit, and each row is written once', async () => {
  const random = createRandom(11);
  const copy = job('copy', { maxFailedRecords: 1, blockSize: 3 })
    .from(sql('select * from t', TRACKED))
    .step('save', (s) =>
      s
        .tap(({ payload }) => bad.has(payload.id) && Promise.reject(new RecordError('NO')))
        .aggregate(insertInto('copied')),
    );
  const [bad, failedBefore, endings] = [new Set(), new Set(), new Set()];
  const mill = await startRowmill('postgres', [copy]);
  await mill.exec('create table t (id int, changed timestamptz); create table copied (like t)');

  for (let last = 8; last <= 96; last += 8) {
    for (const id of bad) if (random.between(1, 3) === 1) bad.delete(id);
    for (let id = last - 7; id <= last; id++) if (random.between(1, 5) === 1) bad.add(id);
    await mill.exec(addRows(last - 7, last));
    const { status, batchJobInstanceId } = await mill.run('copy');
    const fresh = (await mill.failures(batchJobInstanceId)).filter(({ input }) => !failedBefore.has(input.id));
    expect(status === 'stopped').toBe(fresh.length > 1);
    for (const { input } of fresh) failedBefore.add(input.id);
    endings.add(status);
  }
  bad.clear();
  await mill.run('copy');
  expect([...endings]).toEqual(expect.arrayContaining(['stopped', 'completed_with_failures']));
  expect(await mill.sql('select count(*)::int, count(distinct id)::int as ids from copied')).toEqual([
    { count: 96, ids: 96 },
  ]);
});
