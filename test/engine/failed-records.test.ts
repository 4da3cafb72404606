import { cancelRun, retryRun } from '@rowmill/engine';
import { csv, insertInto, integer, job, RecordError, text } from 'rowmill';
import { describe, expect, test } from 'vitest';
import { startRowmill } from '../support/rowmill.ts';
import { column, idOf, PATIENTLY } from './support.ts';

const INPUT = 'n,note\n1,ok\n2,bad\n3,bad\n4,ok\n';

/** Rejects the rows whose note is in `state.bad`, and notes each record's key. */
async function start(backend, options = {}, startOptions = {}) {
  const state = { bad: ['bad'], keys: [] };
  const loading = job('j', { maxFailedRecords: -1, ...options })
    .from(csv({ columns: { n: integer(), note: text() } }))
    .step('check', (s) =>
      s.tap(({ payload, key }) => {
        state.keys.push([payload.n, key]);
        if (state.bad.includes(payload.note)) throw new RecordError('BAD');
      }),
    )
    .step('save', (s) => s.aggregate(insertInto('t')));
  const mill = await startRowmill(backend, [loading, job('other')], startOptions);
  await mill.exec('create table t (n int, note text)');
  return { ...mill, state, saved: () => column(mill, 'select n from t order by n') };
}

describe.each(['embedded', 'postgres'])('on %s', (backend) => {
  test('a rejects file and a retry share the failed records, in either order and however often', async () => {
    const mill = await start(backend);
    const first = idOf(await mill.run('j', INPUT));
    const rejects = await mill.rejects(first);

    const correction = await mill.run('j', rejects.replace('2,bad', '2,fixed'));
    expect(correction).toMatchObject({ successfulRecords: 1, failedRecords: 1 });
    expect(await mill.view(first)).toMatchObject({ openFailures: 1, failuresTakenBy: [idOf(correction)] });
    expect(await mill.view(idOf(correction))).toMatchObject({ openFailures: 1, takesFailuresOf: [first] });

    mill.state.bad = [];
    const retry = await mill.retry(first);
    expect(retry).toMatchObject({ status: 'completed', successfulRecords: 1, alreadyDoneRecords: 1 });
    expect(await mill.run('j', rejects)).toMatchObject({
      status: 'completed',
      loadedRecords: 0,
      alreadyDoneRecords: 2,
    });
    await expect(mill.retry(idOf(correction))).rejects.toThrow(`already done, by run ${idOf(retry)}`);
    expect(await mill.retry(first, { force: true })).toMatchObject({ loadedRecords: 0, alreadyDoneRecords: 2 });

    expect(await mill.saved()).toEqual([1, 2, 3, 4]);
    for (const id of [first, idOf(correction)]) expect(await mill.view(id)).toMatchObject({ openFailures: 0 });
  });

  test('a record keeps its key until a person changes it', async () => {
    const mill = await start(backend);
    const first = idOf(await mill.run('j', INPUT));
    const retry = idOf(await mill.retry(first));
    const correction = idOf(await mill.run('j', (await mill.rejects(retry)).replace('2,bad', '2,fixed')));

    const keysOf = (n) => mill.state.keys.filter((seen) => seen[0] === n).map(([, key]) => key);
    expect(keysOf(2)).toEqual([`${first}-2`, `${first}-2`, `${correction}-1`]);
    expect(keysOf(3)).toEqual([`${first}-3`, `${first}-3`, `${first}-3`]);
    expect(await mill.failures(correction)).toMatchObject([{ index: 2, key: `${first}-3` }]);
  });
});

test('the same rejects file is a duplicate once all of it is done, and may come again before', async () => {
  const mill = await start('postgres');
  const rejects = (await mill.rejects(idOf(await mill.run('j', INPUT)))).replace('2,bad', '2,fixed');
  await mill.run('j', rejects);
  mill.state.bad = [];
  expect(await mill.run('j', rejects)).toMatchObject({ successfulRecords: 1, alreadyDoneRecords: 1 });
  await expect(mill.submit('j', rejects)).rejects.toThrow('this same input');
  expect(await mill.run('j', rejects, { force: true })).toMatchObject({ loadedRecords: 0, alreadyDoneRecords: 2 });
  expect(await mill.saved()).toEqual([1, 2, 3, 4]);
});

