import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  csv,
  decimal,
  filePerRecord,
  insertInto,
  integer,
  JobError,
  job,
  RecordError,
  replaceTable,
  sql,
  toJsonl,
  upsertInto,
} from 'rowmill';
import { describe, expect, test } from 'vitest';
import { cancelRun } from '../../packages/engine/src/index.ts';
import { lostConnection, otherDatabase, rowsUpTo, upTo, withCommit } from '../databases/support.ts';
import { createFolder } from '../support/processes.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createGate } from '../support/waiting.ts';

const TABLES = [
  'create table orders (id integer primary key, amount decimal(12, 2), check (amount > 0))',
  'create table items (id integer, n integer, check (n <> 7), foreign key (id) references orders (id))',
  'insert into orders values (99, 1)',
];

/** `define` gets the job's options, and gives its jobs. */
async function startOn(kind, define, tables = TABLES) {
  const other = kind.startsWith('other ') ? await otherDatabase(kind.slice(6), ...tables) : undefined;
  const rowmill = await startRowmill(
    other ? 'postgres' : kind,
    [define({ atomic: true, database: other?.handle })].flat(),
  );
  if (!other) await rowmill.exec(tables.join(';'));
  const numbers = async (text) =>
    (await (other?.rows ?? rowmill.sql)(text)).map((row) => Number(Object.values(row)[0]));
  const failed = async ({ batchJobInstanceId: id }) =>
    (await rowmill.failures(id)).map(({ index, line }) => line ?? index);
  return { ...rowmill, numbers, failed };
}

const columns = { Id: integer(), Amount: decimal() };
/** The child's rows come first. */
const saveOrder = (s) =>
  s
    .tap(({ payload }, { db }) =>
      db.insert(
        'items',
        [1, payload.Id].map((n) => ({ id: payload.Id, n })),
      ),
    )
    .aggregate(insertInto('orders'));
const checkTotal = ({ totals, trailer }) => {
  if (totals.amount !== trailer[0][1]) throw new Error(`The sum is ${totals.amount}, and not ${trailer[0][1]}.`);
};

