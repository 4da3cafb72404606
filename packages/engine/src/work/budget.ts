import { performance } from 'node:perf_hooks';
import { COMMIT_INTERVAL } from '@rowmill/steps';
import type { Admission } from './places.ts';

/** A block commits after a commit interval, so one that takes this long is waiting for a single slow record. */
const SLOW_BLOCK_MS = 1.5 * COMMIT_INTERVAL;
/** One computes while the other waits for the database. More would only keep records in memory for longer. */
const BLOCKS_WHEN_BUSY = 2;
const BUSY = { share: 0.75, windowMillis: 200 };

/** How many of the main pool's connections a process may open. It does not depend on the number of jobs. */
export interface ConnectionBudget {
  /** For the transactions and cursors of tasks, which last as long as a job's code takes. */
  tasks: number;
  /** All of them. The rest serve short statements, so a task that holds a transaction can always run one. */
  total: number;
}

export function budgetFor(roles: readonly string[], concurrency: number): ConnectionBudget {
  const forRole = (role: string, count: number): number => (roles.includes(role) ? count : 0);
  const half = Math.ceil(concurrency / 2);
  const busy = forRole('worker', concurrency) + forRole('dispatcher', half) + forRole('aggregator', half);
  // One more, which is kept for a job that has none.
  const tasks = busy > 0 ? busy + 1 : 0;
  // A dispatcher has one for a load that needs a cursor and a transaction at once.
  return { tasks, total: tasks + 1 + forRole('dispatcher', 1) + forRole('api', 1) };
}

/** `size` blocks at once. Slow blocks do not count against a job that has no place, since they use next to no CPU. */
export function admitBlocks(size: number, isBusy = watchEventLoop()): Admission {
  return (holders, own) => {
    if (own >= BLOCKS_WHEN_BUSY && isBusy()) return false;
    const slowBefore = performance.now() - SLOW_BLOCK_MS;
    return (own > 0 ? holders : holders.filter(({ since }) => since > slowBefore)).length < size;
  };
}

function watchEventLoop(): () => boolean {
  let mark = performance.eventLoopUtilization();
  let busy = false;
  return () => {
    const { idle, active, utilization } = performance.eventLoopUtilization(mark);
    if (idle + active < BUSY.windowMillis) return busy;
    mark = performance.eventLoopUtilization();
    busy = utilization > BUSY.share;
    return busy;
  };
}

/** The last of `size` connections goes only to a job that has none. */
export function admitConnections(size: number): Admission {
  return (holders, own) => holders.length < (own > 0 ? size - 1 : size);
}
