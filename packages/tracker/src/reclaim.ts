import { type Host, issueTickets, nudge } from '@rowmill/engine';
import { expireLeases, selectRun } from '@rowmill/ledger';

/** Expires the leases of dead or unresponsive processes, and issues new tickets for their tasks. */
export async function reclaim({ engine, leases }: Host): Promise<void> {
  const expired = await expireLeases(engine.database, leases.owned);
  for (const { runId, kind, dead } of expired) {
    engine.log.warn(
      { run: runId, task: kind },
      `${dead ? 'a process died' : 'a lease expired'}; its work starts again`,
    );
  }
  for (const runId of new Set(expired.map((task) => task.runId))) {
    const run = await selectRun(engine.database.housekeeping, runId);
    if (run) await nudge(engine, () => issueTickets(engine, run));
  }
}
