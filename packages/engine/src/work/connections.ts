import type { Transaction } from '@rowmill/core';
import type { Database, Task } from '@rowmill/ledger';
import { Gate } from '../gate.ts';
import { admitConnections } from './budget.ts';
import { Places } from './places.ts';

/** A transaction that a task has asked for. */
export interface Use {
  job: string;
  task: Task;
  /** When it asked, by `performance.now()`. */
  since: number;
  /** Undefined while it waits for a connection. */
  transaction?: Transaction;
}

/** Begins one of a task's transactions. When `signal` aborts, it stops waiting for a connection. */
export type Begin = (setup: string, signal: AbortSignal) => Promise<Transaction>;

export interface Connections {
  readonly uses: ReadonlySet<Use>;
  beginnerFor(job: string, task: Task): Begin;
}

/**
 * Shares out `size` connections among the transactions of tasks. A load can need two at once, one of them for its cursor.
 * The second comes from a separate supply, whose holder waits for nothing more, so loads cannot deadlock.
 */
export function createConnections(database: Database, size: number, onUse: () => void): Connections {
  const supplies = [new Places(admitConnections(size)), new Places(admitConnections(1))];
  const uses = new Set<Use>();

  function beginnerFor(job: string, task: Task): Begin {
    if (database.embedded) return (setup) => database.begin(setup);
    const turn = new Gate(1);
    /** Frees the task's places, the second one first, whichever of its transactions has ended. */
    const frees: ((() => void) | undefined)[] = [];

    async function takePlace(signal: AbortSignal): Promise<void> {
      await turn.acquire();
      try {
        for (let held = frees.length; ; held = frees.length) {
          const free = await supplies[held]?.acquire(job, { signal });
          if (frees.length === held) return void frees.push(free);
          // Its other transaction has ended meanwhile, so this is its first after all.
          free?.();
        }
      } finally {
        turn.release();
      }
    }

    return async (setup, signal) => {
      const use: Use = { job, task, since: performance.now() };
      uses.add(use);
      onUse();
      await takePlace(signal).catch((error) => {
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
