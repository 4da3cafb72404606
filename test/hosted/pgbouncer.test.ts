import pg from 'pg';
import { job, sql } from 'rowmill';
import { expect, onTestFinished, test } from 'vitest';
import { openEngine, readSettings } from '../../packages/app/src/index.ts';
import { column, errorsOf } from '../engine/support.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase, startPgBouncer } from '../support/servers.ts';
import { runScript } from './every-feature.ts';

async function pooled(settings) {
  const direct = await createDatabase();
  await runScript(direct, `alter database ${new URL(direct).pathname.slice(1)} set idle_session_timeout = '1h'`);
  const pooler = await startPgBouncer(direct, settings);
  onTestFinished(pooler.remove);
  return { direct, url: pooler.url };
}

async function connect(url) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

const LEFT_BEHIND = `
  select array(select name::text from pg_settings where source = 'session'
      and name not in ('application_name', 'transaction_isolation') -- which ends with its transaction
    union all select name from pg_prepared_statements union all select pg_listening_channels()) as left`;

const open = (url) => openEngine(readSettings({ DATABASE_URL: url })).then((engine) => engine.close());
const REFUSAL = /^Postgres at 127.0.0.1:\d+ is a pooler in transaction or statement mode/;

test.each(['transaction', 'statement'])('an idle pooler in %s mode is refused, and left as it was', async (mode) => {
  const { url } = await pooled({ pool_mode: mode, default_pool_size: 1 });
  await expect(open(url)).rejects.toThrow(REFUSAL);
  expect((await (await connect(url)).query(LEFT_BEHIND)).rows).toEqual([{ left: [] }]);
});

test.each([0, 1])('a busy pooler is refused every time, with server_round_robin = %i', async (inTurn) => {
  const { url } = await pooled({ pool_mode: 'transaction', default_pool_size: 4, server_round_robin: inTurn });
  const others = await Promise.all([url, url, url].map(connect));
  let busy = true;
  const traffic = others.map(async (client) => {
    while (busy) await client.query('select pg_sleep(random() / 500)');
  });
  for (let attempt = 0; attempt < 20; attempt++) await expect(open(url)).rejects.toThrow(REFUSAL);
  busy = false;
  await Promise.all(traffic);
});

test("in session mode a job runs, and a step's timeout cancels its query", async () => {
  const { url } = await pooled({ pool_mode: 'session' });
  const sleeper = job('j', { maxFailedRecords: -1 }).step('sleep', { timeout: '1s' }, (s) =>
    s.tap(({ payload }, { db }) => db.query('insert into t select $1::int from pg_sleep($1::int)', [payload])),
  );
  const rowmill = await startRowmill('postgres', [sleeper], { env: { DATABASE_URL: url } });
  await rowmill.exec('create table t (n int)');
  expect(await errorsOf(rowmill, await rowmill.run('j', [3600, 0]))).toEqual([[1, 'sleep', 'TIMEOUT']]);
  expect(await column(rowmill, 'select n from t')).toEqual([0]);
});

test.each([{}, { watermark: 'changed', key: 'id' }])(
  'a source behind a pooler in transaction mode is read, and leaves nothing there: %j',
  async (options) => {
    const { url } = await pooled({ pool_mode: 'transaction', default_pool_size: 1 });
    const neighbour = await connect(url);
    await neighbour.query(`create table t as
      select id, timestamptz '2020-01-01 00:00Z' as changed, interval '1 day' as span from generate_series(1, 300) id;
      prepare theirs as select`);
    const seen = [];
    const reader = job('j', { timeZone: 'Asia/Tokyo' })
      .from(sql('select * from t where id > $1', { url, values: [100], ...options }))
      .step('see', (s) => s.tap(({ payload }) => seen.push(payload)));
    const rowmill = await startRowmill('postgres', [reader]);

    expect(await rowmill.run('j')).toMatchObject({ status: 'completed', successfulRecords: 200 });
    expect(seen).toContainEqual({ id: 101, changed: '2020-01-01 00:00:00+00', span: '1 day' });
    expect((await neighbour.query(LEFT_BEHIND)).rows).toEqual([{ left: ['theirs'] }]);
  },
);
