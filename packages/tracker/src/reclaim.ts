import { abandonTransactions, type Host, issueTickets, nudge } from '@rowmill/engine';
import { expireLeases, selectRun } from '@rowmill/ledger';

/** Expires the leases of dead or unresponsive processes, and issues new tickets for their tasks. */
export async function reclaim({ engine, leases, jobs }: Host): Promise<void> {
  const expired = await expireLeases(engine.database, leases.owned);
  for (const { runId, kind, dead } of expired) {
    engine.log.warn(
      { run: runId, task: kind },
      `${dead ? 'a process died' : 'a lease expired'}; its work starts again`,
    );
  }
  for (const runId of new Set(expired.map((task) => task.runId))) {
    const run = await selectRun(engine.database.housekeeping, runId);
    if (!run) continue;
    const job = jobs.find(({ name }) => name === run.job);
    for (const task of expired) if (job && task.runId === runId) abandonTransactions(engine, job, task.lease);
    await nudge(engine, () => issueTickets(engine, run));
  }
}