describe.for(['embedded', 'postgres', 'other postgres', 'other mysql'])('on %s', (kind) => {
  test('a file goes in whole or not at all, and is then simply sent again', async () => {
    const {
      run,
      numbers,
      failed,
      resume,
      retry,
      rejects,
      sql: ledger,
    } = await startOn(kind, (options) =>
      job('j', { ...options, blockSize: 2 })
        .from(csv({ columns, trailer: 1 }))
        .step('sum', (s) => s.total('amount', ({ payload }) => payload.Amount))
        .step('save', saveOrder)
        .verify(checkTotal),
    );
    const bad = await run('j', 'Id,Amount\n1,0.10\n2,x\n3,-1\n99,5\n7,1\n1,2\n4,1\nTOTAL,8.10\n');
    expect(bad).toMatchObject({
      status: 'rejected',
      failedRecords: 5,
      reason: 'Nothing has been written. 5 records failed, over the limit of 0.',
    });
    expect(await failed(bad)).toEqual([3, 4, 5, 6, 7]);
    const id = bad.batchJobInstanceId;
    await expect(resume(id, { maxFailedRecords: -1, force: true })).rejects.toThrow('Correct the whole input');
    await expect(retry(id, { force: true })).rejects.toThrow('Correct the whole input');
    const part = await run('j', await rejects(id), { force: true });
    expect(part.loadingPhaseException.message).toMatch('Correct the whole input');

    const whole = 'Id,Amount\n1,0.10\n2,0.20\n3,9999999999.99\nTOTAL,10000000000.29\n';
    expect(await run('j', whole.replace(/TOTAL.*/, ''))).toMatchObject({
      status: 'rejected',
      reason: expect.stringMatching(/sum is 0.30, and not/),
    });
    expect(await run('j', 'Id,Amount\n')).toMatchObject({
      status: 'rejected',
      loadingPhaseException: { message: expect.stringMatching(/before its trailer/) },
    });
    expect([await numbers('select id from orders'), await numbers('select id from items')]).toEqual([[99], []]);

    expect(await run('j', whole)).toMatchObject({
      status: 'completed',
      totals: { amount: '10000000000.29' },
      trailer: [['TOTAL', '10000000000.29']],
    });
    expect(await numbers('select id from orders order by id')).toEqual([1, 2, 3, 99]);
    expect(await numbers('select count(*) from items')).toEqual([6]);
    await expect(run('j', whole)).rejects.toThrow('same input');
    expect(await ledger('select from rowmill.staged')).toEqual([]);
  });

  test('within its limit a run leaves out each refused record whole, and a retry adds it', async () => {
    const { run, numbers, failed, retry } = await startOn(kind, (options) =>
      job('j', { ...options, maxFailedRecords: 2 })
        .from(csv({ columns }))
        .step('save', saveOrder),
    );
    const report = await run('j', 'Id,Amount\n1,1\n7,1\n99,1\n2,1\n');
    expect(report).toMatchObject({
      status: 'completed_with_failures',
      successfulRecords: 2,
      steps: { save: { failed: 2 } },
    });
    expect(await failed(report)).toEqual([3, 4]);
    expect(await numbers('select id from orders order by id')).toEqual([1, 2, 99]);
    expect(await numbers('select id from items order by id')).toEqual([1, 1, 2, 2]);
    await numbers('delete from orders where id = 99');
    expect(await retry(report.batchJobInstanceId)).toMatchObject({ successfulRecords: 1, failedRecords: 1 });
    expect(await numbers('select id from items order by id')).toEqual([1, 1, 2, 2, 99, 99]);
  });

  test('a replacement, an upsert, files and a submitted run all wait for verify', async () => {
    const folder = createFolder();
    const [gate, children] = [createGate(), []];
    let accepts = false;
    const {
      submit,
      wait,
      run,
      numbers,
      sql: ledger,
    } = await startOn(
      kind,
      (options) => [
        job('j', options)
          .step('stock', (s) =>
            s.map(({ payload }) => ({ id: 1, n: payload.n })).aggregate(upsertInto('stock', { key: 'id' })),
          )
          .step('items', (s) => s.map(({ input }) => ({ id: input.n })).aggregate(insertInto('items')))
          .step('orders', (s) => s.aggregate(replaceTable('orders')))
          .step('file', (s) =>
            s.tap(({ input }, { submit }) => submit('child', [input])).stream(toJsonl(join(folder, 'all.jsonl'))),
          )
          .step('files', (s) => s.aggregate(filePerRecord(folder, ({ index }) => `${index}.json`)))
          .verify(async (_, { db }) => {
            expect((await db.query('select id from items')).rowCount).toBe(2);
            await gate.pass();
            return accepts;
          }),
        job('child').step('s', (s) => s.tap(({ payload }) => children.push(payload.n))),
      ],
      [...TABLES, 'create table stock (id integer primary key, n integer)', 'insert into stock values (1, 0)'],
    );
    const state = async () => [
      await numbers('select n from stock'),
      await numbers('select id from orders order by id'),
      await numbers('select id from items order by id'),
      readdirSync(folder).sort(),
    ];
    const id = await submit('j', rowsUpTo(2));
    await gate.reached;
    // The embedded database has one connection, which verify holds.
    if (kind !== 'embedded') expect(await state()).toEqual([[0], [99], [], []]);
    gate.open();
    expect(await wait(id)).toMatchObject({
      status: 'rejected',
      reason: expect.stringMatching(/verify returned false/),
    });
    expect(await state()).toEqual([[0], [99], [], []]);

    accepts = true;
    expect(await run('j', rowsUpTo(2))).toMatchObject({ status: 'completed' });
    expect(await state()).toEqual([[2], [1, 2], [1, 2], ['1.json', '2.json', 'all.jsonl']]);
    for (const { id } of await ledger(`select id from rowmill.runs where job = 'child'`)) await wait(id);
    expect(children.sort()).toEqual([1, 2]);
  });

  test("a step's db reads, and a statement that would write pauses the run", async () => {
    const hidden =
      kind === 'other mysql'
        ? 'create function wipe() returns int begin delete from orders; return 1; end'
        : 'create function wipe() returns int language sql as $$ delete from orders; select 1 $$';
    const { run, numbers, engine, wait } = await startOn(
      kind,
      (options) => job('j', options).step('s', (s) => s.tap(({ payload }, { db }) => db.query(payload))),
      [...TABLES, hidden],
    );
    expect(await run('j', ['select count(*) from orders', 'select 1'])).toMatchObject({ status: 'completed' });
    for (const statement of ['update orders set id = 1', 'select wipe()']) {
      const report = await run('j', [statement]);
      expect(report).toMatchObject({
        status: 'paused',
        reason: expect.stringMatching(/In an atomic job, write with db.insert/),
      });
      await cancelRun(engine, report.batchJobInstanceId);
      await wait(report.batchJobInstanceId);
    }
    expect(await numbers('select id from orders')).toEqual([99]);
  });
});

