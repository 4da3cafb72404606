import { createConnection } from 'mysql2/promise';
import { insertInto, job, mysql, RecordError, replaceTable } from 'rowmill';
import { checkDatabase } from 'rowmill/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startRowmill } from '../support/rowmill.ts';
import { createGate, PATIENTLY } from '../support/waiting.ts';
import { otherDatabase, rowsUpTo, upTo } from './support.ts';

const TABLE = 'create table t (n int primary key)';

async function connect({ url }) {
  const connection = await createConnection(url);
  onTestFinished(() => connection.destroy());
  return connection;
}

const tapping = ({ handle }, handler, options = {}) =>
  job('j', { database: handle, maxFailedRecords: -1, ...options }).step('s', (s) => s.tap(handler));

test('it passes the checks for any database', async () => {
  const { url } = await otherDatabase('mysql');
  const database = await mysql(url).open(url, { connections: 2 });
  onTestFinished(() => database.close());
  await expect(checkDatabase(database)).resolves.toBeUndefined();
});

test('values take the place of ? and $1, but not inside text or comments', async () => {
  const other = await otherDatabase('mysql', TABLE, 'insert into t values (1), (2), (3)');
  const seen = [];
  const asking = tapping(other, async (_, { db }) => {
    for (const [text, values] of [
      [`select '?\\'$1' as \`a?\`, ? as b /* ? */ -- ?\n`, ['x']],
      ['select $2 + $1 + $1 as sum', [0.1, 0.1]],
      ['select n from t where n in (?) and n not in (?) order by n limit ?', [[1, 3], [], 5]],
      ['select ? as big, count(*) as count from t', [2n ** 63n - 1n]],
      [`select count(*) as found from t where timestamp '2030-01-01 10:00:00' = ?`, ['2030-01-01T12:00:00+02:00']],
      ['select ? as text', ['2030-01-01T12:00:00+02:00']],
    ])
      seen.push((await db.query(text, values)).rows);
    seen.push((await db.query('update t set n = n where n < ?', [3])).rowCount);
  });
  expect(await (await startRowmill('postgres', [asking])).run('j', rowsUpTo(1))).toMatchObject({ errors: [] });
  expect(seen).toEqual([
    [{ 'a?': "?'$1", b: 'x' }],
    [{ sum: '0.3' }],
    [{ n: 1 }, { n: 3 }],
    [{ big: '9223372036854775807', count: '3' }],
    [{ found: '3' }],
    [{ text: '2030-01-01T12:00:00+02:00' }],
    2,
  ]);
});

test.for([
  ['truncate t', /Create, alter, drop and truncate tables in onStart/],
  ['call commits()', /would commit with it/],
  ['/*!50000 commit */', /cannot run COMMIT/],
  ['lock tables t write', /cannot run LOCK/],
  ['set @@autocommit = 1', /cannot change/],
  [`load data local infile 'secrets.txt' into table t`, /or load a file/],
  ['insert into old values (1)', /Table "old" uses the MyISAM engine.* alter table `old` engine = InnoDB/],
  ['update low_priority t join `old` o on true set o.n = 1', /Table "old" uses the MyISAM engine/],
  ['insert into nowhere values (1)', /nowhere' doesn't exist/],
  ['select nothing from t', /Unknown column/],
  ['select ?', /takes a list of 1 value/],
])('%s pauses the run, and nothing is written', async ([statement, reason]) => {
  const other = await otherDatabase(
    'mysql',
    TABLE,
    'create table old (n int) engine = MyISAM',
    'create procedure commits() commit',
  );
  const writing = tapping(other, ({ payload }, { db }) => db.insert('t', [payload]).then(() => db.query(statement)));
  expect(await (await startRowmill('postgres', [writing])).run('j', rowsUpTo(2))).toMatchObject({
    status: 'paused',
    failedRecords: 0,
    reason: expect.stringMatching(reason),
  });
  expect(await other.column('select n from t union all select n from old')).toEqual([]);
});

test("an open transaction keeps its id for a watermark, whichever job's time zone the connection last had", async () => {
  const other = await otherDatabase('mysql', TABLE);
  const database = await other.handle.open(other.url, { connections: 1 });
  onTestFinished(() => database.close());
  const writer = await connect(other);
  await writer.query('start transaction');
  await writer.query('insert into t values (1)');
  const reader = database.reader({ signal: new AbortController().signal });
  const id = (await reader.openTransactions()).find((each) => each.startsWith(`${writer.threadId} `));
  await database.describeTable('t', { timeZone: 'Asia/Tokyo' });
  expect(await reader.openTransactions()).toContain(id);
});

