import { hasEnded, type Job, UserError } from '@rowmill/core';
import { type Engine, isAttended } from '@rowmill/engine';
import { type Run, selectRunPage } from '@rowmill/ledger';
import { nameRun, resumeCommand } from './output/wording.ts';
import type { Call } from './work/call.ts';

/** A run that a new run would have to wait for. A run with only its On Complete left does not count. */
export async function findUnendedRun({ database }: Engine, job: Job): Promise<Run | undefined> {
  if (job.schedulingStrategy === 'ROUND_ROBIN') return undefined;
  for (const status of ['paused', 'running', 'loading', 'queued'] as const) {
    const [run] = await selectRunPage(database, { job: job.name, status, limit: 1 });
    if (run) return run;
  }
  return undefined;
}

/** Whether the run will get no further until a person acts. */
export async function isStuck(engine: Engine, run: Run): Promise<boolean> {
  return !hasEnded(run.status) && run.ending === null && (run.status === 'paused' || !(await isAttended(engine, run)));
}

/** Resuming the run ahead automatically would process input that the caller did not name. */
export async function refuseIfStuck(engine: Engine, ahead: Run | undefined, call: Call): Promise<void> {
  if (ahead && (await isStuck(engine, ahead))) refuseToWaitFor(ahead, call);
}

export function refuseToWaitFor(ahead: Run, call: Call): never {
  const { id, job, status } = ahead;
  const state = status === 'paused' ? 'is paused' : 'has nobody working on it';
  throw new UserError(
    'conflict',
    `Job "${job}": run ${nameRun(ahead)} holds the turn and ${state}.\n` +
      `To finish it: ${resumeCommand(id, call)}\nTo drop it: rowmill cancel ${id}`,
  );
}
