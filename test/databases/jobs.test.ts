import { readdirSync } from 'node:fs';
import { filePerRecord, insertInto, job, postgres, RecordError, replaceTable, sql, upsertInto } from 'rowmill';
import { testJob } from 'rowmill/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import loans from '../../examples/loans/job.ts';
import { createFolder } from '../support/processes.ts';
import { envFor, startRowmill } from '../support/rowmill.ts';
import { createDatabase, startPgBouncer } from '../support/servers.ts';
import { KINDS, otherDatabase, rowsUpTo, upTo } from './support.ts';

const TABLE = 'create table t (n integer primary key, note varchar(20), check (n <> 3))';

describe.for(KINDS)('on %s', (kind) => {
  test.for(['postgres', 'embedded'])(
    "hooks, db and a sink use the job's database, with a ledger on %s",
    async (backend) => {
      const other = await otherDatabase(kind, 'create table log (n integer)');
      const save = job('save', { database: other.handle, maxFailedRecords: -1, blockSize: 4 })
        .onStart(async ({ db }) => void (await db.query(TABLE)))
        .step('log', (s) =>
          s.tap(async ({ payload }, { db }) => {
            await db.insert('log', [payload]);
            if (payload.n === 5) throw new RecordError('FIVE');
          }),
        )
        .step('save', (s) => s.aggregate(insertInto('t')))
        .onComplete(({ successfulRecords }, { db }) => db.insert('log', [{ n: 100 + successfulRecords }]));
      const { run, failures, sql: ledger } = await startRowmill(backend, [save]);

      const report = await run('save', rowsUpTo(10));
      expect(report).toMatchObject({
        status: 'completed_with_failures',
        successfulRecords: 8,
        failedOnCompletePhase: false,
      });
      expect((await failures(report.batchJobInstanceId)).map(({ index }) => index)).toEqual([3, 5]);
      expect(await other.numbers('select n from t order by n')).toEqual([1, 2, 4, 6, 7, 8, 9, 10]);
      expect(await other.numbers('select n from log order by n')).toEqual([1, 2, 3, 4, 6, 7, 8, 9, 10, 108]);
      expect(await other.column('select left(run, 16) from rowmill_receipts')).toEqual([report.batchJobInstanceId]);
      expect(await ledger(`select to_regclass('t') as t, count(*) from rowmill.prepared_changes`)).toEqual([
        { t: null, count: '0' },
      ]);
    },
  );

  test('each step writes its own database, and a query reads a third', async () => {
    const source = await otherDatabase(kind, 'create table s (n integer)', 'insert into s values (1), (2), (4)');
    const target = await otherDatabase(kind, TABLE, 'insert into t (n) values (9)');
    const copy = job('copy')
      .from(sql('select n from s order by n', { database: source.handle }))
      .step('there', { database: target.handle }, (s) => s.aggregate(replaceTable('t')))
      .step('here', (s) => s.aggregate(replaceTable('own')));
    const rowmill = await startRowmill('postgres', [copy]);
    await rowmill.exec('create table own (n integer)');

    expect(await rowmill.run('copy')).toMatchObject({ status: 'completed', successfulRecords: 3 });
    expect(await target.numbers('select n from t order by n')).toEqual([1, 2, 4]);
    expect(await rowmill.sql('select sum(n) from own')).toEqual([{ sum: '7' }]);
    const tables = `select table_name from information_schema.tables where table_name like 'rowmill_stage%'
      and ${kind === 'mysql' ? 'table_schema = database()' : 'true'}`;
    expect(await target.column(tables)).toEqual([]);
    await expect(source.rows('select * from rowmill_receipts')).rejects.toThrow(/exist/);
  });

  test('a replacement that would shrink the table pauses with its rows kept, and force publishes them', async () => {
    const other = await otherDatabase(
      kind,
      'create table t (n integer)',
      `insert into t values ${upTo(60).map((n) => `(${n})`)}`,
    );
    const { run, resume } = await startRowmill('postgres', [
      job('replace', { database: other.handle }).step('save', (s) => s.aggregate(replaceTable('t'))),
    ]);
    const { status, batchJobInstanceId: id } = await run('replace', rowsUpTo(2));
    expect([status, await other.numbers('select count(*) from t')]).toEqual(['paused', [60]]);
    expect(await resume(id, { force: true })).toMatchObject({ status: 'completed' });
    expect(await other.numbers('select n from t order by n')).toEqual([1, 2]);
  });

  test('a user who may not make a staging table is told what to be granted', async () => {
    const other = await otherDatabase(kind, TABLE);
    const database = await other.handle.open(other.url, { connections: 1 });
    await database.receipts.ensure().finally(() => database.close());
    const username = `clerk_${new URL(other.url).pathname.slice(1)}`;
    const user = kind === 'mysql' ? `${username}@'127.0.0.1'` : username;
    await other.rows(`create user ${user} ${kind === 'mysql' ? 'identified by' : 'password'} 'x'`);
    for (const table of ['t', 'rowmill_receipts'])
      await other.rows(`grant select, insert, delete on ${table} to ${user}`);
    const url = Object.assign(new URL(other.url), { username, password: 'x' }).href;
    const { run, logs } = await startRowmill('postgres', [
      job('j', { database: { ...other.handle, url } }).step('s', (s) => s.aggregate(replaceTable('t'))),
    ]);
    const { message } = (await run('j', rowsUpTo(1))).loadingPhaseException;
    expect(message).toMatch(/^Replacing table "t" needs a staging table.* grant .*create/);
    expect(logs.filter(({ msg }) => msg.includes('could not be removed'))).toEqual([]);
  });

  test('a retried upsert does not undo a later record', async () => {
    const other = await otherDatabase(kind, TABLE);
    let broken = true;
    const upsert = job('upsert', { database: other.handle, maxFailedRecords: -1 }).step('save', (s) =>
      s
        .tap(({ payload }) => {
          if (broken && payload.note === 'old') throw new RecordError('NO');
        })
        .aggregate(upsertInto('t', { key: 'n' })),
    );
    const { run, retry } = await startRowmill('postgres', [upsert]);
    const first = await run('upsert', [
      { n: 1, note: 'old' },
      { n: 1, note: 'new' },
      { n: 2, note: 'old' },
    ]);
    broken = false;
    expect(await retry(first.batchJobInstanceId)).toMatchObject({ successfulRecords: 2, supersededRecords: 1 });
    expect(await other.column('select note from t order by n')).toEqual(['new', 'old']);
  });

  test("a handler's submit commits with its record, once for a key", async () => {
    const other = await otherDatabase(kind, TABLE);
    const seen = [];
    const parent = job('parent', { database: other.handle, maxFailedRecords: -1 }).step('s', (s) =>
      s.tap(async ({ payload }, { db, submit }) => {
        await submit('child', [payload], { idempotencyKey: `key ${Math.min(payload.n, 4)}` });
        await db.insert('t', [payload]);
      }),
    );
    const child = job('child').step('s', (s) => s.tap(({ payload }) => seen.push(payload.n)));
    const { run, wait, sql: ledger } = await startRowmill('postgres', [parent, child]);
    await run('parent', rowsUpTo(5));
    for (const { id } of await ledger(`select id from rowmill.runs where job = 'child'`)) await wait(id);
    expect(seen.sort()).toEqual([1, 2, 4]);
  });

  test('a stream, a generator that writes, and a file for each record work beside it', async () => {
    const other = await otherDatabase(kind, 'create table log (n integer)');
    const folder = createFolder();
    const mixed = job('mixed', { database: other.handle, maxFailedRecords: -1, blockSize: 2 })
      .from(async function* ({ db }) {
        await db.insert('log', [{ n: 0 }]);
        yield* rowsUpTo(5);
      })
      .step('stream', (s) =>
        s.stream(async (records, { db }) => {
          for await (const record of records)
            record.index === 2 ? record.fail(new Error('no')) : await db.insert('log', [record.payload]);
        }),
      )
      .step('files', (s) => s.aggregate(filePerRecord(folder, ({ payload }) => `${Math.min(payload.n, 4)}.json`)));
    const report = await (await startRowmill('postgres', [mixed])).run('mixed');
    expect(report).toMatchObject({ successfulRecords: 3, steps: { stream: { failed: 1 }, files: { failed: 1 } } });
    expect(await other.numbers('select n from log order by n')).toEqual([0, 1, 3, 4, 5]);
    expect(readdirSync(folder).sort()).toEqual(['1.json', '3.json', '4.json']);
  });

  test('a database in uses can be read, and a write pauses the run', async () => {
    const other = await otherDatabase(kind, TABLE, `insert into t values (1, 'one')`);
    const notes = [];
    const reading = job('reading', { uses: { erp: other.handle } }).step('s', (s) =>
      s.tap(async ({ payload }, { erp }) => notes.push((await erp.query(payload.text)).rows)),
    );
    const { run } = await startRowmill('postgres', [reading]);
    expect(await run('reading', [{ text: 'select note from t' }])).toMatchObject({ status: 'completed' });
    expect(notes).toEqual([[{ note: 'one' }]]);
    expect(await run('reading', [{ text: 'delete from t' }])).toMatchObject({
      status: 'paused',
      reason: expect.stringMatching(/read/),
    });
    expect(await other.numbers('select n from t')).toEqual([1]);
  });

  test('testJob uses a stand-in for a database that has no URL', async () => {
    const other = await otherDatabase(kind);
    const database = { ...other.handle, url: undefined };
    const saving = job('saving', { database, uses: { same: database } })
      .from(sql('select n from nowhere', { url: undefined }))
      .step('save', (s) => s.tap((_, { same }) => same.query('select 1')).aggregate(insertInto('t')));
    for (const options of [{}, { database: other.handle }]) {
      const { report, db } = await testJob(saving, {
        ...options,
        setup: `${TABLE}; insert into t (n) values (7)`,
        input: rowsUpTo(2),
      });
      expect(report.status).toBe('completed');
      await db.insert('t', [{ n: 8 }]);
      expect((await db.query('select n from t order by n')).rows).toEqual([{ n: 1 }, { n: 2 }, { n: 7 }, { n: 8 }]);
    }
    expect(await other.numbers('select count(*) from t')).toEqual([4]);
  });
});

