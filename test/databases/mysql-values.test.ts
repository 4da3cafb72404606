import fc from 'fast-check';
import { insertInto, job, sql, upsertInto } from 'rowmill';
import { describe, expect, test } from 'vitest';
import { startRowmill } from '../support/rowmill.ts';
import { otherDatabase, upTo } from './support.ts';

/** A column's type, a value that MySQL would change, and one that it keeps, with what is then read. */
const CASES = [
  ['int', 1.5, ' 7 ', 7],
  ['int', 'xyz', '-7', -7],
  ['int', 2 ** 31, 0, 0],
  ['bigint unsigned', -1, 2n ** 64n - 1n, '18446744073709551615'],
  ['decimal(5, 2)', '1.005', '1.500', '1.50'],
  ['decimal(40, 10)', 'NaN', '123456789012345678901234567890.0000000001', '123456789012345678901234567890.0000000001'],
  ['float(5, 2)', 1.005, 1.25, 1.25],
  ['float', 1e39, 1234567.9, 1234567.9],
  ['double', Number.POSITIVE_INFINITY, 0.1 + 0.2, 0.30000000000000004],
  ['varchar(3)', 'abcd', '😀é\\', '😀é\\'],
  ['varchar(3)', 'abc ', '\\N', '\\N'],
  ['varchar(9) character set latin1', 'a😀', 'NULL\té', 'NULL\té'],
  ['text character set utf8mb3', 'a😀', "'\r\n", "'\r\n"],
  ['date', '0000-00-00', '2030-04-03', '2030-04-03'],
  ['date', '2030-02-30', new Date('2030-04-03T12:00Z'), '2030-04-03'],
  ['date', '2030-04-03 12:00', '2030-04-03T00:00:00', '2030-04-03'],
  ['datetime', '2030-04-03 12:00:00.5', '2030-04-03T12:00:00.000+02:00', '2030-04-03 10:00:00'],
  ['datetime(3)', '2030-04-03 12:00:00.1234', new Date('2030-04-03T12:00:00.120Z'), '2030-04-03 12:00:00.12'],
  ['timestamp(6) not null', null, '2030-04-03 12:00:00.000001-01', '2030-04-03 13:00:00.000001+00'],
  ['timestamp null', '1960-01-01', '2030-04-03', '2030-04-03 00:00:00+00'],
  ['time', '1230', '-100:30', '-100:30:00'],
  ['time', '12:30:00.5', '12:30:00.0', '12:30:00'],
  ['year', 24, 2024, 2024],
  ['year', '0024', '1901', 1901],
  [`enum('a', 'b''s')`, 2, "b's", "b's"],
  [`enum('a', 'b')`, 'A', null, null],
  [`set('a', 'b')`, 'a,c', '', ''],
  ['boolean', 0.5, true, 1],
  ['bit(10)', 1024, 513, 513],
  ['binary(2)', Buffer.from([1]), Buffer.from([0, 255]), Buffer.from([0, 255])],
  ['varbinary(2)', Buffer.alloc(3), Buffer.alloc(0), Buffer.alloc(0)],
  ['json', '{', { n: 2n ** 70n, text: '😀' }, { n: 2n ** 70n, text: '😀' }],
  ['int not null', null, 1, 1],
];
const ROWS_TO_LOAD = 150;

const WAYS = {
  insertInto: (s) => s.aggregate(insertInto('t')),
  upsertInto: (s) => s.aggregate(upsertInto('t', { key: 'id' })),
  'db.insert': (s) => s.tap(({ payload }, { db }) => db.insert('t', [payload])),
  'db.query': (s) =>
    s.tap(({ payload }, { db }) =>
      db.query(`insert into t values (${Object.keys(payload).fill('?')})`, Object.values(payload)),
    ),
};

