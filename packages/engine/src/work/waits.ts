import { RetryLater } from '@rowmill/core';
import { type LockWait, type PgTransaction, saveWaits, selectLockWaits } from '@rowmill/ledger';
import type { Engine } from '../engine.ts';
import { nudge } from '../tickets.ts';
import type { Use } from './connections.ts';
import type { Places } from './places.ts';

/** A wait counts once two looks in a row have seen it. Blocks meet each other's locks all the time. */
const LOOK_INTERVAL = 300;

const NO_CONNECTION =
  'a connection to Postgres: other work has all those of its process. A higher --concurrency gives more.';

/**
 * Notes in the ledger what this process's tasks are waiting for. A task may wait for a lock as long as it likes, unless
 * another job needs its connection or its place: its statement is then cancelled, and it backs off as in an outage.
 * Gives the function that starts the watch, which ends by itself when no task has a transaction.
 */
export function watchWaits(engine: Engine, blockPlaces: Places, currentUses: () => ReadonlySet<Use>): () => void {
  const { housekeeping } = engine.database;
  let watching = false;
  let seenBefore = new Set<Use>();

  async function look(): Promise<void> {
    const old = [...currentUses()].filter(({ since }) => since < performance.now() - LOOK_INTERVAL);
    const pids = old.flatMap(({ transaction }) => (transaction?.busy() ? [transaction.pid] : []));
    const locks = new Map((await selectLockWaits(housekeeping, pids)).map((wait) => [wait.pid, wait]));
    const lockOf = ({ transaction }: Use) => transaction && locks.get(transaction.pid);
    const seen = old.filter((use) => !use.transaction || lockOf(use));
    const waiting = seen.filter((use) => seenBefore.has(use));
    seenBefore = new Set(seen);

    const locked = waiting.filter(lockOf);
    // Jobs that all wait for locks would gain nothing by taking each other's places.
    const isFree = (job: string): boolean => !seen.some((use) => use.job === job && lockOf(use));
    const connectionWanted = seen.some(({ transaction, job }) => !transaction && isFree(job));
    const placeWanted = blockPlaces.waitingJobs.some(isFree);
    const yielding = locked.filter(({ task }) => connectionWanted || (placeWanted && task.kind === 'block'));

    const reasonOf = (use: Use): string => (lockOf(use) ? describeLock(lockOf(use) as LockWait) : NO_CONNECTION);
    await saveWaits(
      housekeeping,
      waiting.map((use) => ({ ...use.task, reason: reasonOf(use), isLock: locked.includes(use) })),
    );
    for (const use of yielding) {
      await (use.transaction as PgTransaction).interrupt(new RetryLater(`It needs ${reasonOf(use)}`));
    }
  }

  function schedule(): void {
    watching = currentUses().size > 0;
    if (watching) setTimeout(() => nudge(engine, look).then(schedule), LOOK_INTERVAL).unref();
  }

  return () => watching || schedule();
}

function describeLock({ table, blocker }: LockWait): string {
  const lock = table === null ? 'a lock' : `a lock on ${table}`;
  return blocker ? `${lock}, behind Postgres process ${blocker}.` : `${lock}.`;
}