test('a sink refuses a table that cannot roll back', async () => {
  const other = await otherDatabase('mysql', 'create table t (n int) engine = Aria');
  const saving = job('j', { database: other.handle }).step('s', (s) => s.aggregate(insertInto('t')));
  expect((await (await startRowmill('postgres', [saving])).run('j', rowsUpTo(2))).reason).toMatch(
    'Table "t" uses the Aria engine',
  );
});

test("a stored function's writes are undone with their record, and a handler cannot keep a changed value", async () => {
  const other = await otherDatabase(
    'mysql',
    'create table t (n decimal(3, 1))',
    'create function save(x decimal(3, 1)) returns int begin insert into t values (x); return 1; end',
  );
  const saving = tapping(other, async ({ payload: { n } }, { db }) => {
    await db.query('select save(?)', [n]);
    if (n === 2) throw new RecordError('TWO');
    if (n === 3) await db.query('insert into t select ? / 8', [n]).catch(() => {});
  });
  expect(await (await startRowmill('postgres', [saving])).run('j', rowsUpTo(4))).toMatchObject({ failedRecords: 2 });
  expect(await other.numbers('select n from t order by n')).toEqual([1, 4]);
  expect(await other.numbers('select count(*) from rowmill_receipts')).toEqual([1]);
});

test("a handler's settings, variables and temporary tables end with its record", async () => {
  const other = await otherDatabase('mysql');
  const seen = [];
  const meddling = tapping(other, async (_, { db }) => {
    seen.push(
      (
        await db.query(
          `select @mine as v, @@foreign_key_checks + 0 as keys_on, @@time_zone as zone, @@sql_mode like '%STRICT_ALL%' as strict`,
        )
      ).rows[0],
    );
    await db.query(`set foreign_key_checks = 0, @@session.sql_mode = '', time_zone = '+05:00', @mine = 1`);
    await db.query('create temporary table scratch (n int)');
  });
  expect(await (await startRowmill('postgres', [meddling])).run('j', rowsUpTo(2))).toMatchObject({
    status: 'completed',
  });
  expect(seen[0]).toMatchObject({ v: null, zone: '+00:00', strict: 1 });
  expect(seen[1]).toEqual(seen[0]);
});

test('an On Complete that fails after its DDL has its later writes undone', async () => {
  const other = await otherDatabase('mysql');
  const failing = tapping(other, () => {}).onComplete(async (_, { db }) => {
    await db.query(TABLE);
    await db.insert('t', [{ n: 1 }]);
    throw new Error('no');
  });
  expect(await (await startRowmill('postgres', [failing])).run('j', rowsUpTo(1))).toMatchObject({
    status: 'completed',
    onCompletePhaseException: { message: 'no' },
  });
  expect(await other.column('select n from t')).toEqual([]);
});

test('a deadlock, which undoes the whole transaction, loses and doubles no record', async () => {
  const other = await otherDatabase(
    'mysql',
    TABLE,
    'create table hot (id int primary key, n int)',
    'insert into hot values (1, 0), (2, 0)',
  );
  const rival = await connect(other);
  const gate = createGate();
  let tries = 0;
  const counting = tapping(other, async ({ payload }, { db }) => {
    await db.insert('t', [payload]);
    if (payload.n < 3) return;
    tries++;
    await db.query('update hot set n = n + 1 where id = 1');
    await gate.pass();
    await db.query('update hot set n = n + 1 where id = 2').catch(() => db.insert('t', [{ n: 99 }]));
  });
  const { submit, wait } = await startRowmill('postgres', [counting]);
  // InnoDB undoes the transaction that has written less.
  await rival.query('start transaction');
  await rival.query(`insert into hot values ${upTo(50).map((n) => `(${n + 10}, 0)`)}`);
  await rival.query('update hot set n = n + 10 where id = 2');
  const id = await submit('j', rowsUpTo(3));
  await gate.reached;
  const blocked = rival.query('update hot set n = n + 10 where id = 1');
  gate.open();
  await blocked;
  await rival.query('commit');

  expect(await wait(id)).toMatchObject({ status: 'completed', successfulRecords: 3 });
  expect(tries).toBeGreaterThan(1);
  expect(await other.numbers('select n from t order by n')).toEqual([1, 2, 3]);
  expect(await other.numbers('select n from hot where id < 3')).toEqual([11, 11]);
});

