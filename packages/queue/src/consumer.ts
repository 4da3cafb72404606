import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { type Job, Worker } from 'bullmq';
import pTimeout from 'p-timeout';
import type { Logger } from 'pino';
import type { Outages } from './outages.ts';
import type { Consumer } from './queues.ts';
import type { QueueServer } from './server.ts';

/** How long a ticket stays with a consumer that has stopped renewing it. */
const LOCK_MS = 4000;
const RENEW_MS = 1500;
const RETRY_MS = 500;
const CLOSE_MS = 1000;

export interface ConsumerOptions<Data> {
  server: QueueServer;
  outages: Outages;
  log: Logger;
  queue: string;
  concurrency: number;
  handler(data: Data): Promise<void>;
}

/**
 * Fetches tickets from a BullMQ worker manually. The worker's own loop spins on every error except a refused connection
 * (a full Redis, a Postgres that is starting), and its `close` hangs while the server is down.
 */
export function startConsumer<Data>(options: ConsumerOptions<Data>): Consumer {
  const { server, outages, log, queue, concurrency, handler } = options;
  const worker = new Worker<Data>(
    queue,
    null,
    { ...server.options, lockDuration: LOCK_MS, drainDelay: server.idleSeconds, removeOnComplete: { count: 0 } },
    server.backend,
  );
  const token = randomUUID();
  const handlers = new Set<Promise<void>>();
  const finishing = new Set<Promise<unknown>>();
  const closed = new AbortController();
  let slotFreed = () => {};

  const note = (error: unknown) => closed.signal.aborted || outages.note(error);
  worker.on('error', note);

  async function fetchUntilClosed(): Promise<void> {
    while (!closed.signal.aborted) {
      if (handlers.size >= concurrency) {
        await new Promise<void>((resolve) => {
          slotFreed = resolve;
        });
        continue;
      }
      try {
        const job = await worker.getNextJob(token);
        if (job && closed.signal.aborted) await job.moveToWait(token);
        else if (job) track(handlers, handle(job)).then(() => slotFreed());
      } catch (error) {
        note(error);
        await setTimeout(RETRY_MS, undefined, { signal: closed.signal }).catch(() => {});
      }
    }
  }

  async function handle(job: Job<Data>): Promise<void> {
    const renewal = setInterval(() => job.extendLock(token, LOCK_MS).catch(note), RENEW_MS).unref();
    try {
      // Redis can evict a ticket and leave its id in the queue.
      if (job.name !== undefined) await handler(job.data);
    } catch (error) {
      log.error({ err: error, queue }, 'A ticket could not be handled.');
    }
    clearInterval(renewal);
    // If this fails, the ticket is already gone, or is delivered again when its lock expires.
    track(
      finishing,
      job.moveToCompleted(null, token, false).catch(() => {}),
    );
  }

  async function close(): Promise<void> {
    closed.abort();
    slotFreed();
    worker
      .getBackend()
      .disconnectBlocking(false)
      .catch(() => {});
    await Promise.all(handlers);
    await pTimeout(Promise.all([fetching, ...finishing]), { milliseconds: CLOSE_MS, message: false });
    await worker.close(true);
  }

  const fetching = fetchUntilClosed();
  let closing: Promise<void> | undefined;
  return { close: () => (closing ??= close()) };
}

function track<T>(pending: Set<Promise<T>>, work: Promise<T>): Promise<unknown> {
  pending.add(work);
  return work.then(() => pending.delete(work));
}
