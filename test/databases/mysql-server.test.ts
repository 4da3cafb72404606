// One server with the settings that make trouble: a zone with summer time that it cannot name, lax modes, a small packet
// limit, no LOAD DATA LOCAL, and TLS.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { insertInto, job, mysql, sql, upsertInto } from 'rowmill';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createMysqlDatabase, FAST_MARIADB, startMariadb } from '../support/mariadb.ts';
import { startRowmill } from '../support/rowmill.ts';
import type { Server } from '../support/servers.ts';
import { createGate, PATIENTLY } from '../support/waiting.ts';
import { databaseAt, rowsUpTo, upTo } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'rowmill-keys-'));
let server: Server;

beforeAll(async () => {
  for (const name of ['ours', 'theirs']) {
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=database';
    execFileSync('openssl', [...request.split(' '), '-keyout', `${name}.key`, '-out', `${name}.crt`], {
      cwd: folder,
      stdio: 'pipe',
    });
  }
  const settings = {
    default_time_zone: 'SYSTEM',
    sql_mode: 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,ALLOW_INVALID_DATES,EMPTY_STRING_IS_NULL',
    max_allowed_packet: 256 * 1024,
    local_infile: 0,
    ssl_cert: join(folder, 'ours.crt'),
    ssl_key: join(folder, 'ours.key'),
  };
  server = await startMariadb({ ...FAST_MARIADB, ...settings }, { TZ: 'Europe/Berlin' });
});
afterAll(async () => {
  await server.remove();
  rmSync(folder, { recursive: true });
});

const database = async (...statements) => databaseAt(mysql(await createMysqlDatabase(server.url)), ...statements);
const saving = ({ handle }, options = {}) =>
  job('j', { database: handle, maxFailedRecords: -1, ...options }).step('s', (s) => s.aggregate(insertInto('t')));

test('lax modes change no value, and only a row that is past the packet limit fails', async () => {
  const other = await database('create table t (n int, note mediumtext, short varchar(2), day date, doc json)');
  const note = `\\'); -- ${'é'.repeat(5000)}`;
  const rows = upTo(100).map((n) => ({ n, note, short: '', day: '2030-01-01', doc: { n } }));
  Object.assign(rows[10], { short: 'abc' });
  Object.assign(rows[20], { day: '2030-02-30' });
  Object.assign(rows[30], { note: 'x'.repeat(300_000) });
  const { run, failures } = await startRowmill('postgres', [saving(other)]);
  const failed = await failures((await run('j', rows)).batchJobInstanceId);
  expect(failed.map(({ index, errors }) => [index, errors[0].type])).toEqual([
    [11, 'ER_DATA_TOO_LONG'],
    [21, 'INVALID_VALUE'],
    [31, 'TOO_LARGE'],
  ]);
  expect(await other.rows('select * from "t" order by n')).toEqual(rows.filter(({ n }) => ![11, 21, 31].includes(n)));
});

/** In winter, in summer, and twice at 02:30 in Berlin. */
const INSTANTS = ['2020-01-15 12:00:00', '2020-07-15 12:00:00', '2020-10-25 00:30:00', '2020-10-25 01:30:00'];
const secondsOf = (utc) => Date.parse(`${utc}Z`) / 1000;

