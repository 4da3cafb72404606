import { setTimeout as sleep } from 'node:timers/promises';
import { viewRun } from '@rowmill/engine';
import pg from 'pg';
import { job, RetryLater, sql } from 'rowmill';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { envFor, startRowmill } from '../support/rowmill.ts';
import { FAST_POSTGRES, startPostgres } from '../support/servers.ts';
import { PATIENTLY } from './support.ts';

const elsewhere = await startPostgres({ ...FAST_POSTGRES, idle_in_transaction_session_timeout: 100 });
afterAll(() => elsewhere.remove());
const wrongPassword = elsewhere.url.replace(/:\w+@/, ':wrong@');

const waits = (rowmill, id, reason) =>
  expect.poll(async () => (await viewRun(rowmill.engine, id)).reason, PATIENTLY).toContain(reason);

async function ledgerWith(...settings) {
  const env = await envFor('postgres');
  const other = new pg.Client(env.DATABASE_URL);
  await other.connect();
  onTestFinished(() => other.end());
  for (const setting of settings) await other.query(`alter database ${other.database} set ${setting}`);
  return { env, other };
}

test('a source that is away is waited for, with the reason', async () => {
  const rowmill = await startRowmill('postgres', [job('j').from(sql('select 1 as n', { url: elsewhere.url }))]);
  await elsewhere.stop();
  const id = await rowmill.submit('j');
  await waits(rowmill, id, 'Loading is waiting out an outage: Cannot reach Postgres');
  await elsewhere.start();
  expect(await rowmill.wait(id)).toMatchObject({ status: 'completed', successfulRecords: 1, reason: null });
});

test.each([
  ['password authentication failed', wrongPassword],
  ['asks for a password', elsewhere.url.replace(/:\w+@/, '@')],
  ['"nowhere" does not exist', elsewhere.url.replace(/\w+$/, 'nowhere')],
])('a source fails its run with "%s"', async (message, url) => {
  const rowmill = await startRowmill('postgres', [job('j').from(sql('select 1', { url }))]);
  expect((await rowmill.run('j')).loadingPhaseException.message).toContain(message);
});

test("a wrong password of a handler's own client pauses the run", async () => {
  const copy = job('j').step('s', (s) => s.tap(() => new pg.Client(wrongPassword).connect()));
  expect(await (await startRowmill('postgres', [copy])).run('j', [1])).toMatchObject({
    status: 'paused',
    reason: 'Step "s": password authentication failed for user "postgres"',
  });
});

test.each([
  ['the ledger', {}],
  ['another database', { url: elsewhere.url }],
])('limits on idle sessions end neither a handler nor a cursor in %s', async (_, options) => {
  const { env } = await ledgerWith('idle_in_transaction_session_timeout = 100', 'idle_session_timeout = 100');
  const slow = job('j')
    .from(sql(`select n, repeat('x', 100000) from generate_series(1, 100) n`, options), {
      filter: ({ index }) => index > 1 || sleep(300, true),
    })
    .step('s', (s) =>
      s.tap(async ({ index }, { db }) => {
        await db.query(`select set_config('app.record', $1, true)`, [index]);
        if (index <= 2) await sleep(300);
      }),
    );
  const rowmill = await startRowmill('postgres', [slow], { env });
  expect(await rowmill.run('j')).toMatchObject({ status: 'completed', successfulRecords: 100 });
  expect(rowmill.logs.filter(({ msg }) => msg.includes('outage'))).toEqual([]);
});

test("the database's timeouts do not strike the engine's own statements", async () => {
  const { env, other } = await ledgerWith('statement_timeout = 300', 'lock_timeout = 200');
  let calls = 0;
  const locking = job('j').step('s', (s) =>
    s.tap(async () => {
      calls++;
      await other.query('begin; lock table rowmill.steps in share mode');
      other.query('select pg_sleep(0.8); commit');
    }),
  );
  const rowmill = await startRowmill('postgres', [locking], { env });
  expect(await rowmill.run('j', [1])).toMatchObject({ status: 'completed' });
  expect(calls).toBe(1);
});

test("a source's locked table is waited for under statement_timeout", async () => {
  const { env, other } = await ledgerWith('statement_timeout = 300');
  const rowmill = await startRowmill('postgres', [job('j').from(sql('select * from t'))], { env });
  await other.query('create table t as select 1 as n');
  await other.query('begin; lock table t');
  const id = await rowmill.submit('j');
  await waits(rowmill, id, 'Loading is waiting out an outage: canceling statement due to statement timeout');
  await other.query('commit');
  expect(await rowmill.wait(id)).toMatchObject({ status: 'completed', successfulRecords: 1 });
});

test("On Complete's outage shows as the run's reason", async () => {
  let down = true;
  const closing = job('j').onComplete(() => (down ? Promise.reject(new RetryLater('The CRM is down')) : undefined));
  const rowmill = await startRowmill('postgres', [closing]);
  const id = await rowmill.submit('j', [1]);
  await waits(rowmill, id, 'On Complete is waiting out an outage: The CRM is down');
  down = false;
  expect(await rowmill.wait(id)).toMatchObject({ status: 'completed', reason: null });
});