test('a retry leaves a record that was corrected and failed again to the run that has the correction', async () => {
  const mill = await start('postgres');
  const first = idOf(await mill.run('j', INPUT));
  mill.state.bad.push('worse');
  const correction = idOf(await mill.run('j', (await mill.rejects(first)).replace('2,bad', '2,worse')));
  mill.state.bad = [];

  expect(await mill.retry(first)).toMatchObject({ successfulRecords: 1, recordsLeftToOtherRuns: 1 });
  await expect(mill.retry(first)).rejects.toThrow(`failed again in run ${correction}: retry that`);
  await mill.retry(correction);
  expect(await column(mill, 'select note from t where n in (2, 3) order by n')).toEqual(['worse', 'bad']);
});

test('rejects files and retries of a ROUND_ROBIN job that load at once write each record once', async () => {
  const mill = await start('redis', { schedulingStrategy: 'ROUND_ROBIN' });
  const first = idOf(await mill.run('j', INPUT));
  const rejects = await mill.rejects(first);
  mill.state.bad = [];
  const ids = await Promise.all([
    retryRun(mill.engine, first, { force: true }).then(({ id }) => id),
    ...['a', 'b', 'c'].map((note) => mill.submit('j', rejects.replaceAll(',bad', `,${note}`))),
  ]);
  await Promise.all(ids.map(mill.wait));
  expect(await mill.saved()).toEqual([1, 2, 3, 4]);
});

test.each([
  ['damaged', (rejects) => rejects.replace(/-2-(\w+)\r/, '-9-$1\r'), 'is damaged'],
  ['repeated', (rejects) => `${rejects}${rejects.split('\r\n')[1]}\r\n`, 'repeats that of an earlier row'],
])('a %s id needs consent, and then makes a new record', async (_, spoil, risk) => {
  const mill = await start('postgres');
  const rejects = await mill.rejects(idOf(await mill.run('j', INPUT)));
  mill.state.bad = [];

  const skipped = await mill.run('j', spoil(rejects));
  expect(skipped).toMatchObject({
    status: 'skipped',
    reason: expect.stringMatching(`1 record \\(on line \\d\\) ${risk}`),
  });
  expect(await mill.saved()).toEqual([1, 4]);
  expect(await mill.resume(idOf(skipped), { force: true })).toMatchObject({ status: 'completed' });
});

test("a blank id is a new record, and another job's or a purged run's needs consent", async () => {
  const mill = await start('postgres');
  const rejects = await mill.rejects(idOf(await mill.run('j', INPUT)));
  mill.state.bad = [];
  const unknown = { status: 'skipped', reason: expect.stringContaining('names no failed record of this job') };

  expect(await mill.run('other', rejects)).toMatchObject(unknown);
  expect(await mill.run('j', `${rejects.replace(/^3,.*\r\n/m, '')}5,new,,,,\r\n`)).toMatchObject({
    successfulRecords: 2,
  });
  await mill.exec(`update rowmill.runs set ended_at = now() - interval '31 days'`);
  await startRowmill('postgres', [], { env: mill.env, roles: ['tracker'] });
  await expect
    .poll(() => mill.sql('select from rowmill.runs union all select from rowmill.claims'), PATIENTLY)
    .toEqual([]);
  expect(await mill.run('j', rejects)).toMatchObject(unknown);
  expect(await mill.saved()).toEqual([1, 2, 4, 5]);
});

