import {
  ConsentNeeded,
  classify,
  countRecords,
  JobError,
  mayPass,
  type Report,
  summarize,
  unpack,
} from '@rowmill/core';
import {
  countsOf,
  emptyTally,
  logNewErrors,
  MAX_CRASHES,
  openStepHost,
  slotsOf,
  useSlot,
  type Work,
} from '@rowmill/engine';
import { type NewRun, selectRun, selectStaged } from '@rowmill/ledger';
import { runHook } from '@rowmill/steps';
import { Refused } from './refused.ts';
import { writeTables } from './tables.ts';

/**
 * Writes all of an atomic run's tables in one transaction, or rejects the run. Either is noted on `work.run`. Trouble that
 * is not the input's fault is thrown, with nothing written.
 */
export async function commitOrReject(work: Work, report: Report): Promise<void> {
  const { engine, run, task, transaction } = work;
  if (task.crashes >= MAX_CRASHES)
    throw new JobError(`Writing the run's rows, or its verify, killed its process ${task.crashes} times.`);
  await (await useSlot(work, slotsOf(work)[0]))?.verify();
  const refused = new Refused(work);
  const attempt = await tryUntilClean(work, report, refused);
  const rejection = 'rejection' in attempt ? attempt.rejection : await verify(work, report, refused);
  if (rejection !== undefined) await transaction.restart();

  const tx = await transaction.ledger();
  const tally = emptyTally(work);
  await refused.store(tx, tally);
  if ('published' in attempt && rejection === undefined) {
    for await (const { body, step, firstIndex } of selectStaged(tx, run.id, 'run')) {
      if (refused.has(firstIndex, step)) continue;
      const submitted = unpack<NewRun>(body);
      await transaction.record(tx, { kind: 'run', run: submitted });
      transaction.submitted.add(submitted.job.name);
    }
    await transaction.record(tx, { kind: 'published', steps: attempt.published });
  }
  const reason = rejection === undefined ? null : summarize(`Nothing has been written. ${rejection}`).message;
  await transaction.record(tx, { kind: 'verdict', counts: countsOf(work, tally), rejection: reason });
  await transaction.commit();
  logNewErrors(work, tally, transaction.newErrors.splice(0));
  Object.assign(run, await selectRun(engine.database, run.id));
}

/**
 * Only the real tables know all that they refuse. The first try hopes for the best, unless the run is lost already. Later
 * ones name each refused row, and leave out the records that an earlier try has named.
 */
async function tryUntilClean(
  work: Work,
  report: Report,
  refused: Refused,
): Promise<{ published: number[] } | { rejection: string }> {
  for (let careful = overLimit(work, refused) !== undefined; ; careful = true) {
    const before = refused.size;
    let published: number[] | undefined;
    let fault: unknown;
    try {
      published = await writeTables(work, report, refused, careful);
    } catch (error) {
      if (work.transaction.signal.aborted || mayPass(error)) throw error;
      fault = error;
    }
    if (!published || refused.size > before) await work.transaction.restart();
    const isInputs = !(fault instanceof ConsentNeeded) && classify(fault) === 'record';
    if (!published && !careful && isInputs) continue;
    await refused.trace();
    const rejection = overLimit(work, refused) ?? refused.obstacle;
    if (rejection !== undefined) return { rejection };
    if (refused.size > before) continue;
    if (!published && !isInputs) throw fault;
    return published ? { published } : { rejection: `The database refused the rows: ${summarize(fault).message}` };
  }
}

function overLimit({ run }: Work, refused: Refused): string | undefined {
  const failed = run.newlyFailed + refused.newlyFailed;
  if (run.tolerance === null || failed <= run.tolerance) return undefined;
  return `${countRecords(failed)} failed, over the limit of ${run.tolerance}.${refused.isFull ? ' Checking stopped there.' : ''}`;
}

/** Gives why the job's `verify` rejects the run, if it does. Its `db` sees the tables with the run's rows. */
async function verify(work: Work, before: Report, refused: Refused): Promise<string | undefined> {
  const { job } = work;
  if (!job.verify) return undefined;
  const { failedRecords, successfulRecords } = before;
  const counts = {
    failedRecords: failedRecords + refused.newlyFailed,
    successfulRecords: successfulRecords - refused.newlyFailed,
  };
  const report = structuredClone({ ...before, ...counts });
  try {
    const passed = await runHook((await openStepHost(work)).open('verify'), (context) => job.verify?.(report, context));
    return passed === false ? "The job's verify returned false." : undefined;
  } catch (error) {
    if (work.transaction.signal.aborted || classify(error) !== 'record') throw error;
    return summarize(error).message;
  }
}
