import { insertInto, job, RecordError, sql } from 'rowmill';
import { testJob } from 'rowmill/testing';
import { describe, expect, test } from 'vitest';
import { startRowmill } from '../support/rowmill.ts';
import { column, errorsOf, upTo } from './support.ts';

const lenient = { maxFailedRecords: -1 };
/** It exists on every server, and has no rights in the ledger. */
const ROLE = 'pg_monitor';

const SCHEMA = `
  create table t (n int, tenant text default current_setting('app.tenant', true));
  create schema other;
  create table other.t (like t);
  grant usage on schema public to public;
  grant all on t to public;
  create function run(statement text) returns void language plpgsql as 'begin execute statement; end';
  create function move_on() returns text stable language sql as $$ select set_config('search_path', 'other', false) $$`;

const STATE = `select current_user as role, current_setting('search_path') as path, current_setting('timezone') as zone,
  current_setting('datestyle') as style, coalesce(current_setting('app.tenant', true), '') as tenant,
  current_setting('application_name') like 'rowmill lease%' as leased,
  to_regclass('pg_temp.t') as temporary,
  (select count(*) from pg_prepared_statements where name = 'mine') as prepared,
  (select count(*) from pg_cursors where name = 'mine') as cursors,
  (select count(*) from pg_listening_channels() as name where name = 'mine') as channels,
  (select count(*) from pg_locks where locktype = 'advisory' and objid = 4242) as locks`;

const CHANGES = [
  'set search_path = other',
  'set local search_path = other',
  `select pg_catalog.set_config('search_path', 'other', false)`,
  `select set_config('app.tenant', 'a', true)`,
  'select move_on()',
  `do $$ begin set search_path = other; end $$`,
  `set datestyle = 'German'`,
  `set time zone 'Europe/Paris'`,
  'reset all',
  `set role ${ROLE}`,
  `set session authorization ${ROLE}`,
  'create temporary table t (n int)',
  'select 0 as n into temp t',
  `select run('create temporary table t (n int)')`,
  'prepare mine as select 1',
  'declare mine cursor with hold for select 1',
  'listen mine',
  'unlisten *',
  'select pg_advisory_lock(4242)',
  'deallocate all',
  `select run('deallocate all')`,
];