test('a database with no URL fails the run, and does not fall back on another', async () => {
  const { run } = await startRowmill('postgres', [
    job('j', { database: postgres(undefined) }).step('s', (s) => s.aggregate(insertInto('t'))),
  ]);
  expect((await run('j', rowsUpTo(1))).inputPhaseException.message).toMatch(/^postgres\(\) was given no URL/);
});

test("a handle for the ledger's own database needs no receipts", async () => {
  const env = await envFor('postgres');
  const saving = job('j', { database: postgres(env.DATABASE_URL.replace('postgres:', 'postgresql:')) }).step('s', (s) =>
    s.aggregate(insertInto('t')),
  );
  const rowmill = await startRowmill('postgres', [saving], { env });
  await rowmill.exec(TABLE);
  expect(await rowmill.run('j', rowsUpTo(2))).toMatchObject({ status: 'completed' });
  expect(await rowmill.sql(`select to_regclass('rowmill_receipts') as found`)).toEqual([{ found: null }]);
});

test('a deferred constraint in another Postgres fails its record alone', async () => {
  const other = await otherDatabase(
    'postgres',
    'create table t (n integer unique deferrable initially deferred)',
    'insert into t values (2)',
  );
  const saving = job('j', { database: other.handle, maxFailedRecords: -1 }).step('s', (s) =>
    s.tap(({ payload }, { db }) => db.insert('t', [payload])),
  );
  expect(await (await startRowmill('postgres', [saving])).run('j', rowsUpTo(4))).toMatchObject({
    successfulRecords: 3,
    errors: [{ type: '23505' }],
  });
  expect(await other.numbers('select n from t order by n')).toEqual([1, 2, 3, 4]);
});

