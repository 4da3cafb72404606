import { job, sql } from 'rowmill';
import { describe, expect, test } from 'vitest';
import { resumeRun, retryRun, setWatermark } from '../../packages/engine/src/index.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase } from '../support/servers.ts';
import { startSync } from './sync.ts';

const STAMP = '2020-01-01 12:00:00.123456';

describe.each(['embedded', 'postgres'])('on %s', (backend) => {
  test('rows that tie with the watermark or are committed late arrive once', async () => {
    const mill = await startSync(backend);
    expect([await mill.read(), await mill.watermark()]).toEqual([[], undefined]);
    await mill.add([1, STAMP], [2, STAMP], [3, STAMP], [9, '2019-01-01']);
    expect(await mill.read()).toEqual([9, 1, 2, 3]);
    await mill.add([4, STAMP], [5, '2020-01-01 11:59:30']);
    expect(await mill.read()).toEqual([5, 4]);
    expect([await mill.read(), await mill.watermark()]).toEqual([[], `${STAMP}+00`]);

    await mill.exec(`update t set changed = changed + interval '1 microsecond' where id = 2`);
    expect(await mill.read()).toEqual([2]);
    await mill.exec('delete from t where id < 9');
    expect([await mill.read(), await mill.watermark()]).toEqual([[], '2020-01-01 12:00:00.123457+00']);
  });

  test('a run that stops leaves the watermark, and a later one is not undone by resuming it', async () => {
    const mill = await startSync(backend, { limit: 0 });
    await mill.exec(`insert into t select n, date '2020-01-01' + n from generate_series(1, 30) n`);
    mill.failing.add(12);
    const stopped = await mill.run('sync');
    expect([stopped.status, await mill.watermark()]).toEqual(['stopped', undefined]);

    mill.failing.clear();
    expect(await mill.read()).toHaveLength(30);
    await mill.add([31, '2021-01-01']);
    await mill.read();
    await resumeRun(mill.engine, stopped.batchJobInstanceId, { maxFailedRecords: 1, force: true });
    await mill.wait(stopped.batchJobInstanceId);
    expect([await mill.watermark(), await mill.read()]).toEqual(['2021-01-01 00:00:00+00', []]);
  });

  test('failed keys are read again until they succeed, and no others', async () => {
    const mill = await startSync(backend, { key: ['shop', 'id'] });
    await mill.add([1, '2019-01-01'], [2, '2019-01-01'], [3, STAMP], [4, STAMP], [5, '2019-01-01']);
    await mill.exec(`update t set shop = 'b "x", y' where id = 5`);
    for (const id of [1, 3, 5]) mill.failing.add(id);
    expect(await mill.read()).toEqual([2, 4]);
    await mill.exec(`insert into t values (5, '2019-01-01', 'a')`);
    mill.failing.delete(5);
    expect(await mill.read()).toEqual([5]);
    mill.failing.clear();
    expect(await mill.read()).toEqual([1, 3]);
    expect(await mill.read()).toEqual([]);
  });
});

test('a row that a retry has put right is not read again', async () => {
  const mill = await startSync('postgres');
  await mill.add([1, STAMP], [2, STAMP]);
  mill.failing.add(1);
  const { batchJobInstanceId } = await mill.run('sync');
  mill.failing.clear();
  const retry = await retryRun(mill.engine, batchJobInstanceId);
  expect((await mill.wait(retry.id)).successfulRecords).toBe(1);
  expect(await mill.read()).toEqual([]);
});

test('a row stamped in the future, or not at all, arrives once and hides no other', async () => {
  const mill = await startSync('postgres');
  await mill.add([1, '2999-01-01'], [2, null], [3, 'infinity']);
  expect(await mill.read()).toEqual([1, 3, 2]);
  await mill.add([4, new Date()], [5, null]);
  expect(await mill.read()).toEqual([4, 5]);
  expect(await mill.read()).toEqual([]);
});

