import { cancelRun, setWatermark } from '@rowmill/engine';
import { csv, insertInto, job, RecordError, sql, upsertInto } from 'rowmill';
import { describe, expect, test } from 'vitest';
import { column, idOf, PATIENTLY, upTo } from '../engine/support.ts';
import { startRowmill } from '../support/rowmill.ts';

const refuse = (state, field) => (record) => {
  if (state.bad.includes(record.payload[field])) throw new RecordError('BAD');
};

async function startPrices(backend, { bad = ['90'], ...options } = {}) {
  const state = { bad };
  const prices = job('j', { maxFailedRecords: -1, ...options })
    .from(csv())
    .step('save', (s) => s.tap(refuse(state, 'price')).aggregate(upsertInto('prices', { key: 'id' })));
  const mill = await startRowmill(backend, [prices]);
  await mill.exec('create table prices (id int primary key, price int, note text)');
  return {
    ...mill,
    state,
    prices: () => column(mill, `select concat_ws(' ', id, price, note) from prices order by id`),
  };
}

describe.each(['embedded', 'postgres'])('an upsert on %s', (backend) => {
  test('does not let a retried record undo a later one of its input, however the key is spelled', async () => {
    const mill = await startPrices(backend);
    const first = idOf(await mill.run('j', 'id,price\n1,90\n01,5\n2,7\n2,90\n3,90\n'));
    mill.state.bad = [];

    expect(await mill.retry(first)).toMatchObject({ status: 'completed', successfulRecords: 3, supersededRecords: 1 });
    expect(await mill.prices()).toEqual(['1 5', '2 90', '3 90']);
  });

  test('does not let an old rejects file undo a later run, unless its id is cleared', async () => {
    const mill = await startPrices(backend);
    const rejects = (await mill.rejects(idOf(await mill.run('j', 'id,price\n1,90\n2,90\n')))).replaceAll(',90,', ',9,');
    await mill.run('j', 'id,price\n1,5\n');

    expect(await mill.run('j', rejects)).toMatchObject({ status: 'completed', supersededRecords: 1 });
    expect(await mill.prices()).toEqual(['1 5', '2 9']);
    await mill.run('j', rejects.replace(/,r[\w-]+\r/g, ',\r'));
    expect(await mill.prices()).toEqual(['1 9', '2 9']);
  });
});

test('corrections count in the order of their input, in whatever order they come', async () => {
  const mill = await startPrices('postgres');
  const first = idOf(await mill.run('j', 'id,price\n1,90\n1,90\n2,90\n2,90\n'));
  const [header, ...rows] = (await mill.rejects(first)).trimEnd().split('\r\n');
  const corrected = rows.map((row, at) => row.replace(',90,', `,${at + 1},`));

  await mill.run('j', [header, corrected[1], corrected[0], corrected[3]].join('\n'));
  await mill.run('j', [header, corrected[2]].join('\n'));
  expect(await mill.prices()).toEqual(['1 2', '2 4']);
});

test('a late record still writes the columns that no later one has', async () => {
  const mill = await startPrices('postgres');
  const first = idOf(await mill.run('j', 'id,price,note\n1,90,fragile\n'));
  await mill.run('j', 'id,price\n1,5\n');
  mill.state.bad = [];
  expect(await mill.retry(first)).toMatchObject({ successfulRecords: 1, supersededRecords: 0 });
  expect(await mill.prices()).toEqual(['1 5 fragile']);
});

test('a later row that the table refused does not keep an earlier one out', async () => {
  const mill = await startPrices('postgres');
  await mill.exec('alter table prices add check (price > 0)');
  const first = idOf(await mill.run('j', 'id,price\n1,90\n1,-5\n'));
  mill.state.bad = [];
  await mill.retry(first);
  expect(await mill.prices()).toEqual(['1 90']);
});

