import { Queue } from 'bullmq';
import type { Logger } from 'pino';
import { startConsumer } from './consumer.ts';
import { watchOutages } from './outages.ts';
import type { Consumer, Queues } from './queues.ts';
import type { QueueServer } from './server.ts';
import { createWakes } from './wakes.ts';

const QUEUE_OPTIONS = {
  defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
  // Rowmill does not read BullMQ's events, but they cannot be turned off.
  streams: { events: { maxLen: 10 } },
  // `moveStalledJobsToWait` acts at most once in this interval, and never fails a ticket that keeps stalling.
  stalledInterval: 1000,
  maxStalledCount: 1_000_000,
};
const TIDY_MS = 30_000;

export function queuesOn(server: QueueServer, log: Logger): Queues {
  const outages = watchOutages(server, log);
  const wakes = createWakes(outages);
  const queues = new Map<string, Queue>();
  const consumers = new Map<Consumer, string>();

  function bull(name: string): Queue {
    let queue = queues.get(name);
    if (!queue) {
      queue = new Queue(name, { ...server.options, ...QUEUE_OPTIONS }, server.backend) as Queue;
      queues.set(name, queue.on('error', outages.note));
    }
    return queue;
  }

  /** Requeues the tickets of dead consumers, and restores the limit on events, which is lost if Redis is wiped. */
  async function tidy(): Promise<void> {
    for (const name of new Set(consumers.values())) {
      const queue = bull(name);
      await outages.call(() => queue.getBackend().moveStalledJobsToWait());
      await outages.call(() => queue.getBackend().setQueueMeta(queue.metaValues));
    }
  }
  const tidying = setInterval(() => tidy().catch(() => {}), TIDY_MS).unref();

  return {
    bull,
    async send(name, tickets) {
      if (tickets.length === 0) return;
      const jobs = tickets.map(({ id, title, data }) => ({ name: title, data, opts: { jobId: id } }));
      await outages.call(() => bull(name).addBulk(jobs));
    },
    wake: (name, key) => outages.call(() => wakes.wake(bull(name), key)),
    async notWaiting(name, ids) {
      if (ids.length === 0) return [];
      const waiting = new Set(await outages.call(() => bull(name).getRanges(['waiting'], 0, -1)));
      return ids.filter((id) => !waiting.has(id));
    },
    async withdraw(name, ids) {
      // BullMQ leaves a ticket that a consumer has locked.
      await outages.call(() => Promise.all(ids.map((id) => bull(name).remove(id, { removeChildren: false }))));
    },
    async consume(queue, concurrency, handler) {
      bull(queue);
      const consumer = startConsumer({ server, outages, log, queue, concurrency, handler });
      consumers.set(consumer, queue);
      return { close: () => consumer.close().finally(() => consumers.delete(consumer)) };
    },
    discard: (name) => outages.call(() => bull(name).obliterate({ force: true })),
    isPaused: (name) => outages.call(() => bull(name).isPaused()),
    async ping() {
      await outages.call(server.ping);
    },
    async close() {
      clearInterval(tidying);
      await Promise.all([...consumers.keys()].map((consumer) => consumer.close()));
      wakes.close();
      await Promise.all([...queues.values()].map((queue) => queue.close()));
      await server.close();
    },
  };
}
