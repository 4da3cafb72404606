import { once } from 'node:events';
import { isIP } from 'node:net';
import { UserError } from '@rowmill/core';
import { createRedisBackendFactory, RedisConnection } from 'bullmq';
import { Cluster, Redis, type RedisOptions, ReplyError } from 'ioredis';
import { reasonOf } from './outages.ts';
import type { QueueServer } from './server.ts';

const CONNECT_TIMEOUT_MS = 10_000;

const OPTIONS = {
  // Commands fail during an outage instead of piling up: the ledger's sweep makes up for what is lost.
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
  // READONLY means that the primary has become a replica after a failover.
  reconnectOnError: ({ message }) => message.startsWith('READONLY'),
  keepAlive: 10_000,
  // A socket that has already closed would otherwise keep the process alive for two seconds.
  disconnectTimeout: 100,
} satisfies RedisOptions;

/** ioredis reconnects to a cluster by itself. BullMQ's own attempt interrupts that, and leaves a consumer without tickets. */
class Connection extends RedisConnection {}
Object.assign(Connection.prototype, { patchBlockingClusterClient() {} });

export async function connectRedis(url: string, ledgerPrefix: string): Promise<QueueServer> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new UserError(
      'invalid',
      'The Redis URL must look like redis://host:6379 or redis://:password@host:6379. ' +
        'In a password, write # as %23, / as %2F and ? as %3F.',
    );
  }
  const node = new Redis(url, { ...OPTIONS, ...tlsFor(new URL(url)) });
  const name = `Redis at ${node.options.host}:${node.options.port}`;
  // The braces keep all keys in one slot of a cluster, which BullMQ's scripts need.
  const prefix = `rowmill-{${ledgerPrefix}}`;
  let redis: Redis | Cluster = node;
  // Unlike PING, this fails when the part of a cluster that holds the queues is down.
  const ping = (): Promise<unknown> => redis.exists(`${prefix}:ping`);

  try {
    await untilReady(node);
    if (await hasOtherNodes(node)) {
      node.disconnect();
      redis = clusterOf(node.options);
      await untilReady(redis);
    }
    await ping();
  } catch (error) {
    redis.disconnect();
    const reason = (error as Error).name === 'AbortError' ? 'no answer' : reasonOf(error);
    const advice =
      redis === node ? 'it is running' : 'the cluster is up, that its nodes can be reached at the addresses they give';
    throw new UserError(
      'unavailable',
      error instanceof ReplyError
        ? `${name} refused the connection (${reason}). Check the Redis URL.`
        : `Cannot reach ${name} (${reason}). Check that ${advice}, and check the Redis URL.`,
    );
  }

  return {
    name,
    // BullMQ's version check breaks a queue for good if the connection drops under it, and warns of eviction,
    // which does no harm here.
    options: { connection: redis, prefix, skipVersionCheck: true },
    backend: createRedisBackendFactory({ Connection }),
    timeoutMs: 5000,
    idleSeconds: 10,
    assertConnected() {
      if (redis.status !== 'ready') throw new Error('not connected');
    },
    ping,
    close: async () => redis.disconnect(),
  };
}

/** Node sends no TLS server name (SNI) by default, and hosts that share an address need it for routing. */
function tlsFor({ protocol, hostname }: URL): Pick<RedisOptions, 'tls'> {
  const isName = !hostname.startsWith('[') && !isIP(hostname);
  return protocol === 'rediss:' ? { tls: isName ? { servername: hostname } : {} } : {};
}

function untilReady(redis: Redis | Cluster): Promise<unknown> {
  redis.setMaxListeners(0).on('error', () => {});
  return once(redis, 'ready', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
}

/**
 * CLUSTER INFO fails outside a cluster. A one-node cluster is treated as a plain server: it may not know its own
 * address, and never redirects.
 */
async function hasOtherNodes(node: Redis): Promise<boolean> {
  const info = await node.cluster('INFO').catch(() => '');
  return Number(/cluster_known_nodes:(\d+)/.exec(info)?.[1]) > 1;
}

function clusterOf({ host, port, username, password, tls, family }: RedisOptions): Cluster {
  const { enableOfflineQueue, retryStrategy, keepAlive, disconnectTimeout } = OPTIONS;
  return new Cluster([{ host, port }], {
    enableOfflineQueue,
    clusterRetryStrategy: retryStrategy,
    redisOptions: { username, password, tls, family, keepAlive, disconnectTimeout },
  });
}
