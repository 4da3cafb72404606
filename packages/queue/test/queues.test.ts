import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startRedisCluster } from '../../../test/support/redis-cluster.ts';
import { createDatabase, redisUrl } from '../../../test/support/servers.ts';
import { open, receiver, tickets } from './support.ts';

const soon = { timeout: 4000, interval: 5 };
const cluster = startRedisCluster();
afterAll(async () => (await cluster).remove());

describe.each([
  ['Redis', async () => open(redisUrl())],
  ['a Redis Cluster', async () => open((await cluster).url)],
  ['Postgres', async () => open(await createDatabase())],
  ['PGlite', async () => open()],
])('queues on %s', (_name, start) => {
  let opened: Awaited<ReturnType<typeof open>>;
  let queues: typeof opened.queues;
  beforeAll(async () => {
    opened = await start();
    queues = opened.queues;
  });
  afterAll(() => opened.close());

  const left = (name) => queues.bull(name).getJobCountByTypes('waiting', 'active', 'completed', 'failed');

  test('tickets arrive in order, whether sent before or after the consumer starts, and none is kept', async () => {
    const name = 'a job.step_1%2F~-';
    const { got, handler } = receiver();
    await queues.send(name, tickets('c', 'a', 'b'));
    await queues.consume(name, 1, handler);
    await expect.poll(() => left(name), soon).toBe(0);
    await queues.send(name, tickets('d'));
    await expect.poll(() => got, soon).toEqual(['c', 'a', 'b', 'd']);
    await expect.poll(() => left(name), soon).toBe(0);
  });

  test('a discarded queue loses its tickets, also one in hand, and other queues keep theirs', async () => {
    const { got, handler, openGate } = receiver({ shut: true });
    const consumer = await queues.consume('job.step~owner', 1, handler);
    await queues.send('job.step~owner', tickets('a', 'b'));
    await queues.send('job.step', tickets('a'));
    await expect.poll(() => got, soon).toEqual(['a']);
    const closing = consumer.close();
    await Promise.all(['job.step~owner', 'never used~owner'].map(queues.discard));
    openGate();
    await closing;
    expect([await left('job.step~owner'), await left('job.step')]).toEqual([0, 1]);
    expect(await queues.isPaused('job.step~owner')).toBe(false);
  });

  test('a consumer holds no more tickets than its concurrency, and the rest can be withdrawn', async () => {
    const { got, handler, openGate } = receiver({ shut: true });
    await queues.consume('held', 2, handler);
    await queues.send('held', tickets('a', 'b', 'c', 'd'));
    await expect.poll(() => got, soon).toEqual(['a', 'b']);
    expect(await queues.notWaiting('held', ['a', 'b', 'c', 'd', 'never'])).toEqual(['a', 'b', 'never']);

    await queues.withdraw('held', ['a', 'c', 'never']);
    expect(await left('held')).toBe(3);
    openGate();
    await expect.poll(() => left('held'), soon).toBe(0);
    expect(got).toEqual(['a', 'b', 'd']);
  });

  test('a ticket whose handler rejects is logged and removed', async () => {
    await queues.consume('rejected', 1, () => Promise.reject(new Error('broken')));
    await queues.send('rejected', tickets('a'));
    await expect.poll(() => left('rejected'), soon).toBe(0);
    expect(opened.logged.splice(0)).toEqual(['A ticket could not be handled.']);
  });

  test('tickets in a paused queue still count as waiting, and move when it is resumed', async () => {
    const { got, handler } = receiver();
    await queues.bull('paused').pause();
    await queues.consume('paused', 1, handler);
    await queues.send('paused', tickets('a'));
    expect(await queues.notWaiting('paused', ['a'])).toEqual([]);
    expect(got).toEqual([]);
    await queues.bull('paused').resume();
    await expect.poll(() => got, soon).toEqual(['a']);
  });

  test('wakes that pile up become one delivery, and one that comes during a delivery is not lost', async () => {
    const { got, handler, openGate } = receiver({ shut: true });
    for (const key of ['7', '7', 'run:8', '7']) await queues.wake('wakes', key);
    await queues.consume('wakes', 4, handler);
    await expect.poll(() => got, soon).toEqual(['7', 'run:8']);
    await Promise.all([1, 2, 3].map(() => queues.wake('wakes', '7')));
    expect(got).toHaveLength(2);
    openGate();
    await expect.poll(() => left('wakes'), soon).toBe(0);
    expect(got).toEqual(['7', 'run:8', '7']);
  });

  test('the last of many racing wakes is always followed by a delivery', async () => {
    let version = 0;
    let seen = 0;
    await queues.consume('races', 2, async () => {
      seen = version;
    });
    for (let round = 0; round < 30; round++) {
      const change = async () => {
        for (let i = 0; i < 3; i++) {
          version++;
          await queues.wake('races', 'key');
        }
      };
      await Promise.all([change(), change()]);
      await expect.poll(() => seen, soon).toBe(version);
    }
  });

  test('closing a consumer waits for its handler and leaves the other tickets', async () => {
    const { got, handler, openGate } = receiver({ shut: true });
    const consumer = await queues.consume('closed', 1, handler);
    await queues.send('closed', tickets('a', 'b'));
    await expect.poll(() => got, soon).toEqual(['a']);
    let closed = false;
    const closing = consumer.close().then(() => (closed = true));
    await queues.ping();
    expect(closed).toBe(false);
    openGate();
    await closing;
    expect(await queues.notWaiting('closed', ['a', 'b'])).toEqual(['a']);
    expect(await left('closed')).toBe(1);
    expect(opened.logged).toEqual([]);
  });
});

test('ledgers that share a Redis do not see each other', async () => {
  const [ours, theirs] = await Promise.all([open(redisUrl()), open(redisUrl())]);
  await ours.queues.send('step', tickets('a'));
  expect(await theirs.queues.notWaiting('step', ['a'])).toEqual(['a']);
  await Promise.all([ours.close(), theirs.close()]);
});

test('processes that start together on Postgres migrate once, and thirty queues take four connections', async () => {
  const url = await createDatabase();
  const all = await Promise.all([open(url, 'consumer'), open(url), open(url)]);
  const { got, handler } = receiver();
  const names = Array.from({ length: 30 }, (_, i) => `step-${i}`);
  await Promise.all(names.map((name) => all[0].queues.consume(name, 4, handler)));
  await Promise.all(names.map((name) => all[1].queues.send(name, tickets(name))));
  await expect.poll(() => got.length, soon).toBe(30);

  const { rows } = await all[2].database.query(
    `select count(*) from pg_stat_activity where application_name = 'consumer'`,
  );
  expect(rows[0].count).toBeLessThanOrEqual(4);
  await Promise.all(all.map(({ close }) => close()));
});
