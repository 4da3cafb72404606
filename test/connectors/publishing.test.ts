import { cancelRun } from '@rowmill/engine';
import { csv, job, RecordError, replaceTable } from 'rowmill';
import { describe, expect, onTestFinished, test } from 'vitest';
import { numbers, serve } from '../api/serve.ts';
import { column, idOf, upTo } from '../engine/support.ts';
import { startRowmill } from '../support/rowmill.ts';

async function start(backend, { oldRows = 3, sink = {}, maxFailedRecords = -1 } = {}) {
  const state = { isBad: (n) => n < 0, endings: [] };
  const check = ({ payload }) => {
    if (state.isBad(Number(payload.n))) throw new RecordError('BAD');
  };
  const reload = job('j', { maxFailedRecords })
    .from(csv())
    .step('reload', (s) => s.tap(check).aggregate(replaceTable('t', sink)))
    .onComplete(({ status }) => state.endings.push(status));
  const mill = await startRowmill(backend, [reload]);
  await mill.exec(`create table t (n int primary key); insert into t select generate_series(1001, ${1000 + oldRows})`);
  return { ...mill, state, rows: () => column(mill, 'select n from t order by n') };
}

describe.each(['embedded', 'postgres'])('on %s', (backend) => {
  test('a table that cannot be replaced pauses the run with its rows, and resume publishes them', async () => {
    const mill = await start(backend);
    await mill.exec('create table uses (n int references t); insert into uses values (1001)');
    const paused = await mill.run('j', numbers(3));
    expect(paused).toMatchObject({
      status: 'paused',
      reason: expect.stringContaining('violates foreign key constraint'),
    });
    expect(await mill.resume(idOf(paused))).toMatchObject({ status: 'paused' });
    expect(await mill.rows()).toEqual([1001, 1002, 1003]);

    await mill.exec('delete from uses');
    expect(await mill.resume(idOf(paused))).toMatchObject({ status: 'completed', successfulRecords: 3 });
    expect(await mill.rows()).toEqual([1, 2, 3]);
    expect(mill.state.endings).toEqual(['completed']);
  });

  test('a rejects file without its own columns waits for a person before it replaces a large table', async () => {
    const mill = await start(backend, { oldRows: 500 });
    const paused = await mill.run('j', 'n\n7\n', { force: true });
    expect(paused).toMatchObject({
      status: 'paused',
      reason: expect.stringContaining('keeps its 500 rows, because the run has only 1'),
    });
    expect(await mill.resume(idOf(paused))).toMatchObject({ status: 'paused' });
    expect(await mill.rows()).toHaveLength(500);

    expect(await mill.resume(idOf(paused), { force: true })).toMatchObject({ status: 'completed' });
    expect(await mill.rows()).toEqual([7]);
  });
});

test.each([
  [100, 50, {}, 'completed'],
  [100, 49, {}, 'paused'],
  [49, 1, {}, 'completed'],
  [100, 1, { allowShrink: true }, 'completed'],
  [100, 0, { allowShrink: true }, 'paused'],
])('replacing %i rows with %i, under %j, is %s', async (oldRows, newRows, sink, status) => {
  const mill = await start('postgres', { oldRows, sink });
  expect(await mill.run('j', numbers(newRows))).toMatchObject({ status });
});

test('a rejects file adds its rows once, and needs consent after a later replacement', async () => {
  const mill = await start('postgres');
  const first = idOf(await mill.run('j', 'n\n1\n-2\n-3\n'));
  const rejects = await mill.rejects(first);
  await mill.run('j', rejects.replace('-2,', '2,'));
  expect(await mill.run('j', rejects.replace('-2,', '22,'))).toMatchObject({ alreadyDoneRecords: 1 });
  expect(await mill.rows()).toEqual([1, 2]);

  await mill.run('j', 'n\n5\n');
  expect(await mill.run('j', rejects.replace('-3,', '3,'))).toMatchObject({
    status: 'skipped',
    reason: expect.stringContaining('could write stale data'),
  });
  expect(await mill.rows()).toEqual([5]);
});

test('when every record has failed the run stops, and its retry is the replacement', async () => {
  const mill = await start('postgres');
  mill.state.isBad = () => true;
  const stopped = await mill.run('j', numbers(3));
  expect(stopped).toMatchObject({
    status: 'stopped',
    reason: expect.stringMatching(/^Every record failed. Table "t" keeps its 3 rows/),
  });

  mill.state.isBad = (n) => n === 3;
  const retry = await mill.retry(idOf(stopped));
  expect(await mill.rows()).toEqual([1, 2]);
  mill.state.isBad = () => false;
  await mill.retry(idOf(stopped));
  expect(await mill.rows()).toEqual([1, 2, 3]);
  expect(await mill.view(idOf(retry))).toMatchObject({ openFailures: 0 });
  await expect(mill.resume(idOf(stopped), { force: true })).rejects.toThrow('have replaced');
});

test('the failed records of a run that replaced nothing are never added to the old rows', async () => {
  const mill = await start('postgres', { maxFailedRecords: 0 });
  const first = idOf(await mill.run('j', 'n\n1\n-2\n'));
  const corrected = (await mill.rejects(first)).replace('-2,', '2,');
  mill.state.isBad = () => false;
  const refusalOf = async (running) => (await running).loadingPhaseException.message;

  await expect(mill.retry(first)).rejects.toThrow('has not replaced its table');
  expect(await refusalOf(mill.run('j', corrected))).toContain('Resume it first');
  await cancelRun(mill.engine, first);
  await mill.wait(first);
  expect(await refusalOf(mill.retry(first, { force: true }))).toContain('Submit the whole input again');
  expect(await mill.rows()).toEqual([1001, 1002, 1003]);
});

test('a failed On Complete shows in the list and the metrics, and resume runs it again, alone', async () => {
  const state = { broken: true };
  const reload = job('j')
    .step('reload', (s) => s.aggregate(replaceTable('t')))
    .onComplete(async ({ status, successfulRecords }, { db }) => {
      await db.insert('endings', [{ status, successfulRecords }]);
      if (state.broken) throw new Error('No mail today.');
    });
  const api = await serve('postgres', [reload]);
  onTestFinished(api.stop);
  await api.exec('create table t (n int); create table endings (status text, successful_records int)');
  const id = idOf((await api.submit('j', numbers(3), '?wait=true')).body);
  const gauge = async () =>
    /^rowmill_on_complete_failures\{job="j"\} (\d+)$/m.exec((await api.get('/metrics')).body)[1];

  expect((await api.get('/api/runs')).body.runs).toMatchObject([{ status: 'completed', failedOnCompletePhase: true }]);
  expect(await gauge()).toBe('1');
  expect(await api.resume(id)).toMatchObject({ onCompletePhaseException: { message: 'No mail today.' } });

  state.broken = false;
  await api.exec('insert into t values (4)');
  expect(await api.resume(id)).toMatchObject({ status: 'completed', failedOnCompletePhase: false });
  expect(await api.sql('select * from endings')).toEqual([{ status: 'completed', successful_records: 3 }]);
  expect(await column(api, 'select n from t order by n')).toEqual(upTo(4));
  expect(await gauge()).toBe('0');
  await expect(api.resume(id)).rejects.toThrow('is completed, so it cannot be resumed');
});