test.for([
  [undefined, ['2020-01-15 13:00:00', '2020-07-15 14:00:00', '2020-10-25 02:30:00', '2020-10-25 02:30:00']],
  ['America/New_York', ['2020-01-15 07:00:00', '2020-07-15 08:00:00', '2020-10-24 20:30:00', '2020-10-24 21:30:00']],
  ['UTC', INSTANTS],
])("instants are written and read unshifted, with the job's zone %s", async ([timeZone, local]) => {
  const columns = '(n int primary key, at timestamp null, local datetime, stamped datetime default current_timestamp)';
  const other = await database(`create table t ${columns}`, `create table u ${columns}`);
  const read = [];
  const options = { database: other.handle, timeZone };
  const { run } = await startRowmill('postgres', [
    saving(other, options).step('by hand', (s) =>
      s.tap(({ payload: { n, at, local } }, { db }) =>
        db.query('insert into u (n, at, local) values (?, ?, ?)', [n, at, local]),
      ),
    ),
    job('read', options)
      .from(sql('select at from t order by n desc'))
      .step('s', (s) => s.tap(({ payload }) => read.unshift(payload.at))),
  ]);
  const rows = INSTANTS.map((utc, n) => ({ n, at: new Date(`${utc}Z`), local: `${utc}+00` }));
  expect(await run('j', rows)).toMatchObject({ status: 'completed' });
  for (const table of ['t', 'u']) {
    expect(await other.numbers(`select unix_timestamp(at) from ${table} order by n`)).toEqual(INSTANTS.map(secondsOf));
    expect(await other.column(`select local from ${table} order by n`)).toEqual(local);
  }
  const now = new Date().toLocaleString('sv', { timeZone: timeZone ?? 'Europe/Berlin' });
  const [late] = await other.numbers(`select max(abs(timestampdiff(minute, stamped, '${now}'))) from t`);
  expect(late).toBeLessThan(5);
  await run('read');
  expect(read).toEqual(INSTANTS.map((utc) => `${utc}+00`));
});

test('db.query gives a timestamp in UTC, and refuses to guess at one that comes twice', async () => {
  const other = await database(
    'create table t (n int, at timestamp null)',
    `set time_zone = '+00:00'; insert into t values (1, '${INSTANTS[1]}'), (2, '${INSTANTS[2]}')`,
  );
  const read = [];
  const reading = job('j', { database: other.handle, maxFailedRecords: -1 }).step('s', (s) =>
    s.tap(async ({ payload }, { db }) =>
      read.push(...(await db.query('select at from t where n = ?', [payload.n])).rows),
    ),
  );
  expect((await (await startRowmill('postgres', [reading])).run('j', rowsUpTo(2))).errors).toMatchObject([
    { type: 'AMBIGUOUS_TIME' },
  ]);
  expect(read).toEqual([{ at: `${INSTANTS[1]}+00` }]);
});

test('a watermark misses no row when the clocks go back, nor one whose transaction stays open', async () => {
  const other = await database('create table s (id varbinary(4) primary key, changed timestamp(3) null)');
  const writer = await createConnection(other.url);
  onTestFinished(() => writer.destroy());
  await writer.query(`set time_zone = '+00:00'`);
  const add = (id, utc) => writer.query(`insert into s values ('${id}', '2020-10-25 ${utc}')`);
  let [read, broken] = [[], true];
  const sync = job('j', { maxFailedRecords: -1 })
    .from(
      sql('select * from s where id <> ?', { database: other.handle, values: ['x'], watermark: 'changed', key: 'id' }),
    )
    .step('s', (s) =>
      s.tap(({ payload }) => {
        if (broken && String(payload.id) === 'bad') throw new Error('no');
        read.push(String(payload.id));
      }),
    );
  const { run } = await startRowmill('postgres', [sync]);
  async function next() {
    read = [];
    expect((await run('j')).status).toMatch(/^completed/);
    return read;
  }
  await writer.query(`insert into s values ('bad', '2020-01-01'), ('none', null)`);
  await add('a', '00:50:00.001');
  expect(await next()).toEqual(['none', 'a']);
  await add('b', '01:10:00');
  expect(await next()).toEqual(['b']);

  await writer.query('start transaction');
  await add('slow', '08:00:00');
  await other.rows(`insert into s values ('c', '2020-10-26')`);
  expect(await next()).toEqual(['c']);
  await writer.query('commit');
  broken = false;
  expect(await next()).toEqual(['bad', 'slow']);
  expect(await next()).toEqual([]);
});

