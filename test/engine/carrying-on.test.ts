// A worker goes on with records, into later steps or past a commit, where storing them would protect nothing.
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { stepQueue } from '@rowmill/engine';
import { filePerRecord, insertInto, JobError, job, RecordError, RetryLater } from 'rowmill';
import { expect, test, vi } from 'vitest';
import { createFolder } from '../support/processes.ts';
import { startRowmill } from '../support/rowmill.ts';
import { column, createGate, errorsOf, PATIENTLY, upTo } from './support.ts';

const lenient = { maxFailedRecords: -1 };
const pure = { pure: true };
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
  'on %s, records are stored before every step but one that is pure or only a transactional sink',
  async (backend) => {
    const seen = [];
    const mixed = job('j', lenient)
      .step('waits', (s) => s.map((record) => Promise.resolve(double(record))))
      .step('lists', pure, (s) => s.set('list', () => []))
      .step('computes', (s) => s.map(double))
      .step('adds', pure, (s) => s.tap(({ payload, vars }) => vars.list.push(payload)))
      .step('refuses', pure, (s) =>
        s.tap(({ payload }) => {
          if (payload === 8) throw new RecordError('EIGHT');
        }),
      )
      .step('writes', (s) => s.tap(insert).map(({ payload }) => ({ n: -payload })))
      .step('saves', (s) => s.aggregate(insertInto('t')))
      .step('saves some', { acceptExpression: () => false }, (s) => s.aggregate(insertInto('t')))
      .step('sees', { acceptPolicy: 'ALL' }, (s) =>
        s.aggregate((records) => seen.push(...records.map(({ input, vars }) => [input, vars.list]))),
      );
    const rowmill = await startRowmill(backend, [mixed]);
    await rowmill.exec('create table t (n int)');
    const stored = await noteBlocks(rowmill);

    const report = await rowmill.run('j', [2, 3]);

    expect(await stored()).toEqual([0, 2, 5, 7, 8, 8]);
    expect(seen.sort()).toEqual([
      [2, [8]],
      [3, [12]],
    ]);
    expect(await column(rowmill, 'select n from t order by n')).toEqual([-12, 12]);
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

/** Takes every task from its holder, as the tracker does after a crash. */
const LOSE_LEASES = 'update rowmill.tasks set lease = null, ticketed_at = null';

test('a step that calls out for only some records gets the same values again when its work is lost', async () => {
  const [gate, sent] = [createGate(), []];
  const calling = job('j')
    .step('name', (s) => s.set('id', () => randomUUID()))
    .step('call', (s) => s.tap(({ payload, vars }) => payload === 'call' && sent.push(vars.id) === 1 && gate.pass()));
  const rowmill = await startRowmill('postgres', [calling]);
  await rowmill.run('j', ['quiet']);
  const id = await rowmill.submit('j', ['call']);

  await gate.reached;
  await rowmill.exec(LOSE_LEASES);
  gate.open();

  expect(await rowmill.wait(id)).toMatchObject({ successfulRecords: 1 });
  expect(sent).toEqual([sent[0], sent[0]]);
});

test('a sink outside the database gets the same payloads again when its work is lost', async () => {
  const [gate, folder] = [createGate(), createFolder()];
  const files = filePerRecord(folder, ({ payload }) => payload);
  const slowly = { ...files, write: (records, context) => files.write(records, context).then(gate.pass) };
  const naming = job('j').step('s', (s) => s.map(() => randomUUID()).aggregate(slowly, { ordered: false }));
  const rowmill = await startRowmill('postgres', [naming]);
  const id = await rowmill.submit('j', [1]);

  await gate.reached;
  await rowmill.exec(LOSE_LEASES);
  gate.open();

  expect(await rowmill.wait(id)).toMatchObject({ successfulRecords: 1 });
  expect(readdirSync(folder)).toHaveLength(1);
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
    .step('second', { pure: true, retry: { attempts: 2, delay: 1 } }, (s) =>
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
      .step('second', pure, (s) => s.tap(({ payload }) => seen.push(payload))),
  ];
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
    .step('second', pure, (s) =>
      s.tap(({ payload }, { params }) => {
        calls.push(payload);
        throw params.outage ? new RetryLater('away', { after: '1h' }) : new JobError('Broken.');
      }),
    );
  const paused = await startRowmill('postgres', [troubled], { concurrency: 1 });
  expect(await paused.run('j', [1])).toMatchObject({ status: 'paused', reason: 'Step "second": Broken.' });

  const held = await startRowmill('postgres', [troubled], { concurrency: 1 });
  await held.submit('j', [2, 3, 4], { params: { outage: true } });
  await vi.waitFor(async () => expect(await waitingSteps(held)).toEqual([1]), PATIENTLY);
  expect(calls).toEqual([2, 4]);
});

test('a deferred constraint fails its record in the step that wrote, and no earlier handler runs again', async () => {
  const called = [];
  const jobs = [
    job('j', lenient)
      .step('first', (s) => s.tap(({ payload }) => called.push(payload)).map((record) => ({ n: double(record) })))
      .step('second', (s) => s.aggregate(insertInto('t'))),
  ];
  const rowmill = await startRowmill('postgres', jobs);
  await rowmill.exec('create table t (n int unique deferrable initially deferred); insert into t values (6)');
  expect(await errorsOf(rowmill, await rowmill.run('j', upTo(4)))).toEqual([[3, 'second', '23505']]);
  expect(await column(rowmill, 'select n from t order by n')).toEqual([2, 4, 6, 8]);
  expect(called).toEqual([1, 2, 3, 4]);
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
  await rowmill.exec(LOSE_LEASES);
  gate.open();

  expect(await rowmill.wait(id)).toMatchObject({ successfulRecords: 400, steps: { s: { accepted: 400 } } });
  expect(await column(rowmill, 'select n from t order by n')).toEqual(upTo(400));
});