describe.for(Object.keys(WAYS))('%s', (way) => {
  test('fails each record that MySQL would change, and writes the others exactly', async () => {
    const other = await otherDatabase(
      'mysql',
      `create table t (id int primary key, ${CASES.map(([type], at) => `c${at} ${type}`)})`,
    );
    const rowOf = (id, value) => ({ id, ...Object.fromEntries(CASES.map((each, at) => [`c${at}`, value(each, at)])) });
    // One bad row to a block, so that each meets the bulk load alone.
    const good = way === 'insertInto' ? 9 : 1;
    const rows = CASES.flatMap((_, bad) =>
      upTo(good + 1).map((n) => rowOf(bad * 10 + n, (each, at) => each[at === bad && n === 2 ? 1 : 2])),
    );
    const save = job('j', { database: other.handle, maxFailedRecords: -1, blockSize: good + 1 }).step('s', WAYS[way]);
    const { run, failures } = await startRowmill('postgres', [save]);

    const report = await run('j', rows);
    expect(report.status, report.reason).toBe('completed_with_failures');
    const failed = (await failures(report.batchJobInstanceId)).map(({ input }) => CASES[Math.floor(input.id / 10)]);
    expect(failed).toEqual(CASES);
    const stored = await other.rows('select * from t');
    expect(stored).toHaveLength(CASES.length * good);
    for (const row of stored) expect(row).toEqual(rowOf(row.id, (each) => each[3]));
  });
});

test('a bulk load drops no duplicate, orphan or checked row silently, and each fails alone', async () => {
  const other = await otherDatabase(
    'mysql',
    'create table parent (id int primary key)',
    'insert into parent values (1)',
    'create table t (id int primary key, parent int references parent (id), note varchar(50), check (id <> 70))',
    `create trigger no_90 before insert on t for each row if new.id = 90 then signal sqlstate '45000' set message_text = 'not 90'; end if`,
  );
  const rows = upTo(ROWS_TO_LOAD).map((n) => ({
    id: n === 30 ? 29 : n,
    parent: n === 50 ? 2 : 1,
    note: 'x'.repeat(40),
  }));
  const save = job('j', { database: other.handle, maxFailedRecords: -1 }).step('s', (s) =>
    s.aggregate(insertInto('t')),
  );
  const { run, failures } = await startRowmill('postgres', [save]);
  const failed = await failures((await run('j', rows)).batchJobInstanceId);
  expect(failed.map(({ index, errors }) => [index, errors[0].type])).toEqual([
    [30, 'ER_DUP_ENTRY'],
    [50, 'ER_NO_REFERENCED_ROW_2'],
    [70, 'ER_CONSTRAINT_FAILED'],
    [90, 'ER_SIGNAL_EXCEPTION'],
  ]);
  expect(await other.numbers('select count(*) from t')).toEqual([ROWS_TO_LOAD - 4]);
});

test('a row without its auto-increment number gets the next, and a 0 stays', async () => {
  const other = await otherDatabase(
    'mysql',
    'create table t (id int auto_increment primary key, n int)',
    'insert into t values (default, 1)',
  );
  const save = job('j', { database: other.handle })
    .step('sink', (s) => s.aggregate(insertInto('t')))
    .onComplete((_, { db }) => db.query('insert into t values (default, ?), (DEFAULT, ?)', [5, 6]));
  await (await startRowmill('postgres', [save])).run('j', [{ id: null, n: 2 }, { id: 0, n: 3 }, { n: 4 }]);
  expect(await other.numbers('select n from t order by id')).toEqual([3, 1, 2, 4, 5, 6]);
});

test("a look-up of a character that the column's character set lacks fails its record alone", async () => {
  const other = await otherDatabase('mysql', 'create table t (name varchar(9) character set utf8mb3)');
  const look = job('j', { database: other.handle, maxFailedRecords: -1 }).step('s', (s) =>
    s.tap(({ payload }, { db }) => db.query('select 1 from t where name = ?', [payload.name])),
  );
  const report = await (await startRowmill('postgres', [look])).run('j', [{ name: '😀' }, { name: 'é' }]);
  expect(report).toMatchObject({ successfulRecords: 1, failedRecords: 1 });
});

