import { SOURCE_STEP, UserError } from '@rowmill/core';
import {
  type ProcessRow,
  type Run,
  saveOwner,
  selectEndingRuns,
  selectLiveProcesses,
  selectRunTickets,
  selectSteps,
  voidTickets,
} from '@rowmill/ledger';
import type { Engine } from '../engine.ts';
import { ownedBy, queuesOf } from '../queue-names.ts';
import { nudge } from '../tickets.ts';

/** The processes that have the run's job and owner. */
export function processesFor(run: Pick<Run, 'job' | 'owner'>, processes: readonly ProcessRow[]): ProcessRow[] {
  return processes.filter(({ owner, jobs }) => owner === run.owner && Object.hasOwn(jobs, run.job));
}

/** Whether a live process may work on the run. */
export async function isAttended({ database, processId }: Engine, run: Pick<Run, 'job' | 'owner'>): Promise<boolean> {
  return processesFor(run, await selectLiveProcesses(database, processId)).length > 0;
}

/** Assigns the run to a command, or with null to the services. Its tickets are reissued to the new queues. */
export async function handOver(engine: Engine, run: Run, owner: string | null): Promise<void> {
  if (run.owner === owner) return;
  const { database } = engine;
  if (!(await saveOwner(database, run, owner))) {
    throw new UserError('conflict', `Another command has just taken over run ${run.id}.`);
  }
  await voidTickets(database, await selectRunTickets(database, run.id));
  if (run.owner === null || (await isAttended(engine, run))) return;
  const steps = (await selectSteps(database, [run.id])).map(({ name }) => name);
  await discardQueues(engine, run.owner, run.job, steps);
}

/** Takes over abandoned runs that only need to complete, which would otherwise keep the job's turn for ever. */
export async function adoptEndingRuns(engine: Engine, job: string, owner: string): Promise<void> {
  for (const run of await selectEndingRuns(engine.database, job)) {
    if (!(await isAttended(engine, run))) await handOver(engine, run, owner);
  }
}

/** Deletes the queues of a command that has ended. */
export function discardQueues(engine: Engine, owner: string, job: string, steps: readonly string[]): Promise<void> {
  const queues = queuesOf(job, steps.length > 0 ? steps : [SOURCE_STEP]);
  return nudge(engine, () => Promise.all(queues.map((queue) => engine.queues.discard(ownedBy(owner, queue)))));
}
