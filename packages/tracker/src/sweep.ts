import { type Engine, forEachQueue, issueTickets, processesFor, startRuns, ticketId } from '@rowmill/engine';
import {
  markPaused,
  markResumed,
  type ProcessRow,
  type Run,
  selectActiveRuns,
  selectJobsWithQueuedRuns,
  selectLiveProcesses,
  selectUnclaimed,
  voidTickets,
} from '@rowmill/ledger';
import { advanceRun } from './advance.ts';

/** An unclaimed ticket of this age that is not in its queue counts as lost. An extra ticket does no harm. */
const UNCLAIMED_AGE = 4000;

/** Advances every active run. Runs that are only queued or paused are not read. */
export async function sweep(engine: Engine): Promise<void> {
  const { housekeeping } = engine.database;
  const runs = await selectActiveRuns(housekeeping);
  const processes = runs.length > 0 ? await selectLiveProcesses(housekeeping, engine.processId) : [];
  for (const run of runs) await checkPlan(engine, run, processes);
  await voidLostTickets(engine);

  for (const run of runs) {
    if (run.ending === null && run.status === 'paused') continue;
    await advanceRun(engine, run);
    await issueTickets(engine, run);
  }
  for (const job of await selectJobsWithQueuedRuns(housekeeping)) await startRuns(engine, job);
}

async function voidLostTickets({ database, queues }: Engine): Promise<void> {
  await forEachQueue(await selectUnclaimed(database.housekeeping, UNCLAIMED_AGE), async (queue, tickets) => {
    const unwanted = tickets.filter(({ wanted }) => !wanted);
    if (unwanted.length > 0) await queues.withdraw(queue, unwanted.map(ticketId));
    const gone = new Set(await queues.notWaiting(queue, tickets.map(ticketId)));
    await voidTickets(
      database.housekeeping,
      tickets.filter((ticket) => gone.has(ticketId(ticket))),
    );
  });
}

/**
 * Pauses a run when no deployed process has the steps that the run loaded with, and resumes it when one has them again.
 */
async function checkPlan({ database, log }: Engine, run: Run, processes: readonly ProcessRow[]): Promise<void> {
  const shapesOf = (role: string): string[] =>
    processesFor(run, processes).flatMap(({ roles, jobs }) => (roles.includes(role) ? [jobs[run.job] as string] : []));
  const deployed = [shapesOf('worker'), shapesOf('aggregator')];
  const other = deployed.find((shapes) => shapes.length > 0 && !shapes.includes(run.shape ?? ''))?.[0];

  if (run.status === 'running' && run.ending === null && other !== undefined) {
    const reason =
      `The job's steps have changed since this run loaded. The run has ${run.shape}, and the job now has ${other}. ` +
      'Start the earlier version of the job to let it finish, or cancel it.';
    if (await markPaused(database, run.id, reason, { forPlan: true }))
      log.error({ job: run.job, run: run.id, reason }, 'run paused');
  } else if (run.pausedForPlan && other === undefined && deployed.some((shapes) => shapes.length > 0)) {
    if (await markResumed(database, run))
      log.info({ job: run.job, run: run.id }, 'run resumed: its steps are deployed again');
  }
}
