import { expect, test } from 'vitest';
import { JobError, job, RecordError, RetryLater, toJob } from '../../core/src/index.ts';
import { route, runStep } from '../src/index.ts';
import { fakeHost, liveRecords, throughStep } from './support.ts';

const numbers = (count) => liveRecords(Array.from({ length: count }, (_, at) => ({ n: at + 1 })));
const indexes = (records) => records.map(({ index }) => index);
const step = (options, build) => job('j').step('s', options, build);
const staying = ({ staying }) =>
  staying.filter(({ records }) => records.length > 0).map((rest) => ({ ...rest, records: indexes(rest.records) }));
const failing = (n, error) => (record) => {
  if (record.payload.n === n) throw error;
};

test('runStep gives the records that are ready for the aggregator, and does not call it', async () => {
  const groups = [];
  const built = step({ acceptExpression: ({ index }) => index !== 1 }, (s) =>
    s
      .tap(failing(2, new RecordError('NO')))
      .map(({ payload }) => payload.n * 10)
      .aggregate((group) => groups.push(group)),
  );
  const batch = { records: numbers(4), unreadable: [], step: 0, stage: 'enter', verb: 0, attempt: 0 };
  const { outcome, ready } = await runStep(toJob(built).steps, batch, fakeHost());

  expect(ready.map(({ payload }) => payload)).toEqual([30, 40]);
  expect(indexes(outcome.leaving)).toEqual([1, 2]);
  expect(outcome).toMatchObject({ accepted: 3, skipped: 1, newlyFailed: 1 });
  expect(groups).toEqual([]);
});

test('after a second, the records that have not started are cut into pieces that fit the next', async () => {
  const host = fakeHost();
  const outcome = await throughStep(
    step({}, (s) => s.tap(() => host.advance(100))),
    numbers(30),
    host,
  );
  expect(outcome.leaving).toHaveLength(10);
  expect(staying(outcome)).toMatchObject([{ stage: 'enter', size: 6, records: { length: 20, 0: 11 } }]);
});

test('a block that is far too big is given up after a quarter of a second', async () => {
  const host = fakeHost();
  const outcome = await throughStep(
    step({}, (s) => s.tap(() => host.advance(100))),
    numbers(500),
    host,
  );
  expect(indexes(outcome.leaving)).toEqual([1, 2, 3]);
});

test('a record that passes the timeout fails alone, and its scope is undone', async () => {
  const host = fakeHost();
  const hangs = ({ index }) => index === 2 && new Promise(() => setImmediate(() => host.advance(200)));
  const outcome = await throughStep(
    step({ timeout: 200 }, (s) => s.tap(hangs)),
    numbers(3),
    host,
  );
  expect(outcome.failures.map(({ record, error }) => [record.index, error.type])).toEqual([[2, 'TIMEOUT']]);
  expect(outcome.leaving).toHaveLength(3);
  expect(host.undone).toEqual([2]);
});

test('a record with tries left stays, as it entered, and a RecordError gets none', async () => {
  const built = step({ retry: { attempts: 2, delay: 1000 } }, (s) =>
    s
      .tap(failing(1, new RecordError('NO')))
      .map(({ payload }) => ({ n: -payload.n }))
      .tap(failing(-2, new Error('flaky'))),
  );
  const records = numbers(3);
  const first = await throughStep(built, records);
  expect(staying(first)).toMatchObject([{ records: [2], stage: 'enter', attempt: 1 }]);
  expect(staying(first)[0].delay).toBeGreaterThanOrEqual(1000);
  expect(records[1].payload).toEqual({ n: 2 });

  const second = await throughStep(built, [records[1]], fakeHost(), { attempt: 1 });
  expect(second.failures).toMatchObject([{ error: { message: 'flaky' } }]);
});

test.for([
  ['outage', new RetryLater('away')],
  ['job', new JobError('wrong')],
])('trouble of the kind %s ends the work and fails no record', async ([trouble, error]) => {
  const outcome = await throughStep(
    step({}, (s) => s.tap(failing(2, error))),
    numbers(4),
  );
  expect(outcome).toMatchObject({ interruption: { trouble }, failures: [], leaving: [{ index: 1 }] });
  expect(
    staying(outcome)
      .flatMap(({ records }) => records)
      .sort(),
  ).toEqual([2, 3, 4]);
});

test('no record starts once the run is over its failure limit', async () => {
  const built = step({}, (s) => s.tap(({ index }) => Promise.reject(new RecordError(`E${index}`))));
  const outcome = await throughStep(built, numbers(5), fakeHost({ failuresLeft: 1 }));
  expect([outcome.newlyFailed, staying(outcome)[0].records]).toEqual([2, [3, 4, 5]]);
});

test.for([
  [
    'whole groups are flushed, and a short one is held',
    { size: 2 },
    [
      [1, 2],
      [3, 4],
    ],
    [5],
  ],
  ['without a size, all are one group', {}, [[1, 2, 3, 4, 5]], undefined],
  ['ordered records are all held', { ordered: true }, [], [1, 2, 3, 4, 5]],
])('%s', async ([, options, flushed, held]) => {
  const groups = [];
  const outcome = await throughStep(
    step({}, (s) => s.aggregate((group) => groups.push(indexes(group)), options)),
    numbers(5),
  );
  expect(groups).toEqual(flushed);
  expect(staying(outcome)).toMatchObject(held ? [{ stage: 'held', records: held }] : []);
});

test.for([
  [true, [3]],
  [false, [1, 2, 3, 4]],
])('a sink that throws is halved only if it is transactional (%s)', async ([transactional, failed]) => {
  const write = async (group) => group.forEach(failing(3, new Error('refused')));
  const sink = { kind: 'sink', takes: 'groups', ordered: false, transactional, repeatable: false, write };
  const outcome = await throughStep(
    step({}, (s) => s.aggregate(sink)),
    numbers(4),
    fakeHost(),
    { stage: 'flush' },
  );
  expect(outcome.failures.map(({ record }) => record.index)).toEqual(failed);
});

test('each record is routed to the next step that accepts it', async () => {
  const first = job('j').step('first', (s) => s.tap(failing(2, new RecordError('NO'))));
  const whole = first.step('save', (s) => s).step('tell', { acceptPolicy: 'ONLY_FAILURES' }, (s) => s);
  const { onward, passedOver } = route(toJob(whole).steps, 0, await throughStep(first, numbers(3)));
  expect(onward.map(({ step, parts }) => [step, parts[0].count])).toEqual([
    [1, 2],
    [2, 1],
  ]);
  expect(passedOver[1]).toBe(1);
});
