import {
  type CompleteContext,
  type Ending,
  type ErrorSummary,
  hasSucceeded,
  mayPass,
  type Report,
  runInScope,
  type SinkContext,
  stackOf,
  summarize,
} from '@rowmill/core';
import {
  Dropped,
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
import { deleteTask, deleteWork, endRun } from '@rowmill/ledger';
import { updateWatermark } from './watermark.ts';

/** Publishes what the run staged, runs On Complete and ends the run, all in one transaction. */
export async function completeRun(work: Work): Promise<void> {
  const { engine, job, run, task, session, log } = work;
  const ending = run.ending as Ending;
  const report = reportOf(await viewOf(engine, { ...run, status: ending, endedAt: new Date() }));

  /** Runs one part. Trouble that may pass starts the whole task again; anything else is noted in the report. */
  async function part(action: () => Promise<unknown>): Promise<void> {
    try {
      await action();
    } catch (error) {
      const passing = mayPass(error) && task.outageAge < MAX_OUTAGE;
      if (passing || session.signal.aborted) throw error;
      noteException(report, summarize(error));
      log.error({ error: summarize(error), stack: stackOf(error) }, 'On Complete failed');
    }
  }

  if (hasSucceeded(ending)) await part(() => runSinkHooks(work, 'publish', report.steps));
  if (run.readsQuery && !report.failedOnCompletePhase) await updateWatermark(work, ending);
  if (task.crashes >= MAX_CRASHES) {
    noteException(report, { type: 'WORKER_CRASH', message: `On Complete killed its process ${task.crashes} times.` });
  } else if (job.onComplete) {
    await part(() => callOnComplete(work, structuredClone(report)));
  }
  // After On Complete: dropping a stage locks readers out of the tables that it refers to, until the commit.
  if (ending !== 'stopped') await part(() => runSinkHooks(work, 'discard'));

  const tx = await session.transaction();
  // The task goes last, so that its lease is renewed while a large run's blocks are deleted.
  const [, , ended] = await Promise.all([
    ending !== 'stopped' && deleteWork(tx, run.id, { keepTask: task.id }),
    underLease(deleteTask(tx, task)),
    endRun(tx, run.id, ending, report.onCompletePhaseException ?? undefined),
  ]);
  if (!ended) throw new Dropped('The run has been cancelled since.');
  await session.commit();

  const { successfulRecords: successful, failedRecords: failed, unprocessedRecords: unprocessed } = report;
  const errors = report.errors.map(({ type, step, count }) => ({ type, step, count }));
  log.info({ status: ending, successful, failed, unprocessed, elapsed: ended.elapsed, errors }, 'run ended');
}

function noteException(report: Report, exception: ErrorSummary): void {
  report.failedOnCompletePhase = true;
  report.onCompletePhaseException ??= exception;
}

async function callOnComplete(work: Work, report: Report): Promise<void> {
  const { job, run, session } = work;
  const withFailures = (context: SinkContext): CompleteContext =>
    Object.assign(context, { failures: () => readFailedRecords(session.outside, run.id) });
  const scope = (await openStepHost(work)).open(`complete-${run.endings}`);
  const blame = await runInScope(scope, undefined, (context) => job.onComplete?.(report, withFailures(context)));
  if (blame) throw blame.error;
}