test('a record is not opened again when the run that put it right is purged first', async () => {
  const mill = await start('postgres');
  const first = idOf(await mill.run('j', INPUT));
  mill.state.bad = [];
  const retry = idOf(await mill.retry(first));
  await mill.exec(`update rowmill.runs set ended_at = now() - interval '31 days' where id = '${retry}'`);
  await startRowmill('postgres', [], { env: mill.env, roles: ['tracker'] });
  await expect.poll(() => column(mill, 'select id from rowmill.runs'), PATIENTLY).toEqual([first]);

  await expect(mill.retry(first)).rejects.toThrow('no failed records left to retry');
  expect(await mill.run('j', await mill.rejects(first))).toMatchObject({ status: 'skipped' });
  expect(await mill.saved()).toEqual([1, 2, 3, 4]);
});

test('a stopped retry holds its unfinished records, and a cancel opens them again', async () => {
  const mill = await start('postgres', { maxFailedRecords: 0 });
  mill.state.bad = ['a', 'b', 'c'];
  const first = idOf(await mill.run('j', 'n,note\n1,a\n2,b\n3,c\n'));
  await mill.resume(first, { maxFailedRecords: -1 });
  mill.state.bad = ['a'];
  const stopped = await mill.retry(first);
  expect(stopped).toMatchObject({ status: 'stopped', unprocessedRecords: 2 });

  const rejects = (await mill.rejects(first)).replace('1,a', '1,fixed');
  const { loadingPhaseException } = await mill.run('j', rejects);
  expect(loadingPhaseException.message).toContain(`Run ${idOf(stopped)} has the record on line 3`);
  await cancelRun(mill.engine, idOf(stopped));
  await mill.wait(idOf(stopped));
  expect(await mill.run('j', rejects)).toMatchObject({ status: 'completed', successfulRecords: 3 });
  expect(await mill.saved()).toEqual([1, 2, 3]);
});

test('a job that only inserts is retried and resumed after a later run without force', async () => {
  const mill = await start('postgres', { maxFailedRecords: 0 });
  const first = idOf(await mill.run('j', INPUT));
  await mill.run('j', 'n,note\n5,ok\n');
  await mill.resume(first, { maxFailedRecords: -1 });
  mill.state.bad = [];
  expect(await mill.retry(first)).toMatchObject({ status: 'completed' });
  expect(await mill.saved()).toEqual([1, 2, 3, 4, 5]);
});

test.each([
  ['insert into t values ($1)', false],
  ['insert into t values ($1) on conflict (n) do update set n = excluded.n', true],
])('after a later run, a retry of "%s" asks for consent: %s', async (statement, asks) => {
  const writing = job('j', { maxFailedRecords: -1 }).step('s', (s) =>
    s.tap(({ payload }, { db }) => db.query(statement, [payload])),
  );
  const mill = await startRowmill('postgres', [writing]);
  await mill.exec('create table t (n int primary key constraint positive check (n > 0))');
  const first = idOf(await mill.run('j', [1, -2]));
  await mill.run('j', [3]);
  await mill.exec('alter table t drop constraint positive');

  const outcome = await mill.retry(first).then(({ status }) => status, String);
  expect(outcome).toMatch(asks ? 'could write stale data' : 'completed');
});

test('starting past the step that rejected a record takes consent, with their number', async () => {
  const mill = await start('postgres');
  const first = idOf(await mill.run('j', INPUT));

  await expect(mill.retry(first, { from: 'save' })).rejects.toThrow(
    'Step "check" rejected 2 records, which would start at "save" without passing it.',
  );
  expect(await mill.saved()).toEqual([1, 4]);
  expect(await mill.retry(first, { from: 'save', force: true })).toMatchObject({ successfulRecords: 2 });
});

