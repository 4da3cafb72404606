import { randomUUID } from 'node:crypto';
import type { Queue } from 'bullmq';
import type { Outages } from './outages.ts';

const CHECK_MS = 1200;

/**
 * Each key has at most one ticket, and BullMQ merges later wakes into that ticket. The ticket may be stuck with a dead
 * consumer, or partly evicted, so a merged wake is checked until the key's ticket changes. No other wake is checked, so
 * an idle process makes no calls.
 */
export function createWakes(outages: Outages): { wake(queue: Queue, key: string): Promise<void>; close(): void } {
  const followed = new Map<string, { ticketId: string; timer: NodeJS.Timeout }>();
  let closed = false;

  async function wake(queue: Queue, key: string): Promise<void> {
    const jobId = randomUUID();
    const { id } = await queue.add(key, key, { jobId, deduplication: { id: key, keepLastIfActive: true } });
    if (id !== undefined && id !== jobId) follow(queue, key, id);
  }

  function follow(queue: Queue, key: string, ticketId: string): void {
    const name = `${queue.name}:${key}`;
    const known = followed.get(name);
    if (known) known.ticketId = ticketId;
    if (known || closed) return;

    const timer = setTimeout(async () => {
      followed.delete(name);
      const stuck = await outages.call(() => release(queue, key, entry.ticketId)).catch(() => true);
      if (stuck && !followed.has(name)) follow(queue, key, entry.ticketId);
    }, CHECK_MS).unref();
    const entry = { ticketId, timer };
    followed.set(name, entry);
  }

  /** Frees the key if its ticket is stuck. Returns whether to check again. */
  async function release(queue: Queue, key: string, ticketId: string): Promise<boolean> {
    if ((await queue.getDeduplicationJobId(key)) !== ticketId) return false;
    const state = await queue.getJobState(ticketId);
    if (state === 'active') await queue.getBackend().moveStalledJobsToWait();
    if (state === 'unknown') {
      await queue.remove(ticketId);
      await queue.removeDeduplicationKey(key);
      await wake(queue, key);
    }
    return state === 'active';
  }

  return {
    wake,
    close() {
      closed = true;
      for (const { timer } of followed.values()) clearTimeout(timer);
    },
  };
}
