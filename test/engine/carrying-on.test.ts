// A worker goes on with records, into later steps or past a commit, where storing them would protect nothing.
import { stepQueue } from '@rowmill/engine';
import { insertInto, JobError, job, RecordError, RetryLater } from 'rowmill';
import { expect, test, vi } from 'vitest';
import { startRowmill } from '../support/rowmill.ts';
import { column, createGate, errorsOf, PATIENTLY, upTo } from './support.ts';

const lenient = { maxFailedRecords: -1 };
const insert = ({ payload }, { db }) => db.query('insert into t values ($1)', [payload]);
const double = ({ payload }) => payload * 2;
const waitingSteps = (rowmill) => column(rowmill, 'select distinct step from rowmill.blocks order by 1');

/** Notes the step of every block that is stored. */
async function noteBlocks(rowmill) {
  await rowmill.exec(`
    create table stored (step int, count int);
    create function note() returns trigger language plpgsql as $$ begin insert into stored values (new.step, new.count); return null; end $$;
    create trigger note after insert on rowmill.blocks for each row execute function note()`);
  return () => column(rowmill, 'select step from stored order by 1');
}

test.each(['embedded', 'redis'])(
  'on %s, records are stored only next to a step that waits or writes, or is new',
  async (backend) => {
    const seen = [];
    const mixed = job('j', lenient)
      .step('computes', (s) => s.map(double))
      .step('lists', (s) => s.set('list', () => []))
      .step('waits', (s) => s.map((record) => Promise.resolve(double(record))))
      .step('adds', (s) => s.tap(({ payload, vars }) => vars.list.push(payload)))
      .step('refuses', (s) =>
        s.tap(({ payload }) => {
          if (payload === 8) throw new RecordError('EIGHT');
        }),
      )
      .step('writes', (s) => s.tap(insert))
      .step('sees', { acceptPolicy: 'ALL' }, (s) =>
        s.aggregate((records) => seen.push(...records.map(({ input, vars }) => [input, vars.list]))),
      );
    const rowmill = await startRowmill(backend, [mixed]);
    await rowmill.exec('create table t (n int)');
    const stored = await noteBlocks(rowmill);
    await rowmill.run('j', [1]);
    expect(await stored()).toEqual([0, 1, 2, 3, 4, 5, 6]);
    await rowmill.exec('truncate stored');

    const report = await rowmill.run('j', [2, 3]);

    expect(await stored()).toEqual([0, 2, 3, 5, 6, 6]);
    expect(seen.sort()).toEqual(upTo(3).map((n) => [n, [4 * n]]));
    expect(await errorsOf(rowmill, report)).toEqual([[1, 'refuses', 'EIGHT']]);
    expect(report.steps).toMatchObject({
      lists: { accepted: 2 },
      adds: { accepted: 2, failed: 0 },
      refuses: { accepted: 2, failed: 1 },
      writes: { accepted: 1, skipped: 1 },
    });
    expect(rowmill.logs.filter(({ error }) => error).map(({ step }) => step)).toEqual(['refuses']);
  },
);

test('of a large input, only the first parts are stored for a step that is new', async () => {
  const rowmill = await startRowmill(
    'postgres',
    [
      job('j')
        .step('a', (s) => s.map(double))
        .step('b', (s) => s.map(double)),
    ],
    { concurrency: 1 },
  );
  const stored = await noteBlocks(rowmill);
  expect(await rowmill.run('j', upTo(60_000))).toMatchObject({
    successfulRecords: 60_000,
    steps: { b: { accepted: 60_000 } },
  });
  // Without the shortcut there would be a part for each 5,000.
  expect(await column(rowmill, 'select sum(count)::int < 30000 from stored where step = 1')).toEqual([true]);
  expect(await stored()).toContain(1);
});

test('a step that makes payloads much bigger commits before it has grown its whole block', async () => {
  const growing = job('j')
    .step('a', (s) => s.map(async () => 'x'.repeat(2000)))
    .step('b', (s) => s.tap(() => {}));
  const rowmill = await startRowmill('postgres', [growing], { steps: ['a'] });
  await rowmill.submit('j', upTo(15_000));
  await vi.waitFor(async () => expect(await waitingSteps(rowmill)).toEqual([1]), PATIENTLY);
  const perCommit = await column(rowmill, 'select sum(count)::int from rowmill.blocks group by xmin::text');
  expect(Math.max(...perCommit)).toBeLessThanOrEqual(5000);
});