test('a stopped run that is resumed after a later one undoes none of its many rows', async () => {
  const mill = await startPrices('postgres', { maxFailedRecords: 0 });
  const file = (ids, price) => `id,price\n${ids.map((id) => `${id},${id === 0 ? 90 : price}\n`).join('')}`;
  const first = idOf(await mill.run('j', file([0, ...upTo(20_000)], 1)));
  await mill.run(
    'j',
    file(
      upTo(10_000).map((id) => id * 2),
      2,
    ),
  );

  expect(await mill.resume(first, { maxFailedRecords: -1 })).toMatchObject({ successfulRecords: 20_000 });
  expect(await mill.sql('select id % 2 as odd, price, count(*)::int from prices group by 1, 2 order by 1')).toEqual([
    { odd: 0, price: 2, count: 10_000 },
    { odd: 1, price: 1, count: 10_000 },
  ]);
});

test('written keys are kept only while an older record is open', async () => {
  const mill = await startPrices('postgres');
  await mill.run('j', 'id,price\n1,1\n');
  const failing = idOf(await mill.run('j', 'id,price\n2,90\n3,3\n'));
  await mill.run('j', 'id,price\n4,4\n');
  const purgedTo = async (count) => {
    await startRowmill('postgres', [], { env: mill.env, roles: ['tracker'] });
    await expect.poll(() => mill.sql('select from rowmill.written_keys'), PATIENTLY).toHaveLength(count);
  };

  await purgedTo(2);
  mill.state.bad = [];
  await mill.retry(failing);
  await purgedTo(0);
});

describe('a row that fails under a watermark', () => {
  async function startSync(options = { maxFailedRecords: -1 }) {
    const state = { bad: ['bad'], sent: [] };
    const sync = job('j', options)
      .from(sql('select * from source', { watermark: 'version', key: 'id', overlap: 0 }))
      .step('audit', (s) => s.aggregate(insertInto('audit')))
      .step('send', (s) => s.tap(({ payload, key }) => state.sent.push([payload.id, key])).tap(refuse(state, 'note')));
    const mill = await startRowmill('postgres', [sync]);
    await mill.exec(`create table source (id int, version int, note text); create table audit (like source);
      insert into source values (1, 1, 'ok'), (2, 2, 'bad')`);
    const keysOf = (id) => state.sent.filter((sent) => sent[0] === id).map(([, key]) => key);
    return { ...mill, state, keysOf, audited: () => column(mill, 'select version from audit order by 1') };
  }

  test('is not sent again by the next run once a retry has put it right, until it changes', async () => {
    const mill = await startSync();
    const first = idOf(await mill.run('j'));
    mill.state.bad = [];
    await mill.retry(first);

    expect(await mill.run('j')).toMatchObject({ status: 'completed', loadedRecords: 0 });
    expect(mill.keysOf(2)).toEqual([`${first}-2`, `${first}-2`]);
    await mill.exec('update source set version = 3 where id = 2');
    expect(await mill.run('j')).toMatchObject({ successfulRecords: 1 });
    expect(await mill.audited()).toEqual([1, 2, 3]);
  });

  test('keeps its key and its place among the steps from run to run, and is then no longer open', async () => {
    const mill = await startSync();
    const first = idOf(await mill.run('j'));
    const second = idOf(await mill.run('j'));
    mill.state.bad = [];
    const third = idOf(await mill.run('j'));

    expect(mill.keysOf(2)).toEqual([`${first}-2`, `${first}-2`, `${first}-2`]);
    expect(await mill.audited()).toEqual([1, 2]);
    for (const id of [first, second]) await expect(mill.retry(id)).rejects.toThrow(`already done, by run ${third}`);
    expect(await mill.view(first)).toMatchObject({ openFailures: 0, failuresTakenBy: [second] });
  });

  test('is a new record once it has changed, and the old version is not retried', async () => {
    const mill = await startSync();
    const first = idOf(await mill.run('j'));
    await mill.exec(`update source set version = 3, note = 'ok' where id = 2`);
    const second = idOf(await mill.run('j'));

    expect(mill.keysOf(2)).toEqual([`${first}-2`, `${second}-1`]);
    await expect(mill.retry(first)).rejects.toThrow('already done');
    expect(await mill.audited()).toEqual([1, 2, 3]);
  });

  test.each(['the next run', 'a resume', 'a cancel and the next run'])(
    'leaves the rows behind it half done, and %s finishes those',
    async (way) => {
      const mill = await startSync({});
      await mill.exec(`insert into source values (3, 3, 'ok'), (4, 4, 'ok')`);
      const stopped = await mill.run('j');
      expect(stopped).toMatchObject({ status: 'stopped', failedRecords: 1, unprocessedRecords: 2 });
      expect(await mill.failures(idOf(stopped))).toHaveLength(1);

      if (way === 'a resume') await mill.resume(idOf(stopped), { maxFailedRecords: 1 });
      if (way.startsWith('a cancel')) await cancelRun(mill.engine, idOf(stopped)).then(() => mill.wait(idOf(stopped)));
      await mill.run('j');
      expect(await mill.run('j')).toMatchObject({ loadedRecords: 1, failedRecords: 1 });
      expect(await mill.view(idOf(stopped))).toMatchObject({ openFailures: 1 });
      expect([3, 4].map(mill.keysOf)).toEqual([[`${idOf(stopped)}-3`], [`${idOf(stopped)}-4`]]);
      expect(await mill.audited()).toEqual([1, 2, 3, 4]);
    },
  );

  test('is sent once more, and no more, after a run that had it was stopped and cancelled', async () => {
    const mill = await startSync({ maxFailedRecords: 1 });
    const first = idOf(await mill.run('j'));
    await mill.exec(`insert into source values (3, 3, 'worse'), (4, 4, 'worse')`);
    mill.state.bad = ['bad', 'worse'];
    const stopped = await mill.run('j');
    expect(stopped.status).toBe('stopped');
    mill.state.bad = [];

    expect(await mill.run('j')).toMatchObject({ status: 'completed', successfulRecords: 3 });
    await expect(mill.resume(idOf(stopped), { maxFailedRecords: -1 })).rejects.toThrow('has read the query again');
    await cancelRun(mill.engine, idOf(stopped));
    await mill.wait(idOf(stopped));
    await expect(mill.retry(first)).rejects.toThrow('already done');
    expect(await mill.run('j')).toMatchObject({ loadedRecords: 0 });
    expect(await mill.audited()).toEqual([1, 2, 3, 4]);
  });
});

