import { cancelRun, pauseRun, resumeRun, retryRun, viewRun } from '@rowmill/engine';
import { job, RecordError } from 'rowmill';
import { expect, test } from 'vitest';
import { startRowmill } from '../support/rowmill.ts';
import { column, createGate, PATIENTLY, upTo } from './support.ts';

const failFor =
  (bad) =>
  ({ payload }) => {
    if (bad.includes(payload)) throw new RecordError('BAD');
  };
const statusOf = async ({ engine }, id) => (await viewRun(engine, id)).status;

test('a run stops at the record that takes it over its limit, and a higher limit finishes it', async () => {
  const [seen, endings] = [[], []];
  const strict = job('j')
    .step('s', (s) => s.tap(({ payload }) => seen.push(payload)).tap(failFor([12, 20])))
    .onComplete(({ status }) => endings.push(status));
  const rowmill = await startRowmill('redis', [strict]);
  const id = await rowmill.submit('j', upTo(30));
  expect(await rowmill.wait(id)).toMatchObject({
    status: 'stopped',
    successfulRecords: 11,
    failedRecords: 1,
    unprocessedRecords: 18,
  });

  await expect(resumeRun(rowmill.engine, id)).rejects.toThrow('higher --max-failed-records');
  await resumeRun(rowmill.engine, id, { maxFailedRecords: 2 });
  expect(await rowmill.wait(id)).toMatchObject({
    status: 'completed_with_failures',
    successfulRecords: 28,
    unprocessedRecords: 0,
  });
  expect(seen).toEqual(upTo(30));
  expect(endings).toEqual(['stopped', 'completed_with_failures']);
});

test.each([
  [[1, 2], 'completed_with_failures'],
  [[1, 2, 20], 'stopped'],
])('with maxFailedPercent 10 and twenty records, failing %j ends %s', async (bad, status) => {
  const rowmill = await startRowmill('postgres', [
    job('j', { maxFailedPercent: 10 }).step('s', (s) => s.tap(failFor(bad))),
  ]);
  expect(await rowmill.run('j', upTo(20))).toMatchObject({ status });
});

test('a paused run commits its work in hand, starts no more and keeps its turn', async () => {
  const gate = createGate();
  const seen = [];
  const held = job('j', { blockSize: 2 }).step('s', (s) => s.tap(gate.pass).tap(({ payload }) => seen.push(payload)));
  const rowmill = await startRowmill('redis', [held, job('other')], { concurrency: 1 });
  const [first, second] = [await rowmill.submit('j', upTo(6)), await rowmill.submit('j', [7])];
  await gate.reached;
  await pauseRun(rowmill.engine, first);
  gate.open();
  expect(await rowmill.run('other', [1])).toMatchObject({ status: 'completed' });
  expect(seen.length).toBeLessThanOrEqual(2);
  expect(await viewRun(rowmill.engine, first)).toMatchObject({ status: 'paused', successfulRecords: seen.length });
  expect(await statusOf(rowmill, second)).toBe('queued');

  await resumeRun(rowmill.engine, first);
  await rowmill.wait(second);
  expect(seen.slice(0, 6).sort()).toEqual(upTo(6));
  expect(seen.slice(6)).toEqual([7]);
});

test('runs of a ROUND_ROBIN job share the workers', async () => {
  const gate = createGate();
  const shared = job('j', { schedulingStrategy: 'ROUND_ROBIN' }).step('s', (s) =>
    s.tap(({ payload }) => payload === 1 && gate.pass()),
  );
  const rowmill = await startRowmill('redis', [shared]);
  const first = await rowmill.submit('j', [1]);
  expect(await rowmill.run('j', [2])).toMatchObject({ status: 'completed' });
  gate.open();
  expect(await rowmill.wait(first)).toMatchObject({ status: 'completed' });
});

