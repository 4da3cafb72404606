import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { job, replaceTable } from 'rowmill';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '../../packages/connectors/postgres/src/index.ts';
import { cancelRun, resumeRun } from '../../packages/engine/src/index.ts';
import { migrate } from '../../packages/ledger/src/index.ts';
import { MIGRATIONS } from '../../packages/ledger/src/migrations/index.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase } from '../support/servers.ts';

const load = (options = {}) =>
  job('load', { maxFailedRecords: -1, ...options }).step('write', (s) => s.aggregate(replaceTable('t')));
const trigger = (body, when = 'before insert') => `
  create function f() returns trigger language plpgsql as $$ begin ${body} end $$;
  create trigger f ${when} on t for each row execute function f();`;
const LEFT_BEHIND = `select relname from pg_class where relname ~ '^stage_' union all select proname from pg_proc where proname ~ '^stage_'`;

async function startWith(backend, script, options) {
  const mill = await startRowmill(backend, [load(options)]);
  await mill.exec(script);
  return {
    ...mill,
    /** The rows of a query, each as Postgres's text. */
    rows: async (query = 'table t') =>
      (await mill.sql(`select r::text from (${query}) r order by 1`)).map(({ r }) => r),
    /** Runs to the end, and gives the errors of the records that failed. */
    async replace(rows) {
      const report = await mill.run('load', rows);
      expect([report.status, report.reason]).toEqual([expect.stringMatching('^completed'), null]);
      return (await mill.failures(report.batchJobInstanceId)).map(({ errors }) => errors[0].message);
    },
  };
}

describe.each(['embedded', 'postgres'])('replaceTable on %s', (backend) => {
  test('a trigger completes rows, its effects last once, and rows that are still bad fail alone', async () => {
    const mill = await startWith(
      backend,
      `create table shops (id int primary key); create table audit (name text);
       create table t (id int generated always as identity, name text not null, slug text not null unique,
         n int check (n > 0), shop int references shops, twice int generated always as (n * 2) stored);
       insert into t (name, slug) values ('A', 'a');
       ${trigger(`
         if new.name = 'Bad' then raise 'not that name'; elsif new.name = 'Skip' then return null; end if;
         if new.shop = 1 then insert into shops values (1); end if;
         insert into audit values (new.name);
         new.slug := lower(new.name); new.name := new.name || '!'; new.n := abs(new.n); return new;`)}`,
    );
    const rows = [
      ['A', -1],
      ['a', 1],
      ['Bad', 1],
      ['Skip', 1],
      ['Zero', 0],
      [null, 1],
      ['B', 2, 1],
      ['C', 3, 2],
    ];
    expect(await mill.replace(rows.map(([name, n, shop = null]) => ({ name, n, shop })))).toEqual([
      'duplicate key value violates unique constraint "t_slug_key"',
      'not that name',
      'new row for relation "t" violates check constraint "t_n_check"',
      'null value in column "name" of relation "t" violates not-null constraint',
      'insert or update on table "t" violates foreign key constraint "t_shop_fkey"',
    ]);
    expect(await mill.rows('select name, slug, twice, shop from t')).toEqual(['(A!,a,2,)', '(B!,b,4,1)']);
    expect([await mill.rows('table audit'), await mill.rows(LEFT_BEHIND)]).toEqual([['(A)', '(B)'], []]);
  });

  test.each([
    ['a counter', 'update counter set n = n + 1 returning n into new.no;'],
    ['the table itself', 'select coalesce(max(no), 0) + 1 into new.no from t;'],
  ])('a trigger that numbers rows from %s refuses none, and leaves no gap', async (_, numbering) => {
    const mill = await startWith(
      backend,
      `create table counter as select 0 as n; create table t (no int primary key, v text not null);
       insert into t values (7, 'old'); ${trigger(`${numbering} return new;`)}`,
    );
    expect(await mill.replace([{ v: 'a' }, { v: 'a' }, { v: 'a' }])).toEqual([]);
    expect(await mill.rows()).toEqual(['(1,a)', '(2,a)', '(3,a)']);
  });

  test('a row that has no partition, or that its partition refuses, fails alone', async () => {
    const mill = await startWith(
      backend,
      `create table t (year int, land text) partition by range (year);
       create table t1 partition of t for values from (2000) to (2010);
       create table t2 partition of t for values from (2010) to (2020) partition by list (land);
       create table t2a partition of t2 (constraint late check (year > 2012)) for values in ('fr')`,
    );
    const rows = [
      [2005, 'de'],
      [1999, 'de'],
      [2015, 'fr'],
      [2015, 'de'],
      [null, 'fr'],
      [2011, 'fr'],
    ];
    expect(await mill.replace(rows.map(([year, land]) => ({ year, land })))).toEqual([
      ...Array(3).fill('no partition of relation "t" found for row'),
      'new row for relation "t" violates check constraint "late of t2a"',
    ]);
    expect(await mill.rows()).toEqual(['(2005,de)', '(2015,fr)']);
  });

  test('under ON DELETE RESTRICT a key that stays is no obstacle, and one that goes pauses the run', async () => {
    const mill = await startWith(
      backend,
      `create table t (sku text primary key, name text unique, note text);
       insert into t values ('a', 'Ann', 'old'), ('b', 'Bob', 'old');
       create table uses (sku text references t on delete restrict); insert into uses values ('a')`,
    );
    await mill.replace([
      { sku: 'a', name: 'Bob' },
      { sku: 'c', name: 'Cy' },
    ]);
    expect(await mill.run('load', [{ sku: 'c' }])).toMatchObject({
      status: 'paused',
      reason: expect.stringContaining('uses_sku_fkey'),
    });
    expect(await mill.rows()).toEqual(['(a,Bob,)', '(c,Cy,)']);
  });

  test.each(['cascade', 'set null', 'restrict'])('a tree with ON DELETE %s keeps its new rows whole', async (rule) => {
    const mill = await startWith(
      backend,
      `create table t (id int primary key, parent int references t on delete ${rule});
       insert into t values (1, null), (2, 1), (3, 2)`,
    );
    await mill.replace([
      { id: 1, parent: null },
      { id: 3, parent: 1 },
      { id: 4, parent: 3 },
    ]);
    expect(await mill.rows()).toEqual(['(1,)', '(3,1)', '(4,3)']);
  });

  test('a stopped run keeps nobody from emptying the tables that its rows refer to', async () => {
    const mill = await startWith(
      backend,
      'create table shops (id int primary key); insert into shops values (1); create table t (shop int references shops)',
      { maxFailedRecords: 0 },
    );
    const { batchJobInstanceId: id, status } = await mill.run('load', [{ shop: 1 }, { shop: 2 }]);
    expect(status).toBe('stopped');
    await mill.exec('delete from shops; truncate shops, t');

    await resumeRun(mill.engine, id, { maxFailedRecords: 1 });
    expect(await mill.wait(id)).toMatchObject({ status: 'paused', reason: expect.stringContaining('t_shop_fkey') });
    await cancelRun(mill.engine, id);
    await mill.wait(id);
    expect(await mill.rows(LEFT_BEHIND)).toEqual([]);
  });
});

