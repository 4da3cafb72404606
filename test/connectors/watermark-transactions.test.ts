import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createDatabase, FAST_POSTGRES, type Server, startPostgres } from '../support/servers.ts';
import { PATIENTLY } from '../support/waiting.ts';
import { startSync } from './sync.ts';

let server: Server;
beforeAll(async () => {
  server = await startPostgres({ ...FAST_POSTGRES, max_prepared_transactions: 5, autovacuum_naptime: 1 });
});
afterAll(() => server.remove());

/** Another program's connection, which has run `script`. */
async function connect(url, script = '') {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(script);
  return client;
}

const insert = (id, day) => `insert into t (id, changed) values (${id}, '2020-01-${day}')`;

/** Rowmill reading `t` in a new database of the private server as a user with no privilege. */
async function startRemote(options = {}, setup = '') {
  const url = await createDatabase(server.url);
  const reader = Object.assign(new URL(url), { username: new URL(url).pathname.slice(1), password: 'secret' });
  const admin = await connect(
    url,
    `create table t (id int, changed timestamptz); create user ${reader.username} password 'secret';
     grant select on t to public; ${setup}`,
  );
  return { ...(await startSync('postgres', { url: reader.href, ...options })), url, admin, reader: reader.href };
}

test.each([
  ['timestamptz', (n) => `2020-01-0${n}`],
  ['bigint', (n) => n * 1_000_000],
])('with a %s, a row whose transaction outlasts several runs is read once', async (type, stamp) => {
  const mill = await startSync('postgres', { type });
  await mill.add([1, stamp(1)]);
  await mill.read();
  const slow = await connect(mill.env.DATABASE_URL, `begin; insert into t values (2, '${stamp(2)}')`);
  await mill.add([3, stamp(3)]);
  expect(await mill.read()).toEqual([3]);
  await mill.add([4, stamp(4)]);
  expect([await mill.read(), await mill.read(), await mill.remembered()]).toEqual([[4], [], 3]);
  await slow.query('commit');
  expect([await mill.read(), await mill.read(), await mill.remembered()]).toEqual([[2], [], 1]);
});

test("so is one from another user's transaction that had written nothing during the first run", async () => {
  const mill = await startRemote();
  const slow = await connect(mill.url, 'begin');
  await mill.admin.query(insert(2, 2));
  expect(await mill.read()).toEqual([2]);
  await slow.query(`${insert(1, 1)}; commit`);
  expect([await mill.read(), await mill.read()]).toEqual([[1], []]);
});

test('a transaction is still awaited once it has been prepared', async () => {
  const mill = await startRemote();
  const slow = await connect(mill.url, `begin; ${insert(1, 1)}`);
  await mill.admin.query(insert(2, 2));
  expect(await mill.read()).toEqual([2]);
  await slow.query(`prepare transaction 'slow'`);
  expect([await mill.read(), await mill.read()]).toEqual([[], []]);
  await slow.query(`commit prepared 'slow'`);
  expect([await mill.read(), await mill.read(), await mill.remembered()]).toEqual([[1], [], 1]);
});

test('where some transaction is always open, old rows are forgotten all the same', async () => {
  const mill = await startSync('postgres');
  const writers = [await connect(mill.env.DATABASE_URL, 'begin'), await connect(mill.env.DATABASE_URL, 'begin')];
  const reads = [];
  for (const turn of [0, 1, 2, 3, 4, 5]) {
    const writer = writers[turn % 2];
    await writer.query(`commit; begin; ${insert(2 * turn + 1, 2 * turn + 1)}`);
    await mill.add([2 * turn + 2, `2020-01-${2 * turn + 2}`]);
    reads.push(await mill.read());
  }
  expect(reads).toEqual([[2], [4], [1, 6], [3, 8], [5, 10], [7, 12]]);
  expect(await mill.remembered()).toBe(5);
});

test("the load's own transaction, a source's cursor and other databases do not hold the watermark back", async () => {
  const values = async ({ db }) => [(await db.query('select 1')).rowCount];
  const mill = await startSync('postgres', { query: 'select * from t where id >= $1', values });
  await mill.add([1, '2020-01-01'], [2, '2020-01-02']);
  await connect(await createDatabase(), 'begin');
  for await (const _ of mill.engine.database.cursor({ text: 'select 1', values: [] })) {
    expect([await mill.read(), await mill.remembered()]).toEqual([[1, 2], 1]);
  }
});

test('nor does autovacuum', async () => {
  const mill = await startRemote(
    {},
    `${insert(1, 1)}; ${insert(2, 2)};
     create table big with (autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 1)
     as select generate_series(1, 100000)`,
  );
  await mill.admin.end();
  const watcher = await connect(mill.url);
  const vacuuming = async () => {
    const { rowCount } = await watcher.query(`select from pg_stat_activity where query like 'autovacuum:%big%'`);
    expect(rowCount).toBe(1);
  };
  await vi.waitFor(vacuuming, PATIENTLY);
  expect([await mill.read(), await mill.remembered()]).toEqual([[1, 2], 1]);
  await vacuuming();
});

async function expectOverlapToBeNeeded(mill, reason) {
  expect((await mill.run('sync')).loadingPhaseException.message).toBe(
    `sql: the database does not show which transactions are open (${reason}), so the watermark could pass rows that ` +
      "are committed late. Give an overlap that covers the longest, such as overlap: '1h'.",
  );
  const patient = await startSync('postgres', { url: mill.reader, overlap: '1h' });
  expect([await patient.read(), await patient.read()]).toEqual([[1], []]);
}

test('a user who may not see the locks must give an overlap', async () => {
  const mill = await startRemote({}, `${insert(1, 1)}; revoke select on pg_locks from public`);
  await expectOverlapToBeNeeded(mill, 'permission denied for view pg_locks');
});

// Last, because it turns the server into a replica.
test('a replica needs an overlap', async () => {
  const mill = await startRemote({}, insert(1, 1));
  await server.stop();
  writeFileSync(join(server.directory, 'data', 'standby.signal'), '');
  await server.start();
  await expectOverlapToBeNeeded(mill, 'it is a replica');
});
