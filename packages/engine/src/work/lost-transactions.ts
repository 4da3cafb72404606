import { forgetLostLeases, selectLostLeases } from '@rowmill/ledger';
import pTimeout from 'p-timeout';
import type { Service } from '../engine.ts';
import { repeat } from '../repeat.ts';
import type { Host } from './host.ts';

const INTERVAL = 1000;

/**
 * Ends the transactions that lost leases have left open in other databases. A task's next holder does that too, but may
 * never come: the run may be paused, or every worker may be waiting for that transaction's locks.
 */
export function watchLostTransactions({ engine, jobs }: Host): Service {
  const { databases, database } = engine;
  const handles = new Map(jobs.map((job) => [job.name, databases.slotsOf(job).flatMap(({ handle }) => handle ?? [])]));
  const watched = [...handles].flatMap(([job, own]) => (own.length > 0 ? [job] : []));
  if (watched.length === 0) return { stop: async () => {} };

  return repeat(engine, 'The check of lost transactions', INTERVAL, async (signal) => {
    const endings = (await selectLostLeases(database.housekeeping, watched)).map(async ({ id, job, leases }) => {
      for (const handle of handles.get(job) ?? []) {
        for (const lease of leases) await (await databases.open(handle)).endTransaction(lease);
      }
      await forgetLostLeases(database.housekeeping, id, leases);
    });
    await pTimeout(Promise.allSettled(endings), { milliseconds: Number.POSITIVE_INFINITY, signal });
    await Promise.all(endings);
  });
}