test('records that went straight on share no object, and a retry starts from the step that threw', async () => {
  const [shared, seen, firsts] = [{ count: 0 }, [], []];
  const sharing = job('j')
    .step('first', (s) => s.map(({ index }) => firsts.push(index) && { shared }))
    .step('second', { retry: { attempts: 2, delay: 1 } }, (s) =>
      s.tap(({ index, payload }) => {
        if (seen.push([index, ++payload.shared.count]) === 2) throw new Error('once');
      }),
    );
  const rowmill = await startRowmill('postgres', [sharing]);
  for (const count of [1, 2]) await rowmill.run('j', upTo(count));
  expect(seen.slice(1)).toEqual([
    [1, 1],
    [2, 1],
    [1, 1],
  ]);
  expect(firsts).toEqual([1, 1, 2]);
});

test('records do not go on into a step that is paused, or that the worker does not take', async () => {
  const seen = [];
  const jobs = [
    job('j')
      .step('first', (s) => s.map(double))
      .step('second', (s) => s.tap(({ payload }) => seen.push(payload))),
  ];
  await (await startRowmill('redis', jobs)).run('j', [0]);
  seen.length = 0;
  const limited = await startRowmill('redis', jobs, { steps: ['first'], keep: true });
  const first = await limited.submit('j', [1]);
  await vi.waitFor(async () => expect(await waitingSteps(limited)).toEqual([1]), PATIENTLY);
  await limited.stop();
  expect(seen).toEqual([]);

  const rowmill = await startRowmill('redis', jobs, { env: limited.env });
  await rowmill.wait(first);
  const queue = rowmill.engine.queues.bull(stepQueue('j', 'second'));
  await queue.pause();
  const second = await rowmill.submit('j', [2]);
  await vi.waitFor(async () => expect(await waitingSteps(rowmill)).toEqual([1]), PATIENTLY);
  expect(seen).toEqual([2]);
  await queue.resume();
  expect(await rowmill.wait(second)).toMatchObject({ successfulRecords: 1 });
});

test('trouble in a step that records went on into is blamed on that step, and later blocks stay out of it', async () => {
  const calls = [];
  const troubled = job('j', { blockSize: 1 })
    .step('first', (s) => s.map(double))
    .step('second', (s) =>
      s.tap(({ payload }, { params }) => {
        if (payload === 0) return;
        calls.push(payload);
        throw params.outage ? new RetryLater('away', { after: '1h' }) : new JobError('Broken.');
      }),
    );
  const paused = await startRowmill('postgres', [troubled], { concurrency: 1 });
  await paused.run('j', [0]);
  expect(await paused.run('j', [1])).toMatchObject({ status: 'paused', reason: 'Step "second": Broken.' });

  const held = await startRowmill('postgres', [troubled], { concurrency: 1 });
  await held.submit('j', [2, 3, 4], { params: { outage: true } });
  await vi.waitFor(async () => expect(await waitingSteps(held)).toEqual([1]), PATIENTLY);
  expect(calls).toEqual([2, 4]);
});

test('a deferred constraint fails its record in the step that wrote', async () => {
  const jobs = [
    job('j', lenient)
      .step('first', (s) => s.map((record) => ({ n: double(record) })))
      .step('second', (s) => s.aggregate(insertInto('t'))),
  ];
  const rowmill = await startRowmill('postgres', jobs);
  await rowmill.exec('create table t (n int unique deferrable initially deferred); insert into t values (6)');
  expect(await errorsOf(rowmill, await rowmill.run('j', upTo(4)))).toEqual([[3, 'second', '23505']]);
  expect(await column(rowmill, 'select n from t order by n')).toEqual([2, 4, 6, 8]);
});

test('a block that has committed some of its records loses and repeats none when it changes hands', async ({
  onTestFinished,
}) => {
  // On a slow machine the block would be cut into small ones instead.
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() / 100);
  onTestFinished(() => clock.mockRestore());
  const gate = createGate();
  let blocked = false;
  const trimmed = `select from rowmill.blocks b join rowmill.tasks t using (id) where b.first_index > t.first_index`;
  const writing = job('j').step('s', (s) =>
    s.tap(insert).tap(async (_, { db }) => {
      if (blocked || (await db.query(trimmed)).rowCount === 0) return;
      blocked = true;
      await gate.pass();
    }),
  );
  const rowmill = await startRowmill('postgres', [writing]);
  await rowmill.exec('create table t (n int)');
  const id = await rowmill.submit('j', upTo(400));

  await gate.reached;
  await rowmill.exec('update rowmill.tasks set lease = null, ticketed_at = null');
  gate.open();

  expect(await rowmill.wait(id)).toMatchObject({ successfulRecords: 400, steps: { s: { accepted: 400 } } });
  expect(await column(rowmill, 'select n from t order by n')).toEqual(upTo(400));
});
