import { ConsentNeeded, RetryLater, summarize } from '@rowmill/core';
import { backOffStep, type Connection, isInStep, markPaused } from '@rowmill/ledger';
import type { Interruption } from '@rowmill/steps';
import type { Work } from './work.ts';

/** After this long without getting anywhere, an outage needs a person. */
export const MAX_OUTAGE = 10 * 60_000;
/** A cancelled run waits this long to clear up in another database. One that is gone must not keep the run from ending. */
export const CANCEL_PATIENCE = 60_000;
/** A load, a stream or On Complete cannot be split, so it is given up after killing its process this often. */
export const MAX_CRASHES = 5;
const MIN_BACKOFF = 250;
const MAX_BACKOFF = 15_000;
const CONTENTION_BACKOFF = 25;

export type Troubled = Pick<Work, 'run' | 'task' | 'steps' | 'log' | 'delays'>;

/** Pauses the run or holds up the step, as the trouble demands. Gives the milliseconds that the task should wait. */
export async function react(db: Connection, work: Troubled, { trouble, error }: Interruption): Promise<number> {
  const { run, task, steps, log } = work;
  const needsConsent = error instanceof ConsentNeeded;
  const { type, message } = summarize(needsConsent ? error.risks.join(' ') : error);
  const inStep = isInStep(task.kind);

  // A run that is completing or being cancelled cannot pause, so its task waits as in an outage.
  const canPause = task.kind !== 'complete' && !(task.prepared && run.ending === 'cancelled');
  if (canPause && (trouble === 'job' || task.outageAge >= MAX_OUTAGE)) {
    const where = inStep ? `Step "${steps[task.step]?.name}"` : 'Loading';
    const reason =
      trouble === 'job' ? `${where}: ${message}` : `${where} has waited ten minutes for an outage to end: ${message}`;
    if (await markPaused(db, run.id, reason, { needsConsent })) log.error({ type, reason }, 'run paused');
    return 0;
  }

  const asked = error instanceof RetryLater ? error.after : undefined;
  const floor = trouble === 'contention' ? CONTENTION_BACKOFF : MIN_BACKOFF;
  const delay = Math.ceil(
    asked ?? Math.min(MAX_BACKOFF, Math.max(floor, task.outageAge / 2)) * (1 + Math.random() / 4),
  );
  if (trouble === 'outage') {
    if (inStep) await backOffStep(db, run.id, task.step, delay, message);
    log[task.outageAge === 0 ? 'warn' : 'debug']({ type, reason: message, delay }, 'waiting out an outage');
  }
  work.delays.add(delay);
  return delay;
}