test('a numeric watermark of NaN or infinity hides no other row', async () => {
  const mill = await startSync('postgres', { type: 'numeric' });
  await mill.add([1, 'NaN'], [2, 'Infinity'], [3, 5]);
  expect(await mill.read()).toEqual([3, 2, 1]);
  await mill.add([4, 6]);
  expect([await mill.read(), await mill.watermark()]).toEqual([[4], '6']);
});

test.each([
  ['smallint', 7, 6],
  ['bigint', '9007199254740993', '9007199254740992'],
  ['numeric', '1.50', '1.49'],
  ['date', '2020-01-02', '2020-01-01'],
  ['timestamp', STAMP, '2020-01-01 12:00:00.123455'],
])('a watermark can be a %s', async (type, value, justBefore) => {
  const mill = await startSync('postgres', { type, query: 'select * from t where shop = $1; ', values: ['a'] });
  await mill.add([1, value]);
  await mill.read();
  await mill.add([2, value], [3, justBefore]);
  expect([await mill.read(), await mill.watermark()]).toEqual([[3, 2], String(value)]);
});

test('only rows within the overlap are remembered, however many share a stamp', async () => {
  const mill = await startSync('postgres', { overlap: '1h' });
  await mill.exec(`insert into t select n, date '2020-01-01' + n % 2 from generate_series(1, 24000) n`);
  const remembered = async () => (await mill.sql('select count(*) from rowmill.watermark_rows'))[0].count;
  expect([(await mill.read()).length, await remembered()]).toEqual([24_000, '12000']);
  await mill.add([0, '2020-01-01 23:01'], [-1, '2020-02-01']);
  expect([await mill.read(), await remembered()]).toEqual([[0, -1], '1']);
});

test('a watermark that is set by hand is where the next run starts', async () => {
  const mill = await startSync('postgres');
  const set = (value) => setWatermark(mill.engine, 'sync', value);
  await mill.add([1, '2020-01-01 23:59:59'], [2, '2020-01-02']);
  await mill.read();
  await set('2020-01-02');
  expect([await mill.watermark(), await mill.read(), await mill.read()]).toEqual(['2020-01-02', [2], []]);
  await set('none');
  expect(await mill.read()).toEqual([1, 2]);
  await expect(set('1/2/2020')).rejects.toThrow('an ISO date');
  await set('2020');
  expect((await mill.run('sync')).loadingPhaseException.message).toMatch('rowmill watermark sync');
});

test('a watermark or key that cannot work fails the load and says why', async () => {
  const mill = await startSync('postgres', { type: 'text' });
  const reason = async () => (await mill.run('sync')).loadingPhaseException.message;
  expect(await reason()).toMatch('must be a timestamp, date, integer or numeric column, but is text');
  await mill.exec('alter table t alter changed type int using 0; insert into t values (null, 1)');
  expect(await reason()).toMatch('null in its key "id"');
  expect(() => sql('select 1', { watermark: 'changed' })).toThrow('a watermark needs a key');
  expect(() => sql('select 1', { watermrk: 'x' })).toThrow('The nearest is "watermark"');
});

test('a query whose url is undefined fails the load, and does not read the default database', async () => {
  const unset = job('unset')
    .from(sql('select 1', { url: undefined }))
    .step('note', (s) => s.tap(() => {}));
  const report = await (await startRowmill('embedded', [unset])).run('unset');
  expect(report.loadingPhaseException.message).toMatch('sql: url must be text');
});

test('a query reads another Postgres, with values from the run', async () => {
  const payloads = [];
  const source = sql('select $1::bigint as id, 1 as version -- a comment', {
    url: await createDatabase(),
    values: ({ params }) => [params.id],
    watermark: 'version',
    key: 'id',
  });
  const remote = job('remote')
    .from(source)
    .step('note', (s) => s.tap(({ payload }) => payloads.push(payload)));
  const mill = await startRowmill('embedded', [remote]);
  for (const _ of [1, 2]) await mill.run('remote', undefined, { params: { id: '9007199254740993' } });
  expect(payloads).toEqual([{ id: '9007199254740993', version: 1 }]);
});
