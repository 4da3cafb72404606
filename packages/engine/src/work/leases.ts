import { summarize } from '@rowmill/core';
import { RENEWAL_INTERVAL, renewLeases, type Task } from '@rowmill/ledger';
import type { Engine } from '../engine.ts';
import type { TaskTransaction } from '../transaction/task-transaction.ts';
import { Dropped } from './dropped.ts';

export interface Leases {
  /** Renews the lease until the returned function is called, and aborts the transaction if it is lost. */
  keep(task: Task, transaction: TaskTransaction): () => void;
  owned(): string[];
  abortAll(reason: Dropped): void;
}

/** For how many renewals a cancelled run's block may go on to its commit. A handler may never return. */
const CANCEL_GRACE = 10;

export function createLeases({ database, log }: Engine): Leases {
  const owned = new Map<string, { task: Task; transaction: TaskTransaction; grace: number }>();
  let renewing = false;

  async function renew(): Promise<void> {
    try {
      const tasks = [...owned.values()].map(({ task }) => task);
      for (const { lease, lost } of tasks.length > 0 ? await renewLeases(database.housekeeping, tasks) : []) {
        const work = owned.get(lease);
        if (!work || (!lost && work.grace-- > 0)) continue;
        work.transaction.abort(new Dropped(lost ? 'Another process has taken this work.' : 'The run was cancelled.'));
      }
    } catch (error) {
      log.debug({ error: summarize(error) }, 'leases not renewed');
    }
    renewing = owned.size > 0;
    if (renewing) schedule();
  }

  const schedule = (): NodeJS.Timeout => setTimeout(renew, RENEWAL_INTERVAL).unref();

  return {
    keep(task, transaction) {
      owned.set(task.lease, { task, transaction, grace: task.kind === 'block' ? CANCEL_GRACE : 0 });
      if (!renewing) schedule();
      renewing = true;
      return () => owned.delete(task.lease);
    },
    owned: () => [...owned.keys()],
    abortAll(reason) {
      for (const { transaction } of owned.values()) transaction.abort(reason);
    },
  };
}
