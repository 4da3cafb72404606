import { hasEnded, quote, SOURCE_STEP, suggestNearest, UserError } from '@rowmill/core';
import {
  beginCompletion,
  decideEnding,
  insertRun,
  markPaused,
  markResumed,
  type Run,
  releaseSteps,
  selectJobs,
  selectLaterRun,
  selectRetries,
  selectRunData,
  selectRunTickets,
} from '@rowmill/ledger';
import type { Engine } from '../engine.ts';
import { forEachQueue, issueTickets, nudge, startRuns, ticketId, wakeTracker } from '../tickets.ts';
import { overLimit } from './reasons.ts';
import { newRunId } from './submit.ts';
import { requireRun } from './view.ts';

/** Work in hand is committed, and nothing more starts. The run keeps its turn. */
export async function pauseRun(engine: Engine, id: string): Promise<void> {
  await requireRun(engine, id);
  if (await markPaused(engine.database, id, 'Paused on request.')) return;
  const run = await requireRun(engine, id);
  if (run.status !== 'paused') throw refusal(run, 'paused');
}

export interface ResumeOptions {
  /** Replaces the run's failure limit; -1 is none. */
  maxFailedRecords?: number;
  /** Go on although a later run of the job has loaded. */
  force?: boolean;
}

export async function resumeRun(engine: Engine, id: string, options: ResumeOptions = {}): Promise<void> {
  const { maxFailedRecords, force } = options;
  if (maxFailedRecords !== undefined && !(Number.isSafeInteger(maxFailedRecords) && maxFailedRecords >= -1)) {
    const given = quote(maxFailedRecords);
    throw new UserError('invalid', `The failure limit must be a whole number, or -1 for none, but is ${given}.`);
  }
  const run = await requireRun(engine, id);
  const newLimit = maxFailedRecords === -1 ? null : maxFailedRecords;
  if (run.status === 'stopped') {
    const failureLimit = newLimit === undefined ? run.failureLimit : newLimit;
    if (failureLimit !== null && run.newlyFailed > failureLimit) {
      const remedy = 'Resume it with a higher --max-failed-records, or -1 for no limit.';
      throw new UserError('conflict', `Run ${id} stays stopped: ${overLimit({ ...run, failureLimit })} ${remedy}`);
    }
    if (!force) await refuseIfOvertaken(engine, run, 'Resuming');
  }
  const resumed = await markResumed(engine.database, run, newLimit);
  if (!resumed) throw refusal(await requireRun(engine, id), 'resumed');
  await nudge(engine, async () => {
    await releaseSteps(engine.database, id);
    await (resumed.hasTurn ? issueTickets(engine, resumed) : startRuns(engine, run.job));
    await wakeTracker(engine, id);
  });
}

/** Work in hand is committed, the rest is dropped, and On Complete runs. */
export async function cancelRun(engine: Engine, id: string): Promise<void> {
  const { database, queues } = engine;
  const run = await requireRun(engine, id);
  if (run.status === 'cancelled') return;
  if (!(await decideEnding(database, id, 'cancelled'))) throw refusal(await requireRun(engine, id), 'cancelled');
  await nudge(engine, async () => {
    const tickets = (await selectRunTickets(database, id)).filter(({ kind }) => kind !== 'complete');
    await forEachQueue(tickets, (queue, batch) => queues.withdraw(queue, batch.map(ticketId)));
  });
  await nudge(engine, async () => {
    const completing = await beginCompletion(database, id);
    await (completing ? issueTickets(engine, completing) : wakeTracker(engine, id));
  });
}

export interface RetryOptions {
  /** A step's name or `source`. Without it, each record starts at the step where it failed. */
  from?: string;
  /** Go ahead although a later run of the job has loaded, or this run is unfinished or has been retried before. */
  force?: boolean;
}

/** Starts a linked run of the failed records. */
export async function retryRun(
  engine: Engine,
  id: string,
  { from, force }: RetryOptions = {},
): Promise<{ id: string }> {
  const { database } = engine;
  const run = await requireRun(engine, id);
  if (!hasEnded(run.status)) throw refusal(run, 'retried until it has ended');
  if (!run.loaded || run.failed === 0) throw new UserError('conflict', `Run ${id} has no failed records to retry.`);
  const steps = [SOURCE_STEP, ...((await selectJobs(database)).find(({ name }) => name === run.job)?.steps ?? [])];
  if (from !== undefined && !steps.includes(from)) {
    throw new UserError('invalid', `Job "${run.job}" has no step "${from}".${suggestNearest(from, steps)}`);
  }

  // A run is retried once, so what failed after a later resume could be reached only by repeating these records.
  if (run.status === 'stopped' && run.successful + run.failed < run.total && !force) {
    const remedy = 'Resume it with a higher --max-failed-records first, so that one retry takes all that fail.';
    throw new UserError('conflict', `Run ${id} has stopped with records unprocessed. ${remedy}`);
  }

  const retries = await selectRetries(database, id);
  const earlier = retries.findLast(({ loaded, endedAt }) => loaded || endedAt === null);
  if (earlier && !force) {
    const remedy = 'Retry that run for what failed again, or use --force to process them all once more.';
    throw new UserError('conflict', `The failed records of run ${id} were retried by run ${earlier.id}. ${remedy}`);
  }
  if (!force) await refuseIfOvertaken(engine, run, 'Retrying');

  const retry = { id: newRunId(), job: run.job, retryOf: id, retryFrom: from };
  const params = (await selectRunData(database, id))?.params;
  // Of two requests at the same moment, the key lets one through.
  const idempotencyKey = `retry ${retries.length + 1} of run ${id}`;
  if (!params || !(await insertRun(database, { ...retry, params, idempotencyKey }))) {
    throw new UserError('conflict', `Run ${id} is being retried already.`);
  }
  await nudge(engine, () => startRuns(engine, run.job));
  return { id: retry.id };
}

async function refuseIfOvertaken({ database }: Engine, run: Run, doing: string): Promise<void> {
  const later = await selectLaterRun(database, run.id);
  if (!later) return;
  throw new UserError(
    'conflict',
    `${doing} run ${run.id} could write stale data, because the later run ${later.id} of "${run.job}" has loaded ` +
      'since. Use --force to do it anyway.',
  );
}

function refusal({ id, status, ending }: Run, done: string): UserError {
  const state = ending === 'cancelled' && status !== 'cancelled' ? 'being cancelled' : status.replaceAll('_', ' ');
  return new UserError('conflict', `Run ${id} is ${state}, so it cannot be ${done}.`);
}