describe('a record that has already written', () => {
  async function startAudited(build) {
    const mill = await startRowmill('postgres', [
      build(job('j', { maxFailedRecords: -1 }).from(csv({ columns: { n: integer() } }))),
    ]);
    await mill.exec('create table audit (n int); create table t (n int constraint positive check (n > 0), twice int)');
    const first = idOf(await mill.run('j', 'n\n1\n-2\n-3\n'));
    return { ...mill, first, audited: () => column(mill, 'select n from audit order by n') };
  }
  const audit = ({ payload }, { db }) => db.insert('audit', [payload]);
  const double = ({ payload }) => ({ ...payload, twice: payload.n * 2 });

  test.each([
    [
      'an earlier step',
      (chain) => chain.step('audit', (s) => s.tap(audit)).step('save', (s) => s.map(double).aggregate(insertInto('t'))),
    ],
    [
      "an earlier step's sink",
      (chain) =>
        chain
          .step('audit', (s) => s.aggregate(insertInto('audit')))
          .step('save', (s) => s.map(double).aggregate(insertInto('t'))),
    ],
    [
      'the verbs before its sink',
      (chain) => chain.step('audit', (s) => s.tap(audit).map(double).aggregate(insertInto('t'))),
    ],
    [
      'the verbs before an ordered sink',
      (chain) =>
        chain
          .step('first', (s) => s)
          .step('audit', (s) => s.tap(audit).map(double).aggregate(insertInto('t'), { ordered: true })),
    ],
  ])('in %s does so again only with consent, and a retry goes on after it', async (_, build) => {
    const mill = await startAudited(build);
    const risk = 'Step "audit" has already done its writes for 2 records, and would do them again.';

    expect(await mill.run('j', await mill.rejects(mill.first))).toMatchObject({ status: 'skipped', reason: risk });
    await expect(mill.retry(mill.first, { from: 'source' })).rejects.toThrow(risk);
    const again = await mill.retry(mill.first);
    await expect(mill.retry(idOf(again), { from: 'audit' })).rejects.toThrow(risk);
    await mill.exec('alter table t drop constraint positive');
    expect(await mill.retry(idOf(again))).toMatchObject({ status: 'completed', successfulRecords: 2 });

    expect(await mill.audited()).toEqual([-3, -2, 1]);
    expect(await column(mill, 'select twice from t order by n')).toEqual([-6, -4, 2]);
  });

  test('in no step, since its verbs only read, goes through its fixed verbs again', async () => {
    const state = { sign: 1 };
    const signed = async ({ payload }, { db }) =>
      (await db.query('select $1::int as n', [payload.n * state.sign])).rows[0];
    const mill = await startAudited((chain) => chain.step('save', (s) => s.map(signed).aggregate(insertInto('t'))));
    state.sign = -1;
    await mill.retry(mill.first);
    expect(await column(mill, 'select n from t order by n')).toEqual([1, 2, 3]);
  });
});

test('the rejects file of records that were not text needs consent', async () => {
  const mill = await startRowmill('postgres', [
    job('j', { maxFailedRecords: -1 }).step('s', (s) => s.aggregate(insertInto('t'))),
  ]);
  await mill.exec('create table t (n int check (n > 0), tags text[])');
  const first = idOf(await mill.run('j', '[{"n": -1, "tags": null}]', { name: 'in.json' }));
  expect(await mill.run('j', await mill.rejects(first))).toMatchObject({
    status: 'skipped',
    reason: expect.stringContaining('were not all text in their first input'),
  });
});

test.each([
  ['always', () => true, 'skipped', [1]],
  ['unless the run is partial', ({ partial }) => !partial, 'completed', [1, 2]],
])('a rejects file loses no rows to an onStart that empties the table %s', async (_, empties, status, rows) => {
  const reloading = job('j', { maxFailedRecords: -1 })
    .onStart(async ({ db, run }) => void (empties(run) && (await db.query('truncate t'))))
    .step('save', (s) => s.aggregate(insertInto('t')));
  const mill = await startRowmill('embedded', [reloading]);
  await mill.exec('create table t (n int check (n > 0)); insert into t values (9)');
  const rejects = await mill.rejects(idOf(await mill.run('j', 'n\n1\n-2\n')));

  expect(await mill.run('j', rejects.replace('-2,', '2,'))).toMatchObject({ status });
  expect(await column(mill, 'select n from t order by n')).toEqual(rows);
});
