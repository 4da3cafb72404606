import {
  type CompleteContext,
  ConsentNeeded,
  type Ending,
  type ErrorSummary,
  mayPass,
  type Report,
  type SinkContext,
  stackOf,
  summarize,
} from '@rowmill/core';
import {
  Dropped,
  type Engine,
  MAX_CRASHES,
  MAX_OUTAGE,
  openStepHost,
  readFailedRecords,
  reportOf,
  runSinkHooks,
  underLease,
  viewOf,
  type Work,
} from '@rowmill/engine';
import {
  closeInputHash,
  deleteTask,
  deleteWork,
  endRun,
  pauseCompletion,
  publishes,
  type Run,
  type RunEnd,
} from '@rowmill/ledger';
import { runHook } from '@rowmill/steps';
import { closeClaims } from './close-claims.ts';
import { updateWatermark } from './watermark.ts';

/** Publishes what the run staged, runs On Complete and ends the run, all in one transaction. */
export async function completeRun(work: Work): Promise<void> {
  const { engine, run, task, session, log } = work;
  let end = { ending: run.ending as Ending, reason: run.reason, needsConsent: run.needsConsent };
  let report = await reportAt(engine, run, end);

  const refusal = publishes(run) ? await attempt(work, () => runSinkHooks(work, 'publish', report.steps)) : undefined;
  if (refusal) {
    const { error } = refusal;
    const needsConsent = error instanceof ConsentNeeded;
    const reason = summarize(needsConsent ? error.risks.join(' ') : error).message;
    // With no good record there is nothing to keep, and a paused run would hold up the corrected input.
    if (!needsConsent || run.failed === 0 || run.failed < run.total) return pause(work, reason, needsConsent);
    end = { ending: 'stopped', reason: `Every record failed. ${reason}`, needsConsent };
    report = await reportAt(engine, run, end);
  }

  if (run.readsQuery) await updateWatermark(work, end.ending);
  const exception = await runOnComplete(work, report);
  const kept = end.ending !== 'stopped' && (await attempt(work, () => runSinkHooks(work, 'discard')));
  if (kept) log.warn({ error: summarize(kept.error) }, 'what the run staged stays until it is purged');

  const tx = await session.transaction();
  await closeClaims(tx, work);
  // The task goes last, so that its lease is renewed while a large run's blocks are deleted.
  const [, , , ended] = await Promise.all([
    (run.input || run.retryOf) && closeInputHash(tx, run.id),
    end.ending !== 'stopped' && deleteWork(tx, run.id, { keepTask: task.id }),
    underLease(deleteTask(tx, task)),
    endRun(tx, run, { ...end, exception }),
  ]);
  if (!ended) throw new Dropped('The run has been cancelled since.');
  await session.commit();

  const { successfulRecords: successful, failedRecords: failed, unprocessedRecords: unprocessed } = report;
  const errors = report.errors.map(({ type, step, count }) => ({ type, step, count }));
  log.info({ status: end.ending, successful, failed, unprocessed, elapsed: ended.elapsed, errors }, 'run ended');
}

async function reportAt(
  engine: Engine,
  run: Run,
  { ending, reason }: Pick<RunEnd, 'ending' | 'reason'>,
): Promise<Report> {
  return reportOf(await viewOf(engine, { ...run, status: ending, reason, endedAt: new Date() }));
}

/** Gives what `action` threw. Trouble that may pass starts the whole task again instead. */
async function attempt(
  { task, session }: Work,
  action: () => Promise<unknown>,
): Promise<{ error: unknown } | undefined> {
  try {
    await action();
    return undefined;
  } catch (error) {
    if ((mayPass(error) && task.outageAge < MAX_OUTAGE) || session.signal.aborted) throw error;
    return { error };
  }
}

async function pause({ run, task, session, log }: Work, reason: string, needsConsent: boolean): Promise<void> {
  await session.restart();
  const tx = await session.transaction();
  await underLease(deleteTask(tx, task));
  if (!(await pauseCompletion(tx, run, reason, needsConsent))) throw new Dropped('The run has been cancelled since.');
  await session.commit();
  log.error({ reason }, 'run paused');
}

/** Gives the error with which it failed. */
async function runOnComplete(work: Work, report: Report): Promise<ErrorSummary | null> {
  const { job, task, log } = work;
  if (task.crashes >= MAX_CRASHES) {
    return { type: 'WORKER_CRASH', message: `On Complete killed its process ${task.crashes} times.` };
  }
  const failure = job.onComplete && (await attempt(work, () => callOnComplete(work, structuredClone(report))));
  if (!failure) return null;
  log.error({ error: summarize(failure.error), stack: stackOf(failure.error) }, 'On Complete failed');
  return summarize(failure.error);
}

async function callOnComplete(work: Work, report: Report): Promise<void> {
  const { job, run, session } = work;
  const withFailures = (context: SinkContext): CompleteContext =>
    Object.assign(context, { failures: () => readFailedRecords(session.outside, work.engine.connectors, run.id) });
  const scope = (await openStepHost(work)).open(`complete-${run.endings}`);
  await runHook(scope, (context) => job.onComplete?.(report, withFailures(context)));
}
