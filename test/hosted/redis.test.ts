import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { Redis } from 'ioredis';
import pg from 'pg';
import { pino } from 'pino';
import { job } from 'rowmill';
import { expect, onTestFinished, test } from 'vitest';
import { openEngine, readSettings } from '../../packages/app/src/index.ts';
import { open, tickets } from '../../packages/queue/test/support.ts';
import { runCommand } from '../support/command.ts';
import { createFolder } from '../support/processes.ts';
import { startRedisCluster } from '../support/redis-cluster.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase, FAST_POSTGRES, freePort, redisUrl, startPostgres, startRedis } from '../support/servers.ts';

test.each([1, 2])('a job runs on a Redis Cluster of %i', async (size) => {
  const cluster = await startRedisCluster(size);
  onTestFinished(cluster.remove);
  const doubling = job('double', { blockSize: 2 }).step('twice', (s) => s.map(async ({ payload }) => payload * 2));
  const mill = await startRowmill('postgres', [doubling], { env: { REDIS_URL: cluster.url } });
  expect(await mill.run('double', [1, 2, 3, 4, 5])).toMatchObject({ status: 'completed', successfulRecords: 5 });
});

function certifyLocalhost() {
  const folder = createFolder();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -keyout key -out cert';
  execFileSync('openssl', [...request.split(' '), '-subj', '/CN=localhost'], { cwd: folder, stdio: 'pipe' });
  return { key: join(folder, 'key'), cert: join(folder, 'cert') };
}

test('rediss:// names the host that it wants, and refuses a certificate that nobody vouches for', async () => {
  const { key, cert } = certifyLocalhost();
  const names = [];
  const SNICallback = (name, done) => names.push(name) && done(null);
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert), SNICallback });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  await expect(open(`rediss://localhost:${server.address().port}`)).rejects.toThrow('self-signed certificate');
  expect(names).toEqual(['localhost']);
});

test('a command runs a job over TLS, and leaves none of its own queues behind', async () => {
  const { key, cert } = certifyLocalhost();
  const port = await freePort();
  const tls = { 'tls-port': port, 'tls-key-file': key, 'tls-cert-file': cert, 'tls-auth-clients': 'no' };
  const server = await startRedis(tls);
  onTestFinished(server.remove);
  const cwd = createFolder({
    'job.ts': `import { job } from 'rowmill'; export default job('one').from(() => [1]).step('s', (s) => s.map(() => 1));`,
  });
  const env = {
    DATABASE_URL: await createDatabase(),
    REDIS_URL: `rediss://localhost:${port}`,
    NODE_EXTRA_CA_CERTS: cert,
  };
  expect(await runCommand(['run', 'job.ts'], { cwd, env })).toMatchObject({ status: 0 });
  const client = new Redis(server.url);
  const keys = await client.keys('*').finally(() => client.disconnect());
  expect(new Set(keys.map((name) => name.split(':')[1]))).toEqual(new Set(['~tracker']));
});

/** Sends a ticket from a new process, and gives all that wait in its queue. */
async function sendFrom(url, id) {
  const settings = readSettings({ DATABASE_URL: url, REDIS_URL: redisUrl() });
  const { queues, close } = await openEngine(settings, { log: pino({ level: 'silent' }) });
  await queues.send('step', tickets(id));
  return (await queues.bull('step').getRanges(['waiting'], 0, -1).finally(close)).sort();
}

test('a database that is made from another as its template has queues of its own', async () => {
  const original = await createDatabase();
  await sendFrom(original, 'a');
  const name = new URL(original).pathname.slice(1);
  const client = new pg.Client(new URL('/postgres', original).href);
  await client.connect();
  await client.query(`create database ${name}_copy template ${name}`).finally(() => client.end());

  expect(await sendFrom(`${original}_copy`, 'b')).toEqual(['b']);
  expect(await sendFrom(original, 'c')).toEqual(['a', 'c']);
});

test('a snapshot on another server has queues of its own, but a restart or another name keeps them', async () => {
  const [original, other] = await Promise.all([startPostgres(FAST_POSTGRES), startPostgres(FAST_POSTGRES)]);
  onTestFinished(() => Promise.all([original.remove(), other.remove()]));
  await sendFrom(original.url, 'a');
  const alias = original.url.replace('127.0.0.1', 'localhost');
  expect(await sendFrom(alias, 'b')).toEqual(['a', 'b']);

  await Promise.all([original.stop(), other.stop()]);
  rmSync(join(other.directory, 'data'), { recursive: true });
  execFileSync('cp', ['-Rp', join(original.directory, 'data'), other.directory]);
  await Promise.all([original.start(), other.start()]);

  expect(await sendFrom(Object.assign(new URL(original.url), { port: other.port }).href, 'c')).toEqual(['c']);
  expect(await sendFrom(alias, 'd')).toEqual(['a', 'b', 'd']);
  expect(await sendFrom(original.url, 'e')).toEqual(['a', 'b', 'd', 'e']);
});