test.each([
  ['timestamptz', '2030-01-01T10:00:00Z', '2030-01-01 11:00:00.000+01:00'],
  ['timestamptz', '2030-11-03 01:30', '2030-11-03T06:30:00Z'],
  ['timestamp', '2030-01-01T10:00', '2030-01-01 10:00:00.0'],
  ['date', '2030-01-01', '2030-01-01T00:00:00'],
])('as a %s key, %s is overtaken by %s', async (type, earlier, later) => {
  const readings = job('j', { maxFailedRecords: -1, timeZone: 'America/New_York' }).step('save', (s) =>
    s.aggregate(upsertInto('readings', { key: 'at' })),
  );
  const mill = await startRowmill('postgres', [readings]);
  await mill.exec(`create table readings (at ${type} primary key, n int constraint low check (n < 50))`);
  const first = idOf(await mill.run('j', `at,n\n${earlier},90\n${later},5\n`));
  await mill.exec('alter table readings drop constraint low');
  await mill.retry(first);
  expect(await column(mill, 'select n from readings')).toEqual([5]);
});

test('a retry needs consent once the query has been read again from its start', async () => {
  const copying = job('j', { maxFailedRecords: -1 })
    .from(sql('select * from source', { watermark: 'id', key: 'id' }))
    .step('save', (s) => s.aggregate(insertInto('t')));
  const mill = await startRowmill('postgres', [copying]);
  await mill.exec('create table source as select 1 as id; create table t (id int constraint high check (id > 1))');
  const first = idOf(await mill.run('j'));
  await mill.exec('alter table t drop constraint high');
  await setWatermark(mill.engine, 'j', 'none');
  expect(await mill.run('j')).toMatchObject({ successfulRecords: 1 });
  await expect(mill.retry(first)).rejects.toThrow('has read the source again');
});
