import { SOURCE_STEP } from '@rowmill/core';
import { type Engine, issueTickets } from '@rowmill/engine';
import { beginCompletion, markFinishedSteps, type Run } from '@rowmill/ledger';

/**
 * Marks the run's finished steps, and starts its completion when that is due. Safe to call twice, or from two trackers.
 */
export async function advanceRun(engine: Engine, run: Run): Promise<void> {
  const { housekeeping } = engine.database;
  const completing = await beginCompletion(housekeeping, run.id);
  // A cancelled run loses its blocks without having finished them.
  if (run.loaded && (completing ?? run).ending !== 'cancelled') {
    for (const { name, ...counts } of await markFinishedSteps(housekeeping, run.id)) {
      if (name !== SOURCE_STEP) engine.log.info({ job: run.job, run: run.id, step: name, ...counts }, 'step finished');
    }
  }
  if (completing) await issueTickets(engine, completing);
}
