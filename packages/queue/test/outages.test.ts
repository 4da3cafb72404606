import { inspect } from 'node:util';
import { classify } from '@rowmill/core';
import { Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { describe, test } from 'vitest';
import { startRedisCluster } from '../../../test/support/redis-cluster.ts';
import { FAST_POSTGRES, freePort, redisUrl, startPostgres, startRedis } from '../../../test/support/servers.ts';
import { open, receiver, tickets } from './support.ts';

const soon = { timeout: 8000, interval: 20 };
const troubleOf = (promise) => promise.then(() => 'none', classify);

/** Queues on a private server, with a consumer on `step`. */
async function consumeOn(starting, onTestFinished) {
  const server = await starting;
  const opened = await open(server.url, 'ledger');
  onTestFinished(() => opened.close().then(server.remove));
  const { got, handler } = receiver();
  await opened.queues.consume('step', 2, handler);
  return { ...opened, server, got };
}

async function command(url, ...words) {
  const redis = new Redis(url);
  return redis.call(...words).finally(() => redis.disconnect());
}

describe.concurrent('outages', () => {
  test.for([
    ['Redis', startRedis],
    ['a Redis Cluster', () => startRedisCluster()],
    ['Postgres', () => startPostgres(FAST_POSTGRES)],
  ])('when %s crashes, sends fail quickly, one line is logged, and consumers carry on', async ([, start], context) => {
    const { expect } = context;
    const { queues, server, got, logged } = await consumeOn(start(), context.onTestFinished);
    await queues.send('step', tickets('before'));
    await expect.poll(() => got, soon).toEqual(['before']);

    await server.kill();
    const started = performance.now();
    for (const call of [queues.send('step', tickets('lost')), queues.wake('new', 'key'), queues.ping()].map(
      troubleOf,
    )) {
      expect(await call).toBe('outage');
    }
    expect(performance.now() - started).toBeLessThan(3000);
    const late = receiver();
    await queues.consume('new', 1, late.handler);

    await server.start();
    await expect.poll(() => troubleOf(queues.send('step', tickets('after'))), soon).toBe('none');
    await queues.wake('new', 'key');
    await expect.poll(() => [got.at(-1), ...late.got], soon).toEqual(['after', 'key']);
    expect(logged.filter((line) => line.includes('is not working'))).toHaveLength(1);

    await server.kill();
    const closing = performance.now();
    await queues.close();
    expect(performance.now() - closing).toBeLessThan(4000);
  });

  test('consumers carry on after Redis is wiped, and after it has been full', async ({ expect, onTestFinished }) => {
    const { queues, server, got } = await consumeOn(startRedis(), onTestFinished);
    await command(server.url, 'flushall');
    await command(server.url, 'script', 'flush');
    await queues.send('step', tickets('wiped'));
    await expect.poll(() => got, soon).toEqual(['wiped']);

    await queues.send('other', tickets('waiting'));
    await command(server.url, 'config', 'set', 'maxmemory', '1');
    await expect(queues.send('step', tickets('full'))).rejects.toThrow(/OOM/);
    const other = receiver();
    await queues.consume('other', 1, other.handler);
    await command(server.url, 'config', 'set', 'maxmemory', '0');
    await queues.send('step', tickets('room'));
    await expect.poll(() => [...got, ...other.got], soon).toEqual(['wiped', 'room', 'waiting']);
  });

  test('an evicted ticket is passed over, and an evicted queue does not keep its keys', async (context) => {
    const { expect } = context;
    const { queues, server } = await consumeOn(startRedis(), context.onTestFinished);
    const { got, handler } = receiver();
    await queues.wake('evicted', 'key');
    await command(server.url, 'del', 'rowmill-{ledger}:evicted:wait');
    await queues.send('evicted', tickets('a', 'b'));
    await command(server.url, 'del', 'rowmill-{ledger}:evicted:a');

    await queues.consume('evicted', 1, handler);
    await queues.wake('evicted', 'key');
    await expect.poll(() => got, soon).toEqual(['b', 'key']);
    await expect.poll(() => queues.bull('evicted').getJobCountByTypes('waiting', 'active', 'completed'), soon).toBe(0);
  });

  test('a key comes free within seconds of its consumer dying', async ({ expect, onTestFinished }) => {
    const { queues, close } = await open(redisUrl());
    onTestFinished(close);
    const { prefix } = queues.bull('runs').opts;
    await queues.wake('runs', 'key');
    const dying = new Worker('runs', null, { connection: { url: redisUrl() }, prefix, lockDuration: 500 });
    expect((await dying.getNextJob('token')).data).toBe('key');
    await dying.close(true);

    const { got, handler } = receiver();
    await queues.consume('runs', 1, handler);
    await queues.wake('runs', 'key');
    await expect.poll(() => got[0], soon).toBe('key');
  });

  test('a Redis that cannot be used gets one message, without the password', async ({ expect, onTestFinished }) => {
    const server = await startRedis({ requirepass: 'right' });
    onTestFinished(server.remove);
    for (const [url, message] of [
      [`redis://:hunter2@127.0.0.1:${await freePort()}`, /^Cannot reach Redis at 127.0.0.1:\d+ \(.*ECONNREFUSED/],
      [`redis://:hunter2@127.0.0.1:${server.port}`, /refused the connection \(WRONGPASS/],
      [server.url, /refused the connection \(NOAUTH/],
    ]) {
      const error = await open(url).catch((error) => error);
      expect(error).toMatchObject({ kind: 'unavailable', message: expect.stringMatching(message) });
      expect(inspect(error)).not.toContain('hunter2');
    }
  });
});
