import { hasSucceeded } from '@rowmill/core';
import { type ProcessRow, type Run, type StepRow, selectLiveProcesses } from '@rowmill/ledger';
import type { Engine } from '../engine.ts';

/** Gives a function that says why one of these runs is paused, stopped or waiting. */
export async function explainRuns(
  { database, processId }: Engine,
  runs: readonly Run[],
): Promise<(run: Run, steps: readonly StepRow[]) => string | null> {
  const anyLive = runs.some(({ endedAt }) => endedAt === null);
  const processes = anyLive ? await selectLiveProcesses(database, processId) : [];

  return (run, steps) => {
    if (run.status === 'stopped') return overLimit(run);
    if (run.endedAt !== null) return null;
    if (run.status === 'paused' && run.ending !== 'cancelled') return run.reason;
    const able = processes.filter(({ jobs }) => Object.hasOwn(jobs, run.job));
    const missing = missingService(run, steps, able);
    if (missing) return missing;
    if (run.status === 'completing' && !able.some((process) => canComplete(process, run))) {
      return `The job's steps have changed since this run loaded. Start the version with ${run.shape} to let it end.`;
    }
    if (run.status === 'queued') return `Waiting for its turn, behind an earlier run of "${run.job}".`;
    if (run.ending === 'cancelled') return 'Being cancelled.';
    const held = steps.find(({ waitReason }) => waitReason !== null);
    if (held) return `Step "${held.name}" is waiting out an outage: ${held.waitReason}`;
    const tracked = processes.some(({ roles }) => roles.includes('tracker'));
    return tracked
      ? null
      : 'Waiting: no tracker is running, so the run cannot end. Start "rowmill serve --roles tracker".';
  };
}

function canComplete({ roles, jobs }: ProcessRow, { job, shape, ending }: Run): boolean {
  return roles.includes('aggregator') && (jobs[job] === shape || !(ending && hasSucceeded(ending)));
}

export function overLimit({ failed, newlyFailed, failureLimit }: Run): string {
  const over = `${newlyFailed} ${newlyFailed === 1 ? 'record' : 'records'} failed, over the limit of ${failureLimit}.`;
  return failed === newlyFailed
    ? over
    : `${over} That leaves out ${failed - newlyFailed} that had failed in earlier runs.`;
}

function missingService(run: Run, steps: readonly StepRow[], able: readonly ProcessRow[]): string | undefined {
  const withRole = (role: string): ProcessRow[] => able.filter(({ roles }) => roles.includes(role));
  const remedy = 'Start "rowmill serve" with its job file.';
  const gathers = steps.some(({ aggregator, size, ordered }) => aggregator === 'stream' || size !== null || ordered);
  const needed = {
    worker: run.status !== 'completing',
    dispatcher: !run.loaded && run.status !== 'completing',
    aggregator: gathers || run.status === 'completing',
  };
  const role = Object.entries(needed).find(([name, need]) => need && withRole(name).length === 0)?.[0];
  if (role) return `Waiting: no ${role} has the job "${run.job}". ${remedy}`;

  const unserved = steps.find(
    ({ name, waiting }) => waiting > 0 && !withRole('worker').some((worker) => worker.steps?.includes(name) ?? true),
  );
  return run.status === 'running' && unserved ? `Waiting: no worker takes the step "${unserved.name}".` : undefined;
}
