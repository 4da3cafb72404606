import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { filePerRecord, job, onFile, RecordError, toCsv } from 'rowmill';
import { sourceOf } from 'rowmill/connector';
import { testJob } from 'rowmill/testing';
import { expect, test, vi } from 'vitest';
import { cancelRun, listRuns } from '../../packages/engine/src/index.ts';
import { createFolder } from '../support/processes.ts';
import { startRowmill } from '../support/rowmill.ts';
import { PATIENTLY } from '../support/waiting.ts';
import { bars, counter, memoryStore } from './custom.ts';

const reading = (source, handler = () => {}) =>
  job('numbers', { maxFailedRecords: -1 })
    .from(source)
    .step('look', (s) => s.tap(handler));

test('a custom format with a built-in name keeps its own decoder, and its failures need no job code', async () => {
  const refuseTwo = ({ payload }) => payload.a === 2 && Promise.reject(new RecordError('TWO'));
  const first = await startRowmill('postgres', [reading(bars('csv'), refuseTwo)]);
  const { batchJobInstanceId: id } = await first.run('numbers', 'a|b\n1|10\n2|20\n3|3_0\n');
  await first.stop();

  const bare = await startRowmill('postgres', [], { env: first.env });
  expect((await bare.failures(id)).map(({ line, input, errors }) => [line, input, errors[0].type])).toEqual([
    [3, { a: 2, b: 20 }, 'TWO'],
    [4, '3|3_0', 'NOT_A_NUMBER'],
  ]);
  expect(await bare.rejects(id)).toMatch(/^a,b,value,_rowmill_line.*\r\n2,20,,3,look,TWO,.*\r\n,,3\|3_0,4,source,/);
  await bare.stop();

  const seen = [];
  const lenient = bars('csv', (cell) => Number(cell.replace('_', '')));
  const fixed = await startRowmill('postgres', [reading(lenient, ({ payload }) => seen.push(payload))], {
    env: first.env,
  });
  expect(await fixed.retry(id)).toMatchObject({ status: 'completed', successfulRecords: 2 });
  expect(seen).toEqual([
    { a: 2, b: 20 },
    { a: 3, b: 30 },
  ]);
});

test('a run pauses while its job lacks its format, and can still be cancelled', async () => {
  const loader = await startRowmill('postgres', [reading(bars())], { roles: ['dispatcher', 'tracker'] });
  const id = await loader.submit('numbers', 'a\n1\n');
  await vi.waitFor(async () => expect((await loader.view(id)).status).toBe('running'), PATIENTLY);
  await loader.stop();

  const mill = await startRowmill('postgres', [reading(bars('renamed'))], { env: loader.env });
  expect(await mill.wait(id)).toMatchObject({
    status: 'paused',
    reason: expect.stringContaining('"custom:bars", which its job no longer has'),
  });
  await cancelRun(mill.engine, id);
  await vi.waitFor(async () => expect((await mill.view(id)).status).toBe('cancelled'), PATIENTLY);
});

test('a decoder with a bug pauses the run, and fails no record', async () => {
  const buggy = bars('bars', (cell) => (cell === 'bug' ? cell.missing.field : Number(cell)));
  const { report } = await testJob(reading(buggy), { input: Buffer.from(`a\n${'1\n'.repeat(5000)}bug\n`) });
  expect(report).toMatchObject({
    status: 'paused',
    failedRecords: 0,
    reason: expect.stringContaining('The format "bars" failed to decode'),
  });
});

test('a source can wrap a custom format', async () => {
  const inner = sourceOf(bars());
  const withHeader = (input) =>
    async function* () {
      yield Buffer.from('a\n');
      yield* input.open();
    };
  const source = {
    ...inner,
    load: (context) => inner.load({ ...context, input: { open: withHeader(context.input) } }),
  };
  const { records } = await testJob(reading(source), { input: Buffer.from('1\n2\n') });
  expect(records.map(({ payload }) => payload)).toEqual([{ a: 1 }, { a: 2 }]);
});

test.for([
  ["the format's name must be", () => job('a').from(bars('custom:a'))],
  ["the format's decoder must be a function", () => job('a').from({ ...bars(), decoder: undefined })],
  ['must be that of sourceOf(format)', () => job('a').from({ ...sourceOf(bars()), format: bars() })],
  ['must be a trigger', () => job('a').on({ kind: 'trigger' })],
  ['stores.mem.move must be a function', () => job('a', { stores: { mem: { ...memoryStore(), move: 1 } } })],
  ['must be a scheme', () => job('a', { stores: { 'mem://': memoryStore() } })],
])('a malformed connector is refused: %s', ([message, build]) => expect(build).toThrow(message));

test("onFile and the file sinks use a job's own store, and a file moves from one store to another", async () => {
  const mem = memoryStore();
  await mem.write('mem://in/a.csv', 'n\n1\n');
  const done = createFolder({ 'a.csv': 'older' });
  const copy = job('copy', { stores: { mem } })
    .on(onFile('mem://in/*.csv', { moveTo: done, pollInterval: 50 }))
    .step('all', (s) => s.aggregate(toCsv('mem://out/all.csv')))
    .step('each', (s) => s.aggregate(filePerRecord('mem://out', ({ index }) => `${index}.json`)));
  await startRowmill('postgres', [copy]);

  const paths = async () => (await mem.list('mem://**/*')).map(({ path }) => path).sort();
  await vi.waitFor(async () => expect(await paths()).toEqual(['mem://out/1.json', 'mem://out/all.csv']), PATIENTLY);
  expect([await text(mem.open('mem://out/all.csv')), readFileSync(join(done, 'a-2.csv'), 'utf8')]).toEqual([
    'n\n1\n',
    'n\n1\n',
  ]);
});

test('a path with an unknown scheme pauses the run', async () => {
  const { report } = await testJob(
    job('a').step('write', (s) => s.aggregate(toCsv('vault://a.csv'))),
    { input: [{ n: 1 }] },
  );
  expect(report).toMatchObject({
    status: 'paused',
    reason: expect.stringContaining('no store for paths that start with vault://'),
  });
});

test('two replicas of a custom trigger start each run once', async () => {
  const jobs = [job('count').on(counter())];
  const mill = await startRowmill('postgres', jobs, { triggers: false });
  const replicas = await Promise.all(
    [1, 2].map(() => startRowmill('postgres', jobs, { env: mill.env, roles: ['dispatcher'] })),
  );
  await vi.waitFor(
    async () => expect(await mill.sql('select run_id from rowmill.watched_files')).toEqual([{ run_id: '3' }]),
    PATIENTLY,
  );
  await Promise.all(replicas.map(({ stop }) => stop()));
  expect(await listRuns(mill.engine, { limit: 10 })).toHaveLength(3);
});