describe.each(['postgres', 'embedded'])('on %s', (backend) => {
  async function withSchema(jobs) {
    const rowmill = await startRowmill(backend, jobs);
    await rowmill.exec(SCHEMA);
    return rowmill;
  }

  test('what a handler does to the session reaches no other record, no sink, no hook and no later run', async () => {
    const seen = [];
    const look = async ({ db }) => void seen.push((await db.query(STATE)).rows[0]);
    const changing = job('j', { ...lenient, timeZone: 'Asia/Tokyo' })
      .step('s', (s) =>
        s
          .tap(async ({ payload: { n } }, context) => {
            await look(context);
            if (n < 4) await context.db.query(context.params.change);
            if (n === 2) throw new RecordError('UNDONE');
          })
          .aggregate(insertInto('t')),
      )
      .onComplete((_, context) => look(context));
    const rowmill = await withSchema([changing]);
    const records = upTo(5).map((n) => ({ n }));
    await rowmill.run('j', records, { params: { change: 'select 1' } });
    const [untouched] = seen;
    expect(untouched).toMatchObject({
      role: 'postgres',
      zone: 'Asia/Tokyo',
      leased: true,
      temporary: null,
      locks: '0',
    });

    for (const change of CHANGES) {
      await rowmill.exec('delete from t');
      seen.length = 0;
      const report = await rowmill.run('j', records, { params: { change } });
      expect(await errorsOf(rowmill, report), change).toEqual([[2, 's', 'UNDONE']]);
      expect(seen, change).toEqual(Array(6).fill(untouched));
      expect(await column(rowmill, 'select n from public.t order by n'), change).toEqual([1, 3, 4, 5]);
    }
  });

  test("nothing stays of a script, a single statement, a source's query or a trigger", async () => {
    const reading = job('read').from(sql('select move_on(), pg_advisory_lock(4242)::text'));
    const writing = job('write').step('s', (s) =>
      s.tap((_, { db }) => db.query('insert into other.t values (1)')).aggregate(insertInto('t')),
    );
    const rowmill = await withSchema([reading.step('s', (s) => s.tap(() => {})), writing]);
    const untouched = await rowmill.sql(STATE);
    for (const change of CHANGES) {
      await rowmill.exec(`${change}; select 1`);
      await rowmill.sql(change);
      expect(await rowmill.sql(STATE), change).toEqual(untouched);
    }
    await rowmill.exec(`
      create function wander() returns trigger language plpgsql as 'begin set search_path = other; return new; end';
      create trigger wander before insert on other.t for each row execute function wander()`);
    expect(await rowmill.run('read')).toMatchObject({ successfulRecords: 1 });
    expect(await rowmill.run('write', [{ n: 7 }])).toMatchObject({ successfulRecords: 1 });
    expect(await rowmill.sql(STATE)).toEqual(untouched);
    expect(await column(rowmill, 'select n from t')).toEqual([7]);
  });

  test("a handler's settings hold for its own statements, and for the deferred triggers that those set off", async () => {
    const tenants = job('j').step('s', (s) =>
      s
        .tap(
          ({ payload }, { db }) =>
            payload > 1 && db.query(`select set_config('app.tenant', $1, true)`, [`t${payload}`]),
        )
        .tap(({ payload }, { db }) => payload > 1 && db.insert('t', [{ n: payload }])),
    );
    const rowmill = await withSchema([tenants]);
    await rowmill.exec(`
      create function audit() returns trigger language plpgsql
        as $$ begin insert into other.t values (new.n, current_setting('app.tenant')); return null; end $$;
      create constraint trigger audit after insert on t initially deferred for each row execute function audit()`);
    await rowmill.run('j', upTo(3));
    for (const table of ['t', 'other.t'])
      expect(await column(rowmill, `select n || tenant from ${table} order by n`)).toEqual(['2t2', '3t3']);
  });

  test('each group can fill a temporary table of the same name, and merge from it', async () => {
    async function merge(records, { db }) {
      await db.query('deallocate all');
      await db.query('create temporary table incoming (n int)');
      await db.insert(
        'incoming',
        records.map(({ payload }) => ({ n: payload })),
      );
      await db.query('insert into t (n) select sum(n) from incoming');
    }
    const rowmill = await withSchema([job('j').step('s', (s) => s.aggregate(merge, { size: 2 }))]);
    await rowmill.run('j', upTo(6));
    expect(await column(rowmill, 'select n from t order by n')).toEqual([3, 7, 11]);
  });

  test('a stream that takes another role still gets its records and can submit a run, and keeps the role', async () => {
    const seen = [];
    async function stream(records, { db, submit }) {
      await db.query(`set local role ${ROLE}`);
      for await (const { payload } of records) seen.push(payload);
      await submit('next', [1]);
      seen.push((await db.query('select current_user')).rows[0].current_user);
    }
    const jobs = [job('j').step('s', (s) => s.stream(stream)), job('next').step('s', (s) => s.tap(() => {}))];
    expect(await (await withSchema(jobs)).run('j', upTo(2))).toMatchObject({ status: 'completed' });
    expect(seen).toEqual([1, 2, ROLE]);
  });

  test("one record's SET CONSTRAINTS does not stop the next from relying on a deferred key", async () => {
    const linking = job('j').step('s', (s) =>
      s.tap(async ({ payload }, { db }) => {
        await db.query('insert into child values ($1)', [payload]);
        await db.query('insert into parent values ($1)', [payload]);
        await db.query('set constraints all immediate');
      }),
    );
    const rowmill = await withSchema([linking]);
    await rowmill.exec(
      'create table parent (n int primary key); create table child (n int references parent initially deferred)',
    );
    expect(await rowmill.run('j', upTo(3))).toMatchObject({ status: 'completed', successfulRecords: 3 });
  });
});

test("what testJob's setup does to the session holds for the rest of the setup, and not for the job", async () => {
  const script = ['create table t (n int)', 'create schema other', 'set search_path = other', 'create table t (n int)'];
  async function byStatement(db) {
    for (const statement of script) await db.query(statement);
  }
  const loading = job('j').step('s', (s) => s.aggregate(insertInto('t')));
  for (const setup of [script.join(';'), byStatement]) {
    const { db } = await testJob(loading, { input: [{ n: 1 }], setup });
    const counts = 'select (select count(*) from public.t) as public, (select count(*) from other.t) as other';
    expect((await db.query(counts)).rows).toEqual([{ public: '1', other: '0' }]);
  }
});