test('an upsert changes only the row with exactly its key, and only the columns that it has', async () => {
  const other = await otherDatabase(
    'mysql',
    'create table t (code varchar(9) primary key, email varchar(9) unique, a int, b int default 5)',
    `insert into t values ('abc', 'x', 1, 1), ('def', 'y', 1, 1)`,
  );
  const save = job('j', { database: other.handle, maxFailedRecords: -1 }).step('s', (s) =>
    s.aggregate(upsertInto('t', { key: 'code' })),
  );
  const { run, failures } = await startRowmill('postgres', [save]);
  const report = await run('j', [
    { code: 'ABC', a: 2 },
    { code: 'abc ', a: 2 },
    { code: 'new', email: 'x', a: 2 },
    { code: 'def', email: 'x' },
    { code: 'def', a: 3 },
    { code: 'ghi', a: 4 },
    { code: 'ghi', email: 'z' },
  ]);
  const failed = await failures(report.batchJobInstanceId);
  expect(failed.map(({ index, errors }) => [index, errors[0].type])).toEqual(upTo(4).map((n) => [n, 'ER_DUP_ENTRY']));
  expect(failed[0].errors[0].message).toMatch("The row with code 'ABC' clashes");
  expect((await other.rows('select * from t order by code')).map(Object.values)).toEqual([
    ['abc', 'x', 1, 1],
    ['def', 'y', 3, 1],
    ['ghi', 'z', 4, 5],
  ]);
});

test('every type is copied unchanged from one table to another', async () => {
  const columns = `id int primary key, f float, d double, n decimal(30, 10), b bit(64), j json, g geometry, u uuid, ip inet6,
    s set('a', 'b'), t time(6), ts timestamp(6) null, dt datetime(6), y year, raw blob, flag boolean`;
  const source = await otherDatabase(
    'mysql',
    `create table t (${columns})`,
    `insert into t values (1, 16777215, 1e-300, 0.10, ~0, '{"a": 1.10}', ST_GeomFromText('POINT(1 2)', 4326), uuid(), '::1',
       'a,b', '-838:59:58.000001', '2030-01-01 00:00:00.000001', '0001-01-01 00:00:00.5', 1901, x'00ff5c', 7),
     (2, 1.17549435e-38, -0.1, -1, 0, '"123"', null, null, null, '', '00:00', null, '9999-12-31', null, '', false),
     (3, null, null, null, null, 'null', null, null, null, null, null, null, null, null, null, null)`,
  );
  const target = await otherDatabase('mysql', `create table t (${columns})`);
  const copy = job('j', { database: target.handle })
    .from(sql('select * from t', { database: source.handle }))
    .step('s', (s) => s.aggregate(insertInto('t')));
  expect(await (await startRowmill('postgres', [copy])).run('j')).toMatchObject({ successfulRecords: 3 });
  const checksum = async ({ rows }) => (await rows('checksum table t'))[0].Checksum;
  expect(await target.rows('select *, concat(j) as text from t')).toEqual(
    await source.rows('select *, concat(j) as text from t'),
  );
  expect(await checksum(target)).toBe(await checksum(source));
});

test('any text arrives as it is, through a bulk load, an INSERT and a parameter', async () => {
  const other = await otherDatabase('mysql', 'create table t (way int, id int, note text, primary key (way, id))');
  const pieces = fc.constantFrom(
    '\\',
    "'",
    '"',
    '`',
    '\t',
    '\n',
    '\r',
    '\\N',
    'NULL',
    '?',
    '$1',
    '\x1a',
    '😀',
    '\ufeff',
    ' ',
    '--',
    'a',
  );
  const notes = fc.sample(fc.string({ unit: pieces }), { numRuns: 300, seed: 16 });
  const save = job('j', { database: other.handle })
    .step('load', (s) => s.map(({ payload }) => ({ ...payload, way: 1 })).aggregate(insertInto('t')))
    .step('insert', (s) =>
      s.map(({ payload }) => ({ ...payload, way: 2 })).aggregate(upsertInto('t', { key: ['way', 'id'] })),
    )
    .step('bind', (s) =>
      s.tap(({ payload }, { db }) => db.query('insert into t values (3, $2, $1)', [payload.note, payload.id])),
    );
  await (await startRowmill('postgres', [save])).run(
    'j',
    notes.map((note, id) => ({ id, note })),
  );
  expect(await other.column('select note from t order by way, id')).toEqual([...notes, ...notes, ...notes]);
});