test('a user who may not create the receipts is given the statement, and needs none to read', async () => {
  const other = await otherDatabase('postgres', TABLE);
  const user = `clerk_${new URL(other.url).pathname.slice(1)}`;
  await other.rows(`create user ${user} password 'x'`);
  await other.rows(`grant select, insert on t to ${user}`);
  const database = postgres(Object.assign(new URL(other.url), { username: user, password: 'x' }).href);
  const { run } = await startRowmill('postgres', [
    job('writes', { database }).step('s', (s) => s.aggregate(insertInto('t'))),
    job('reads', { database }).step('s', (s) => s.tap((_, { db }) => db.query('select * from t'))),
  ]);
  expect(await run('reads', rowsUpTo(1))).toMatchObject({ status: 'completed' });
  const [statement] = /create table.*/.exec((await run('writes', rowsUpTo(1))).inputPhaseException.message);
  await other.rows(statement);
  await other.rows(`grant select, insert, delete on rowmill_receipts to ${user}`);
  expect(await run('writes', rowsUpTo(1))).toMatchObject({ status: 'completed' });
});

test('DATABASE_URL may be a pooler in transaction mode, whose connections are left as they were', async () => {
  const pooler = await startPgBouncer(await createDatabase(), {
    pool_mode: 'transaction',
    default_pool_size: 3,
    server_round_robin: 1,
  });
  onTestFinished(pooler.remove);
  const saving = job('j', { maxFailedRecords: -1, blockSize: 5, maxConcurrency: 1, timeZone: 'Asia/Tokyo' })
    .onStart(async ({ db }) => void (await db.query(TABLE)))
    .from(sql('select generate_series(1, 20) as n'))
    .step('meddle', { timeout: '2s' }, (s) =>
      s.tap(async ({ payload: { n } }, { db }) => {
        if (n === 7) await db.query('select pg_sleep(60)');
        for (const text of ['set work_mem = 999', 'prepare mine as select', `select pg_advisory_lock(${n})`])
          await db.query(text);
      }),
    )
    .step('save', (s) => s.aggregate(replaceTable('t')));
  const env = { ROWMILL_LEDGER_URL: (await envFor('postgres')).DATABASE_URL, DATABASE_URL: pooler.url };
  const report = await (await startRowmill('postgres', [saving], { env })).run('j');
  expect(report).toMatchObject({ successfulRecords: 18, errors: [{ type: 'TIMEOUT' }, { type: '23514' }] });

  const database = await postgres(pooler.url).open(pooler.url, { connections: 1 });
  onTestFinished(() => database.close());
  const left = `select (select count(*) from t) as rows, (select count(*) from pg_prepared_statements) as prepared,
    current_setting('work_mem') as memory, current_setting('TimeZone') as zone,
    (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()) as locks`;
  for (const _ of upTo(3)) {
    expect((await database.execute(left)).rows).toEqual([
      { rows: '18', prepared: '0', memory: '4MB', zone: 'UTC', locks: '0' },
    ]);
  }
});

test('a source whose url is not set fails the load, and does not read the ledger', async () => {
  const { run } = await startRowmill('postgres', [
    job('j')
      .from(sql('select 1', { url: undefined }))
      .step('s', (s) => s.tap(() => {})),
  ]);
  expect((await run('j')).loadingPhaseException.message).toMatch('sql: url must be text');
});

test('the loans example runs on MariaDB', async () => {
  const other = await otherDatabase('mysql');
  const env = { DATABASE_URL: other.url, ROWMILL_LEDGER_URL: (await envFor('postgres')).DATABASE_URL };
  const { run } = await startRowmill('postgres', [loans], { env });
  expect(await run('loans')).toMatchObject({ successfulRecords: 2, failedRecords: 2 });
  expect(await run('loans')).toMatchObject({ status: 'completed', totalRecords: 0 });
  expect(await other.column('select process_flag from loan_app order by loan_id')).toEqual(['Y', 'Y', 'E', 'E']);
  expect(await other.column('select amount from loan_details order by loan_id')).toEqual(['250000.00', '18500.50']);
});