test('a trigger that keeps old rows pauses the run', async () => {
  const keeping = trigger('return null;', 'before delete');
  const mill = await startWith('postgres', `create table t as select 1 as n; ${keeping}`);
  expect((await mill.run('load', [{ n: 1 }])).reason).toBe(
    'Cannot replace the rows of table "t": 1 of the old ones cannot be deleted. Disable the trigger that keeps them, or use upsertInto.',
  );
  expect(await mill.rows()).toEqual(['(1)']);
});

describe('under row-level security', () => {
  /** Runs the job as a user who is bound by these policies. Gives the report and all of the rows. */
  async function replaceUnder(policies, rows) {
    const url = new URL(await createDatabase());
    const admin = new pg.Client(url.href);
    await admin.connect();
    onTestFinished(() => admin.end());
    url.username = url.password = `user_${randomBytes(6).toString('hex')}`;
    await admin.query(`
      create role ${url.username} login password '${url.password}';
      grant create on database ${url.pathname.slice(1)} to ${url.username};
      create table t (n int); insert into t values (1), (2); grant all on t to ${url.username};
      alter table t enable row level security; create policy adding on t for insert with check (true);
      ${policies.map((policy, at) => `create policy p${at} on t ${policy};`).join('')}`);
    const mill = await startRowmill('postgres', [load()], { env: { DATABASE_URL: url.href } });
    const { status, reason } = await mill.run(
      'load',
      rows.map((n) => ({ n })),
    );
    return { status, reason, rows: (await admin.query('select n from t order by n')).rows.map(({ n }) => n) };
  }

  test.each([
    [['for select using (true)'], '2 of the old ones cannot be deleted'],
    [['for select using (true)', 'for delete using (n = 1)'], '1 of the old ones cannot be deleted'],
    [['using (n = 1)'], '1 of the new ones would be hidden'],
    [[], '2 of the new ones would be hidden'],
  ])('the policies %j pause the run, and no row is doubled', async (policies, why) => {
    const paused = { status: 'paused', reason: expect.stringContaining(why), rows: [1, 2] };
    expect(await replaceUnder(policies, [1, 2])).toEqual(paused);
  });

  test('a row that the policies do not let in fails alone', async () => {
    const policies = ['using (true)', 'as restrictive for insert with check (exists (select where t.n < 5))'];
    expect(await replaceUnder(policies, [3, 7, 4])).toMatchObject({ status: 'completed_with_failures', rows: [3, 4] });
  });

  test("a tenant's rows are replaced, and those of others stay", async () => {
    expect(await replaceUnder(['using (n % 2 = 1)'], [3, 5])).toMatchObject({ status: 'completed', rows: [2, 3, 5] });
  });
});

test('a stage from 0.1 keeps its rows through the upgrade, and loses its foreign keys', async () => {
  const database = await openPostgres(await createDatabase(), { name: 'upgrade', connections: 1 });
  onTestFinished(database.close);
  await database.exec(`
    create schema rowmill; ${MIGRATIONS.slice(0, 3).join(';')};
    create table rowmill.migrations as select generate_series(1, 3) as version;
    create table shops (id int primary key); insert into shops values (1);
    create table rowmill.stage_abc_0 (shop int references shops); insert into rowmill.stage_abc_0 values (1)`);
  await migrate(database);
  await database.exec('delete from shops');
  expect((await database.query('table rowmill.stage_abc_0')).rows).toEqual([{ shop: 1 }]);
});
