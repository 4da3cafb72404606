import { summarize } from '@rowmill/core';
import { RENEWAL_INTERVAL, renewLeases, type Task } from '@rowmill/ledger';
import type { Engine } from '../engine.ts';
import type { Session } from '../session/session.ts';
import { Dropped } from './dropped.ts';

export interface Leases {
  /** Renews the lease until the returned function is called, and aborts the session if it is lost. */
  hold(task: Task, session: Session): () => void;
  held(): string[];
  abortAll(reason: Dropped): void;
}

/** For how many renewals a cancelled run's block may go on to its commit. A handler may never return. */
const CANCEL_GRACE = 10;

export function createLeases({ database, log }: Engine): Leases {
  const held = new Map<string, { task: Task; session: Session; grace: number }>();
  let renewing = false;

  async function renew(): Promise<void> {
    try {
      const tasks = [...held.values()].map(({ task }) => task);
      for (const { lease, lost } of tasks.length > 0 ? await renewLeases(database.housekeeping, tasks) : []) {
        const work = held.get(lease);
        if (!work || (!lost && work.grace-- > 0)) continue;
        work.session.abort(new Dropped(lost ? 'Another process has taken this work.' : 'The run was cancelled.'));
      }
    } catch (error) {
      log.debug({ error: summarize(error) }, 'leases not renewed');
    }
    renewing = held.size > 0;
    if (renewing) schedule();
  }

  const schedule = (): NodeJS.Timeout => setTimeout(renew, RENEWAL_INTERVAL).unref();

  return {
    hold(task, session) {
      held.set(task.lease, { task, session, grace: task.kind === 'block' ? CANCEL_GRACE : 0 });
      if (!renewing) schedule();
      renewing = true;
      return () => held.delete(task.lease);
    },
    held: () => [...held.keys()],
    abortAll(reason) {
      for (const { session } of held.values()) session.abort(reason);
    },
  };
}