test.for(['postgres', 'mysql'])('a commit to %s whose answer is lost is not made again', async (kind) => {
  const other = await otherDatabase(kind, 'create table t (n integer)');
  let commits = 0;
  const database = withCommit(other.handle, async (commit) => {
    if (commits++ > 0) await commit();
    throw lostConnection();
  });
  const saving = job('j', { atomic: true, database }).step('s', (s) => s.aggregate(insertInto('t')));
  expect(await (await startRowmill('postgres', [saving])).run('j', rowsUpTo(3))).toMatchObject({ status: 'completed' });
  expect(await other.numbers('select n from t order by n')).toEqual([1, 2, 3]);
});

test('a row made for a group is traced to its record, and rejects the run whatever its limit', async () => {
  const { run, failed, numbers } = await startOn('postgres', (options) =>
    job('j', { ...options, maxFailedRecords: -1 }).step('s', (s) =>
      s.stream(async (records, { db }) => {
        const rows = [];
        for await (const { payload } of records) rows.push({ id: payload.n + 95, amount: payload.n });
        await db.insert('orders', rows);
      }),
    ),
  );
  const report = await run('j', rowsUpTo(6));
  expect(report).toMatchObject({
    status: 'rejected',
    reason: expect.stringMatching(/cannot be left out alone: duplicate key/),
  });
  expect(await failed(report)).toEqual([4]);
  expect(await numbers('select id from orders')).toEqual([99]);
});

test('a refused record that a file would include rejects the run whatever its limit', async () => {
  const folder = createFolder();
  const { run } = await startOn('postgres', (options) =>
    job('j', { ...options, maxFailedRecords: -1 })
      .step('save', (s) => s.aggregate(insertInto('orders')))
      .step('file', (s) => s.stream(toJsonl(join(folder, 'saved.jsonl')))),
  );
  expect(await run('j', [{ id: 1 }, { id: 99 }])).toMatchObject({
    status: 'rejected',
    reason: expect.stringMatching(/step "file" has put in a file/),
  });
  expect(readdirSync(folder)).toEqual([]);
});

test('a deferred constraint may be met by a later table, and names its row when it is not', async () => {
  const tables = [
    'create table a (id integer primary key, b integer)',
    'create table b (id integer primary key, a integer references a deferrable initially deferred)',
    'alter table a add foreign key (b) references b deferrable initially deferred',
  ];
  const { run, failed } = await startOn(
    'postgres',
    (options) =>
      job('j', options).step('s', (s) =>
        s.tap(async ({ payload: { id, a, b } }, { db }) => {
          await db.insert('a', [{ id, b }]);
          await db.insert('b', [{ id, a }]);
        }),
      ),
    tables,
  );
  expect(await run('j', [{ id: 1, a: 1, b: 1 }])).toMatchObject({ status: 'completed' });
  expect(
    await failed(
      await run('j', [
        { id: 2, a: 1, b: 1 },
        { id: 3, a: 1, b: 8 },
      ]),
    ),
  ).toEqual([2]);
});

test('files that cannot be written pause a run that has committed, which cannot be cancelled, and resume writes them', async () => {
  const folder = createFolder({ out: 'in the way' });
  const text = 'x'.repeat(300_000);
  const { run, resume, numbers, engine } = await startOn('postgres', (options) =>
    job('j', options)
      .step('save', (s) => s.map(({ payload }) => ({ id: payload.n })).aggregate(insertInto('orders')))
      .step('file', (s) => s.map(({ index }) => `${index}${text}`).stream(toJsonl(join(folder, 'out/all.jsonl')))),
  );
  const { status, batchJobInstanceId: id } = await run('j', rowsUpTo(12));
  expect([status, await numbers('select count(*) from orders')]).toEqual(['paused', [13]]);
  await expect(cancelRun(engine, id)).rejects.toThrow('cannot be cancelled');
  rmSync(join(folder, 'out'));
  expect(await resume(id)).toMatchObject({ status: 'completed' });
  expect(readFileSync(join(folder, 'out/all.jsonl'), 'utf8')).toBe(
    upTo(12)
      .map((n) => `"${n}${text}"\n`)
      .join(''),
  );
  expect(await numbers('select count(*) from orders')).toEqual([13]);
});