test('cancelling a running, a queued or a stopped run runs On Complete and leaves no block', async () => {
  const gate = createGate();
  const endings = [];
  const doomed = job('j', { blockSize: 1 })
    .step('s', (s) => s.tap(failFor([0])).tap(gate.pass))
    .onComplete(({ status }) => endings.push(status));
  const rowmill = await startRowmill('postgres', [doomed], { concurrency: 1 });
  const stopped = (await rowmill.run('j', [0, 1])).batchJobInstanceId;
  const [running, queued] = [await rowmill.submit('j', upTo(5)), await rowmill.submit('j', [1])];
  await gate.reached;
  for (const id of [queued, stopped, running]) await cancelRun(rowmill.engine, id);
  gate.open();

  expect(await rowmill.wait(running)).toMatchObject({
    status: 'cancelled',
    successfulRecords: 1,
    unprocessedRecords: 4,
  });
  for (const id of [queued, stopped]) expect(await rowmill.wait(id)).toMatchObject({ status: 'cancelled' });
  expect(endings).toEqual(['stopped', 'cancelled', 'cancelled', 'cancelled']);
  expect(await rowmill.sql('select from rowmill.blocks union all select from rowmill.tasks')).toEqual([]);
  await expect(resumeRun(rowmill.engine, running)).rejects.toThrow('is cancelled, so it cannot be resumed');
});

function pricing(state) {
  return job('j', { maxFailedRecords: -1 })
    .onStart(() => ({ start: ++state.starts }))
    .step('read', (s) => s.tap(() => state.reads++))
    .step('double', (s) => s.map(({ payload }) => payload * 2))
    .step('store', (s) =>
      s
        .map(({ payload }) => payload + 1)
        .tap(failFor(state.bad))
        .tap(({ payload, vars }) => state.stored.push([payload, vars.start])),
    );
}

test.each([
  [undefined, 3],
  ['source', 4],
])('a retry from %s transforms nothing twice, skips onStart, and happens once', async (from, reads) => {
  const state = { bad: [5], starts: 0, reads: 0, stored: [] };
  const rowmill = await startRowmill('postgres', [pricing(state)]);
  const id = (await rowmill.run('j', upTo(3))).batchJobInstanceId;
  state.bad.length = 0;
  const retry = await retryRun(rowmill.engine, id, { from });
  expect(await rowmill.wait(retry.id)).toMatchObject({ status: 'completed', totalRecords: 1 });
  expect(state).toMatchObject({
    reads,
    stored: [
      [3, 1],
      [7, 1],
      [5, 1],
    ],
  });
  await expect(retryRun(rowmill.engine, id)).rejects.toThrow(`already done, by run ${retry.id}`);
});

test('a retry that would transform twice, or write over a later run, is refused', async () => {
  const rowmill = await startRowmill('postgres', [pricing({ bad: [5], starts: 0, reads: 0, stored: [] })]);
  const id = (await rowmill.run('j', upTo(3))).batchJobInstanceId;
  const twice = await rowmill.wait((await retryRun(rowmill.engine, id, { from: 'double' })).id);
  expect(twice.loadingPhaseException.message).toContain('would transform it twice');

  await rowmill.run('j', [1]);
  await expect(retryRun(rowmill.engine, id)).rejects.toThrow('could write stale data');
  expect(await rowmill.wait((await retryRun(rowmill.engine, id, { force: true })).id)).toMatchObject({
    failedRecords: 1,
  });
});

test('a repeated idempotency key gives the first run, and a run says when no worker has its job', async () => {
  const rowmill = await startRowmill('postgres', [job('j').step('s', (s) => s)], { roles: ['dispatcher'] });
  const ids = await Promise.all(upTo(3).map(() => rowmill.submit('j', [1], { idempotencyKey: 'once' })));
  expect(await column(rowmill, 'select id from rowmill.runs')).toEqual([...new Set(ids)]);
  await expect.poll(() => statusOf(rowmill, ids[0]), PATIENTLY).toBe('running');
  expect((await viewRun(rowmill.engine, ids[0])).reason).toContain('no worker has the job "j"');
  await expect(rowmill.submit('k')).rejects.toThrow('There is no job "k". The nearest is "j".');
});
