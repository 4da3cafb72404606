import { resumeRun, viewRun } from '@rowmill/engine';
import { csv, JobError, job, RecordError, RetryLater } from 'rowmill';
import { expect, test } from 'vitest';
import { startRowmill } from '../support/rowmill.ts';
import { freePort } from '../support/servers.ts';
import { column, PATIENTLY, upTo } from './support.ts';

test('an outage holds up the step for the time asked, and fails no record', async () => {
  const port = await freePort();
  const calls = [];
  const away = job('j').step('s', (s) =>
    s.tap(async ({ payload }) => {
      calls.push([payload, performance.now()]);
      if (calls.length === 2) throw new RetryLater('429', { after: '300ms' });
      if (calls.length === 4) await fetch(`http://127.0.0.1:${port}`);
    }),
  );
  const rowmill = await startRowmill('redis', [away]);
  expect(await rowmill.run('j', upTo(3))).toMatchObject({ status: 'completed', successfulRecords: 3 });
  // After the first outage, records 2 and 3 are in two blocks, of which either may go first.
  expect([
    [1, 2, 2, 3, 3],
    [1, 2, 3, 2, 2],
  ]).toContainEqual(calls.map(([payload]) => payload));
  expect(calls[2][1] - calls[1][1]).toBeGreaterThanOrEqual(299);
});

test('after ten minutes of outage the run pauses with the reason, and resumes', async () => {
  let down = true;
  const away = job('j').step('s', (s) =>
    s.tap(() => {
      if (down) throw new RetryLater('The CRM is down');
    }),
  );
  const rowmill = await startRowmill('postgres', [away]);
  const id = await rowmill.submit('j', [1]);
  await expect
    .poll(async () => (await viewRun(rowmill.engine, id)).reason, PATIENTLY)
    .toContain('waiting out an outage: The CRM is down');
  await rowmill.exec(`update rowmill.tasks set outage_since = now() - interval '10 minutes'`);
  expect(await rowmill.wait(id)).toMatchObject({
    status: 'paused',
    failedRecords: 0,
    reason: expect.stringContaining('The CRM is down'),
  });
  down = false;
  await resumeRun(rowmill.engine, id);
  expect(await rowmill.wait(id)).toMatchObject({ status: 'completed' });
});

test("the job's own trouble pauses the run at once, and it goes on after the fix", async () => {
  let broken = true;
  const needy = job('j').step('s', (s) =>
    s.tap(async ({ payload }, { db }) => {
      await db.query('insert into t values ($1)', [payload]);
      if (broken && payload === 3) throw new JobError('No API key');
    }),
  );
  const rowmill = await startRowmill('redis', [needy]);
  const id = await rowmill.submit('j', upTo(4));
  expect(await rowmill.wait(id)).toMatchObject({ status: 'paused', reason: 'Step "s": relation "t" does not exist' });
  await rowmill.exec('create table t (n int)');
  await resumeRun(rowmill.engine, id);
  expect(await rowmill.wait(id)).toMatchObject({
    reason: 'Step "s": No API key',
    successfulRecords: 2,
    failedRecords: 0,
  });
  broken = false;
  await resumeRun(rowmill.engine, id);
  expect(await rowmill.wait(id)).toMatchObject({ status: 'completed', reason: null });
  expect(await column(rowmill, 'select n from t order by n')).toEqual(upTo(4));
});

test('a load that breaks processes no record, and On Complete hears of it', async () => {
  const [seen, reports] = [[], []];
  const reader = job('j', { blockSize: 1 })
    .from(csv())
    .step('s', (s) => s.tap((record) => seen.push(record)))
    .onComplete((report) => reports.push(report));
  const rowmill = await startRowmill('postgres', [reader]);
  const report = await rowmill.run('j', `a,b\n${'1,2\n'.repeat(1500)}3,"never closed\n`);
  expect(report).toMatchObject({ status: 'failed', failedOnLoadingPhase: true, loadedRecords: 0 });
  expect(report.loadingPhaseException.message).toContain('input.csv, line 1502');
  expect(reports).toMatchObject([{ status: 'failed' }]);
  expect(seen).toEqual([]);
  expect(await rowmill.sql('select from rowmill.blocks')).toEqual([]);
});

test('a load that meets an outage starts again, and onStart does not', async () => {
  let [starts, loads] = [0, 0];
  const feed = job('j', { blockSize: 1 })
    .onStart(() => ({ start: ++starts }))
    .from(function* () {
      yield* upTo(loads++ === 0 ? 600 : 3);
      if (loads === 1) throw new RetryLater('503', { after: 1 });
    });
  const rowmill = await startRowmill('postgres', [feed]);
  expect(await rowmill.run('j')).toMatchObject({ status: 'completed', totalRecords: 3, successfulRecords: 3 });
  expect([starts, loads]).toEqual([1, 2]);
});

test('On Complete reads the failures, and when it throws its writes are undone and the report says so', async () => {
  const read = [];
  const closing = job('j', { maxFailedRecords: -1 })
    .step('s', (s) => s.tap(({ payload }) => Promise.reject(new RecordError('NO', `no ${payload}`))))
    .onComplete(async (_, { db, failures }) => {
      await db.query('insert into t values (1)');
      for await (const { input, errors } of failures()) read.push([input, errors[0].message]);
      throw new Error('late');
    });
  const rowmill = await startRowmill('embedded', [closing]);
  await rowmill.exec('create table t (n int)');
  expect(await rowmill.run('j', ['a', 'b'])).toMatchObject({
    status: 'completed_with_failures',
    failedOnCompletePhase: true,
    onCompletePhaseException: { type: 'Error', message: 'late' },
  });
  expect(read).toEqual([
    ['a', 'no a'],
    ['b', 'no b'],
  ]);
  expect(await rowmill.sql('select from t')).toEqual([]);
});

test.each([
  ['an empty file', 'a.csv', ''],
  ['a header alone', 'a.csv', 'id,name\n'],
  ['an empty array', 'a.json', '[]'],
  ['no input', undefined, undefined],
])('%s gives a report of zero records, and no stream', async (_, name, input) => {
  const events = [];
  const idle = job('j')
    .step('s', (s) => s.stream(() => events.push('stream')))
    .onComplete(() => events.push('complete'));
  const rowmill = await startRowmill('postgres', [idle]);
  expect(await rowmill.run('j', input, { name })).toMatchObject({ status: 'completed', totalRecords: 0 });
  expect(events).toEqual(['complete']);
});
