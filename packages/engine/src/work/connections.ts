import type { Begin, PgTransaction, Postgres, Task } from '@rowmill/ledger';
import { Mutex } from 'async-mutex';
import { admitConnections } from './budget.ts';
import { Places } from './places.ts';

/** A transaction that a task has asked for. */
export interface Use {
  job: string;
  task: Task;
  /** When it asked, by `performance.now()`. */
  since: number;
  /** Undefined while it waits for a connection. */
  transaction?: PgTransaction;
}

export interface Connections {
  readonly uses: ReadonlySet<Use>;
  beginnerFor(job: string, task: Task): Begin;
}

/**
 * Shares out `size` connections among the transactions of tasks. A load can need two at once, one of them for its cursor.
 * The second comes from a separate supply, whose holder waits for nothing more, so loads cannot deadlock.
 */
export function createConnections(database: Postgres, size: number, onUse: () => void): Connections {
  const supplies = [new Places(admitConnections(size)), new Places(admitConnections(1))];
  const uses = new Set<Use>();

  function beginnerFor(job: string, task: Task): Begin {
    if (database.embedded) return (setup) => database.begin(setup);
    const mutex = new Mutex();
    /** Frees the task's places, the second one first, whichever of its transactions has ended. */
    const frees: ((() => void) | undefined)[] = [];

    async function takePlace(signal: AbortSignal): Promise<void> {
      for (let owned = frees.length; ; owned = frees.length) {
        const free = await supplies[owned]?.acquire(job, { signal });
        if (frees.length === owned) return void frees.push(free);
        // Its other transaction has ended meanwhile, so this is its first after all.
        free?.();
      }
    }

    return async (setup, signal) => {
      const use: Use = { job, task, since: performance.now() };
      uses.add(use);
      onUse();
      await mutex
        .runExclusive(() => takePlace(signal))
        .catch((error) => {
          uses.delete(use);
          throw error;
        });
      const end = (): void => {
        if (uses.delete(use)) frees.pop()?.();
      };
      const tx = await database.begin(setup).catch((error) => {
        end();
        throw error;
      });
      use.transaction = tx;
      return { ...tx, commit: () => tx.commit().finally(end), rollback: () => tx.rollback().then(end) };
    };
  }

  return { uses, beginnerFor };
}
