import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/build/files.js';
import { createFolder } from '../support/processes.ts';
import { startSmtp } from '../support/smtp.ts';
import { buildStack } from './local-stack.ts';

const PATIENTLY = { timeout: 40_000, interval: 50 };

/** Each record notes its worker. Records are slow until the file "hurry" exists, so the run outlasts the changes. */
const SLOW_JOB = `
  import { existsSync } from 'node:fs';
  import { setTimeout } from 'node:timers/promises';
  import { insertInto, job, RecordError } from 'rowmill';

  export default job('slow', { maxFailedRecords: -1, blockSize: 10 })
    .from(() => Array.from({ length: 3000 }, (_, i) => i + 1))
    .step('square', (s) => s
      .map(async ({ payload: n }) => {
        if (!existsSync('hurry')) await setTimeout(100);
        if (n % process.env.ROUND === 0) throw new RecordError('ROUND', 'A round number');
        return { n, square: n * n, pid: process.pid };
      })
      .aggregate(insertInto('squares')));
`;

const files = createFolder({ 'inbox/.gitkeep': '' });
const jobs = createFolder({ 'slow.ts': SLOW_JOB, 'sales.ts': readFileSync(join(ROOT, 'examples/sales/job.ts')) });
const smtp = await startSmtp();
const stack = await buildStack({ ROWMILL_JOBS: jobs, ROWMILL_FILES: files, ROUND: '100' }, smtp.url);
const services = await Promise.all(['api', 'worker', 'dispatcher', 'aggregator', 'tracker'].map(stack.up));
const [api, worker] = services;
const token = (await api.exec(['cat', '/secrets/token'])).stdout.trim();
const db = new pg.Pool({ connectionString: stack.databaseUrl });

afterAll(async () => {
  await Promise.all(services.map((service) => service.stop()));
  await Promise.all([db.end(), smtp.stop()]);
});

const call = (path, method, { url } = api) =>
  fetch(url + path, { method, headers: { authorization: `Bearer ${token}` } });
const json = async (path, method) => (await call(path, method)).json();

test('the API is guarded by a token that its first start made, and serves both dashboards', async () => {
  expect(token).toMatch(/^[0-9a-f]{48}$/);
  expect((await fetch(`${api.url}/api/runs`)).status).toBe(401);
  for (const path of ['/', '/static/app.js', '/vendor/preact.js', '/vendor/inter.woff2', '/queues', '/metrics']) {
    expect((await call(path)).status, path).toBe(200);
  }
});

test('a file in the inbox becomes seven rows and one email', async () => {
  copyFileSync(join(ROOT, 'examples/sales/data/sales.csv'), join(files, 'inbox/sales.csv'));
  await expect
    .poll(async () => (await json('/api/runs?job=sales')).runs, PATIENTLY)
    .toMatchObject([{ status: 'completed_with_failures', successfulRecords: 7, failedRecords: 2 }]);

  const { stdout } = await api.exec(['rowmill', 'sql', '--json', 'select count(*) from sales']);
  expect(JSON.parse(stdout)).toEqual([{ count: '7' }]);
  expect(smtp.messages.map(({ subject }) => subject)).toEqual(['Failed sales']);
  await expect.poll(() => readdirSync(join(files, 'done')), PATIENTLY).toEqual(['sales.csv']);
});

test('workers that join and leave a live run share its work and do not change its result', async () => {
  await db.query('create table squares (n integer, square integer, pid integer)');
  const pids = async () => (await db.query('select distinct pid from squares')).rows.map(({ pid }) => pid);
  const { id } = await json('/api/jobs/slow/runs', 'POST');
  await expect.poll(pids, PATIENTLY).toEqual([worker.pid]);

  const added = await Promise.all([stack.up('worker'), stack.up('worker')]);
  services.push(...added);
  await expect.poll(pids, PATIENTLY).toEqual(expect.arrayContaining(added.map(({ pid }) => pid)));
  expect(await Promise.all([worker.stop(), added[0].stop()])).toEqual([0, 0]);
  expect((await json(`/api/runs/${id}`)).status).toBe('running');

  writeFileSync(join(files, 'hurry'), '');
  await expect
    .poll(() => json(`/api/runs/${id}`), PATIENTLY)
    .toMatchObject({ status: 'completed_with_failures', successfulRecords: 2970, failedRecords: 30 });
  const { rows } = await db.query('select count(*), count(distinct n) as different, sum(square) from squares');
  expect(rows).toEqual([{ count: '2970', different: '2970', sum: '8909950500' }]);
});

test('no service logs the token or the password, and the token outlasts a restart', async () => {
  const logs = services.map((service) => service.output()).join();
  expect(logs).toContain('MY:EXCEPTION');
  expect(logs).not.toContain(token);
  expect(logs).not.toContain(new URL(stack.databaseUrl).password);

  expect(await api.stop()).toBe(0);
  const restarted = await stack.up('api');
  services.push(restarted);
  expect((await call('/api/runs', 'GET', restarted)).status).toBe(200);
});
