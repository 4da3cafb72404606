import type { Logger } from 'pino';
import type { QueueDatabase } from './postgres-server.ts';
import type { Queues } from './queues.ts';

/** `prefix` separates ledgers that share a Redis. */
export type QueueBackend = { redisUrl: string; prefix: string } | { database: QueueDatabase };

/** Closing the queues leaves a database open. BullMQ and ioredis are slow to load, so they load only here. */
export async function openQueues(backend: QueueBackend, log: Logger): Promise<Queues> {
  const { queuesOn } = await import('./bull-queues.ts');
  const server =
    'redisUrl' in backend
      ? await (await import('./redis-server.ts')).connectRedis(backend.redisUrl, backend.prefix)
      : await (await import('./postgres-server.ts')).connectPostgres(backend.database);
  return queuesOn(server, log);
}