test.for([
  ['bigint unsigned', ['18446744073709551000', '18446744073709551001']],
  ['decimal(20, 4)', ['1.0001', '1.0002']],
  ['datetime(6)', ['2020-01-01 00:00:00.000001', '2020-01-01 00:00:00.000002']],
  ['date', ['2020-01-01', '2020-01-01']],
])('a watermark of the type %s reads each row once', async ([type, values]) => {
  const other = await database(
    `create table s (id int primary key, changed ${type})`,
    `create table t (id int primary key, changed ${type})`,
  );
  const sync = job('j', { database: other.handle })
    .from(sql('select * from s', { watermark: 'changed', key: 'id' }))
    .step('s', (s) => s.aggregate(upsertInto('t', { key: 'id' })));
  const { run } = await startRowmill('postgres', [sync]);
  expect(await run('j')).toMatchObject({ status: 'completed', totalRecords: 0 });
  for (const [id, value] of values.entries()) {
    await other.rows(`insert into s values (${id}, '${value}')`);
    expect(await run('j')).toMatchObject({ status: 'completed', totalRecords: 1 });
  }
  expect(await other.column('select changed from t order by id')).toEqual(values);
});

test('a user with the least privileges can write, and needs an overlap for a watermark', async () => {
  const other = await database('create table t (n int primary key)');
  const url = Object.assign(new URL(other.url), { username: 'clerk', password: 'p%23ss' }).href;
  const grant = (what) => other.rows(`grant ${what} to clerk@'127.0.0.1' identified by 'p#ss'`);
  await grant('select, insert on t');
  const reading = (name, options) =>
    job(name)
      .from(sql('select n from t', { database: mysql(url), watermark: 'n', key: 'n', ...options }))
      .step('s', (s) => s.tap(() => {}));
  const { run } = await startRowmill('postgres', [
    saving({ handle: mysql(url) }),
    reading('bare'),
    reading('overlap', { overlap: 10 }),
  ]);
  await other.rows(/create table.*/.exec((await run('j', rowsUpTo(1))).inputPhaseException.message)[0]);
  await grant('select, insert, delete on rowmill_receipts');
  expect(await run('j', rowsUpTo(2))).toMatchObject({ status: 'completed' });
  expect((await run('bare')).loadingPhaseException.message).toMatch(/PROCESS privilege.*Give an overlap/);
  expect(await run('overlap')).toMatchObject({ successfulRecords: 2 });
});

test.for([
  ['', 'tls'],
  ['?ssl-mode=DISABLED', 'plain'],
  ['?sslmode=required&charset=utf8mb4', 'tls'],
  ['?ssl-ca=ours.crt', 'tls'],
  ['?ssl-ca=theirs.crt', /cannot be trusted/],
  ['?ssl-mode=VERIFY_CA', /cannot be trusted/],
  ['?ssl-mode=VERIFY_IDENTITY&ssl-ca=ours.crt', /cannot be trusted/],
  ['?ssl={"rejectUnauthorized":true}', /can have only these: ssl-mode/],
  ['_missing', /refused the connection: Unknown database/],
  ['#', /must look like mysql:/],
])('a URL that ends in "%s" gives %s', async ([end, outcome]) => {
  const url = server.url + end.replace(/\w+\.crt/, (name) => join(folder, name)).replace('#', '#x');
  async function way() {
    const [{ Value }] = await (await databaseAt(mysql(url))).rows(`show status like 'Ssl_cipher'`);
    return Value ? 'tls' : 'plain';
  }
  expect(await way().catch(({ message }) => message)).toMatch(outcome);
});

test('a server without TLS is refused if the URL requires it', async () => {
  await expect(databaseAt(mysql(`${await createMysqlDatabase()}?ssl-mode=REQUIRED`))).rejects.toThrow(
    'does not offer TLS',
  );
});

test('a server that is away is waited for, and no record fails', async () => {
  const other = await database('create table t (n int)');
  const gate = createGate();
  const slow = job('j', { database: other.handle }).step('s', (s) =>
    s.tap(async ({ payload }, { db }) => {
      await db.insert('t', [payload]);
      if (payload.n === 2) await gate.pass();
    }),
  );
  const { submit, wait, view } = await startRowmill('postgres', [slow]);
  const id = await submit('j', rowsUpTo(3));
  await gate.reached;
  await server.stop();
  gate.open();
  await vi.waitFor(
    async () => expect(JSON.stringify(await view(id))).toMatch('Cannot reach MySQL at 127.0.0.1'),
    PATIENTLY,
  );
  await server.start();
  expect(await wait(id)).toMatchObject({ status: 'completed', successfulRecords: 3 });
  expect(await other.numbers('select n from t order by n')).toEqual([1, 2, 3]);
});