test("a step's timeout fails a slow record alone, but waits out a locked table", async () => {
  const other = await otherDatabase('mysql', TABLE);
  const locker = await connect(other);
  const slow = job('j', { database: other.handle, maxFailedRecords: -1 }).step('s', { timeout: '700ms' }, (s) =>
    s.tap(({ payload: { n } }, { db }) => db.query('insert into t values (? + sleep(?))', [n, n === 2 ? 60 : 0])),
  );
  const { submit, wait, view } = await startRowmill('postgres', [slow]);
  await locker.query('lock tables t write');
  const id = await submit('j', rowsUpTo(3));
  await vi.waitFor(async () => expect(JSON.stringify(await view(id))).toMatch('was locked'), PATIENTLY);
  await locker.query('unlock tables');
  expect(await wait(id)).toMatchObject({ successfulRecords: 2, errors: [{ type: 'TIMEOUT', count: 1 }] });
  expect(await other.numbers('select n from t order by n')).toEqual([1, 3]);
});

const replacing = ({ handle }, step = (s) => s) =>
  job('j', { database: handle, maxFailedRecords: -1, blockSize: 2, maxConcurrency: 1 }).step('s', (s) =>
    step(s).aggregate(replaceTable('t')),
  );

test('a replacement keeps the rows that others refer to, and fails an orphan alone', async () => {
  const other = await otherDatabase(
    'mysql',
    'create table kind (name varchar(9) primary key)',
    'create table t (n int primary key, kind varchar(9) references kind (name), twice int as (n * 2))',
    'create table child (n int references t (n))',
    `insert into kind values ('a'), ('b')`,
    `insert into t (n, kind) values (1, 'a'), (9, 'a')`,
    'insert into child values (1)',
  );
  const { run } = await startRowmill('postgres', [replacing(other)]);
  const rows = [
    { n: 1, kind: 'b' },
    { n: 2, kind: 'B' },
    { n: 3, kind: 'c' },
    { n: 4, kind: null },
    { n: 4, kind: 'a' },
  ];
  expect(await run('j', rows)).toMatchObject({ successfulRecords: 3, failedRecords: 2 });
  const kept = [
    [1, 'b', 2],
    [2, 'B', 4],
    [4, null, 8],
  ];
  expect((await other.rows('select * from t order by n')).map(Object.values)).toEqual(kept);

  expect(await run('j', [{ n: 7 }])).toMatchObject({ status: 'paused', reason: expect.stringMatching(/foreign key/) });
  expect((await other.rows('select * from t order by n')).map(Object.values)).toEqual(kept);
});

test('a table whose default is a zero date can be replaced, and a row that would get it fails', async () => {
  const other = await otherDatabase('mysql', `set sql_mode = ''; create table t (n int, day date not null default 0)`);
  const { run } = await startRowmill('postgres', [replacing(other)]);
  expect(await run('j', [{ n: 1, day: '2030-01-01' }, { n: 2 }])).toMatchObject({ failedRecords: 1 });
  expect(await other.rows('select * from t')).toEqual([{ n: 1, day: '2030-01-01' }]);
});

test('a replacement is refused where it would cascade', async () => {
  const other = await otherDatabase(
    'mysql',
    TABLE,
    'create table child (n int, foreign key (n) references t (n) on delete cascade)',
  );
  const report = await (await startRowmill('postgres', [replacing(other)])).run('j', rowsUpTo(1));
  expect(report.loadingPhaseException.message).toMatch(/would delete or change rows of .*child/);
});

test('a table that is altered during a replacement gets all of the rows, with numbers that go on', async () => {
  const other = await otherDatabase(
    'mysql',
    'create table t (id int auto_increment primary key, n int)',
    'insert into t values (40, 0)',
  );
  const { run, resume } = await startRowmill('postgres', [replacing(other)]);
  const paused = await run('j', [...rowsUpTo(2), { n: 3, note: 'new' }]);
  expect(paused.reason).toMatch('no column for "note"');
  await other.rows(`alter table t add note varchar(9) default 'old'`);
  expect(await resume(paused.batchJobInstanceId)).toMatchObject({ status: 'completed' });
  const rows = await other.rows('select id > 40 as fresh, n, note from t order by n');
  expect(rows.map(Object.values)).toEqual([
    [1, 1, 'old'],
    [1, 2, 'old'],
    [1, 3, 'new'],
  ]);
  expect(await other.column('show tables')).toEqual(['rowmill_receipts', 't']);
});
