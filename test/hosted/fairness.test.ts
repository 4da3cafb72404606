import pg from 'pg';
import { insertInto, job, sql, upsertInto } from 'rowmill';
import { expect, onTestFinished, test, vi } from 'vitest';
import { viewRun } from '../../packages/engine/src/index.ts';
import { column, createGate, PATIENTLY, upTo } from '../engine/support.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase } from '../support/servers.ts';

const rows = (count) => upTo(count).map((id) => ({ id }));
const quick = job('quick', { blockSize: 1 }).step('save', (s) => s.aggregate(insertInto('free')));
const TABLES = `create table free (id int); create table locked (id int primary key, note text default 'x')`;

async function lockTable(rowmill) {
  const client = new pg.Client(rowmill.env.DATABASE_URL);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query('begin; lock table locked');
  return { pid: client.processID, unlock: () => client.query('commit') };
}

const reasonBecomes = (rowmill, id, reason) =>
  vi.waitFor(async () => expect((await viewRun(rowmill.engine, id)).reason).toMatch(reason), PATIENTLY);

test('a run that waits for a lock says so, and its handler runs once while nobody needs its place', async () => {
  let calls = 0;
  const writer = job('j').step('save', (s) =>
    s.tap((_, { db }) => db.query('insert into locked values ($1)', [++calls])),
  );
  const rowmill = await startRowmill('postgres', [writer]);
  await rowmill.exec(TABLES);
  const { pid, unlock } = await lockTable(rowmill);
  const id = await rowmill.submit('j', [1]);
  await reasonBecomes(
    rowmill,
    id,
    `Step "save" is waiting for a lock on public.locked, behind Postgres process ${pid}.`,
  );
  await unlock();
  expect(await rowmill.wait(id)).toMatchObject({ status: 'completed', reason: null });
  expect(await column(rowmill, 'select id from locked')).toEqual([1]);
});

test('jobs of every kind that wait for a lock give way to another job, say why, and lose nothing', async () => {
  const small = { blockSize: 1 };
  const count = (db) => db.query('select count(*) from locked');
  const locked = [
    job('verb', small).step('s', (s) => s.tap((_, { db }) => count(db))),
    job('upsert', small).step('s', (s) => s.aggregate(upsertInto('locked', { key: 'id' }))),
    job('group').step('s', (s) => s.aggregate((_, { db }) => count(db), { size: 100 })),
    job('start')
      .onStart(({ db }) => count(db).then(() => {}))
      .step('s', (s) => s.tap(() => {})),
    job('end')
      .step('s', (s) => s.tap(() => {}))
      .onComplete((_, { db }) => count(db)),
    job('query')
      .from(sql('select * from locked where id < 0'))
      .step('s', (s) => s.tap(() => {})),
  ];
  const rowmill = await startRowmill('postgres', [...locked, quick], { concurrency: 1 });
  await rowmill.exec(TABLES);
  const { unlock } = await lockTable(rowmill);
  const names = ['verb', 'upsert', 'group', 'start', 'end', 'query'];
  const ids = await Promise.all(names.map((name) => rowmill.submit(name, name === 'query' ? undefined : rows(6))));
  await Promise.all(ids.map((id) => reasonBecomes(rowmill, id, /a lock on public\.locked|a connection to Postgres/)));

  expect(await rowmill.run('quick', rows(10))).toMatchObject({ status: 'completed', successfulRecords: 10 });
  await unlock();
  const reports = await Promise.all(ids.map(rowmill.wait));
  expect(reports.map((report) => [report.status, report.successfulRecords, report.failedOnCompletePhase])).toEqual(
    [6, 6, 6, 6, 6, 0].map((successful) => ['completed', successful, false]),
  );
  expect(await column(rowmill, 'select id from locked order by 1')).toEqual(upTo(6));
});

test('jobs that wait for a slow API, one of them inside transactions, leave room for another', async () => {
  const api = createGate();
  let waiting = 0;
  const slow = (name, first) =>
    job(name, { blockSize: 1 }).step('call', (s) =>
      s.tap(async (_, { db }) => {
        await first(db);
        waiting++;
        await api.pass();
      }),
    );
  const jobs = [slow('a', (db) => db.query('select 1')), slow('b', () => {}), quick];
  const rowmill = await startRowmill('postgres', jobs, { roles: ['dispatcher', 'aggregator', 'tracker'] });
  await startRowmill('postgres', jobs, { roles: ['worker'], env: rowmill.env });
  await rowmill.exec(TABLES);
  const ids = [await rowmill.submit('a', upTo(8))];
  await vi.waitFor(() => expect(waiting).toBe(4), PATIENTLY);
  ids.push(await rowmill.submit('b', upTo(8)));
  await vi.waitFor(() => expect(waiting).toBe(5), PATIENTLY);

  expect(await rowmill.run('quick', rows(10))).toMatchObject({ successfulRecords: 10 });
  expect(waiting).toBe(5);
  api.open();
  for (const id of ids) expect(await rowmill.wait(id)).toMatchObject({ successfulRecords: 8 });
});

test('forty jobs that each hold a transaction and need more connections end within fourteen', async () => {
  const url = await createDatabase();
  const jobs = upTo(40).map((n) =>
    job(`j${n}`)
      // Half take the transaction before the cursor, and half after it.
      .from(
        sql('select generate_series(1, $1::int) as id', {
          values: ({ db }) => (n % 2 ? [3] : db.query('select').then(() => [3])),
        }),
        {
          filter: (_, { db }) => db.query('select').then(() => true),
        },
      )
      .step('s', (s) =>
        s.stream(async (records, { db }) => {
          await db.query('select pg_sleep(0.02)');
          for await (const { payload } of records) await db.insert('free', [payload]);
        }),
      ),
  );
  const rowmill = await startRowmill('postgres', jobs, { env: { DATABASE_URL: url } });
  await rowmill.exec(TABLES);
  let most = 0;
  const countConnections = async () => {
    const { housekeeping } = rowmill.engine.database;
    const { rowCount } = await housekeeping.query(
      'select from pg_stat_activity where datname = current_database() and usename is not null',
    );
    most = Math.max(most, rowCount);
    return (await housekeeping.query(`select from rowmill.runs where status = 'completed'`)).rowCount;
  };
  await Promise.all(upTo(40).map((n) => rowmill.submit(`j${n}`)));
  await expect.poll(countConnections, PATIENTLY).toBe(40);
  expect(await column(rowmill, 'select count(*)::int from free')).toEqual([120]);
  expect(most).toBeLessThanOrEqual(14);
});