test('a run is resumed with the limit that it has, as a repeated import gives it, and with no other', async () => {
  let broken = true;
  const { run, resume } = await startOn('postgres', (options) =>
    job('j', { ...options, maxFailedRecords: 1 }).step('s', (s) =>
      s.tap(() => Promise.reject(broken ? new JobError('Not yet.') : new RecordError('BAD'))),
    ),
  );
  const { batchJobInstanceId: id } = await run('j', rowsUpTo(3));
  broken = false;
  await expect(resume(id, { maxFailedRecords: -1 })).rejects.toThrow('cannot be changed');
  expect(await resume(id, { maxFailedRecords: 1 })).toMatchObject({ status: 'rejected', failedRecords: 3 });
});

test('a rejected run moves no watermark, and its failed rows still count the next time', async () => {
  const { run, numbers, exec } = await startOn(
    'postgres',
    (options) =>
      job('j', options)
        .from(sql('select * from s', { watermark: 'id', key: 'id' }))
        .step('s', (s) => s.aggregate(insertInto('orders'))),
    [...TABLES, 'create table s as select n as id, n - 1 as amount from generate_series(1, 3) n'],
  );
  for (const _ of upTo(2)) expect(await run('j')).toMatchObject({ status: 'rejected', totalRecords: 3 });
  await exec('update s set amount = 5');
  expect(await run('j')).toMatchObject({ status: 'completed', totalRecords: 3 });
  expect(await run('j')).toMatchObject({ status: 'completed', totalRecords: 0 });
  expect(await numbers('select count(*) from orders')).toEqual([4]);
});

test('an onStart that deletes, or a trailer that nothing checks, fails the run', async () => {
  const { run, numbers } = await startOn('postgres', (options) => [
    job('deletes', options).onStart(({ db }) => db.query('delete from orders')),
    job('unchecked', options).from(csv({ trailer: 1 })),
  ]);
  expect((await run('deletes')).inputPhaseException.message).toMatch('Use replaceTable');
  expect((await run('unchecked', 'a,b\n1,2\n3,4\n')).loadingPhaseException.message).toMatch('needs a .verify');
  expect(await numbers('select id from orders')).toEqual([99]);
  expect(() => job('j').verify(() => {})).toThrow('{ atomic: true }');
});

test('on MySQL, neither onStart nor verify can commit early by a truncate', async () => {
  const truncate = ({ db }) => db.query('truncate table items');
  const { run, numbers } = await startOn(
    'other mysql',
    (options) => [
      job('starts', options).onStart(truncate),
      job('verifies', options)
        .step('s', (s) => s.map(({ payload }) => ({ id: payload.n })).aggregate(insertInto('orders')))
        .verify((_, context) => truncate(context).then(() => false)),
    ],
    [...TABLES, 'insert into items values (99, 1)'],
  );
  expect((await run('starts')).inputPhaseException.message).toMatch('Use replaceTable');
  expect(await numbers('select id from items')).toEqual([99]);
  expect(await run('verifies', rowsUpTo(2))).toMatchObject({ status: 'paused' });
  expect(await numbers('select id from orders')).toEqual([99]);
});

test('a total leaves out the records that fail in its step, also after they have waited for a group', async () => {
  const summing = job('j', { maxFailedRecords: -1, blockSize: 2 })
    .step('s', (s) =>
      s
        .total('amount', ({ payload }) => payload.amount)
        .total('count', () => 1)
        .aggregate((records) => records.find(({ index }) => index === 2)?.fail(new RecordError('NO')), {
          size: 3,
          ordered: true,
        }),
    )
    .step('none', { acceptExpression: () => false }, (s) => s.total('unused', () => 1));
  const amounts = [0.1, 100, '0.20', 2n ** 70n, null, '1,5', -1e-7];
  const { totals, errors } = await (await startRowmill('postgres', [summing])).run(
    'j',
    amounts.map((amount) => ({ amount })),
  );
  expect(totals).toEqual({ amount: '1180591620717411303424.2999999', count: '5', unused: '0' });
  expect(errors.map(({ type }) => type).sort()).toEqual(['INVALID_VALUE', 'NO']);
});
