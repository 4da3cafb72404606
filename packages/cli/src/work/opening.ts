import { checkReadable, type Settings } from '@rowmill/app';
import { ConsentNeeded, type Job, UserError } from '@rowmill/core';
import { type Command, type Engine, isAttended, resumeRun, retryRun, submitRun, viewRun } from '@rowmill/engine';
import { jobRowOf, selectRunAhead, selectRunByFingerprint } from '@rowmill/ledger';
import { fingerprintOf, openInput } from '../input.ts';
import { loadJob } from '../load-job.ts';
import { note } from '../output/terminal.ts';
import { nameRun } from '../output/wording.ts';
import { findUnendedRun, refuseIfStuck } from '../turns.ts';
import { refuseAfterStop } from './after-stop.ts';
import { findImport, importJob, importParams } from './import-job.ts';
import type { ImportTask, ResumeTask, RunTask, Task } from './task.ts';

/** The run to watch, or how to submit it once the services have made its job known. */
export type Opening = { id: string } | { submit(engine: Engine): Promise<string> };

/** Finds the faults of a call's files first, as that needs no database. */
export async function jobFor(task: Task, settings: Settings): Promise<(engine: Engine) => Promise<Job>> {
  const job = task.verb !== 'import' && task.jobFile !== undefined && (await loadJob(task.jobFile, settings));
  if ('input' in task && task.input !== undefined && task.input !== '-') await checkReadable(task.input);

  return async (engine) => {
    if (job) return job;
    if (!('run' in task)) return importJob(engine.database, task as ImportTask);
    const call = (await findImport(engine, task.run)) as ImportTask;
    const imported = await importJob(engine.database, { ...call, timeZone: task.timeZone ?? call.timeZone });
    return { ...imported, name: (await viewRun(engine, task.run)).job };
  };
}

export function findOpening(engine: Engine, job: Job, task: Task, owner: string): Promise<Opening> {
  const command = { owner, job: jobRowOf(job) };
  return 'run' in task ? openEarlierRun(engine, job, task, command) : openNewRun(engine, job, task, command);
}

async function openNewRun(engine: Engine, job: Job, task: RunTask | ImportTask, command: Command): Promise<Opening> {
  const { force } = task;
  const params = task.verb === 'run' ? task.param : importParams(task);
  const fingerprint = await fingerprintOf(task.input, callOf(task));
  const same = fingerprint && (await selectRunByFingerprint(engine.database, job.name, fingerprint));
  if (same && (same.status === 'paused' || !(await isAttended(engine, same)))) {
    await refuseIfStuck(engine, await selectRunAhead(engine.database, same.id), task);
    const maxFailedRecords = task.verb === 'import' ? task.maxFailedRecords : undefined;
    await resumeRun(engine, same.id, { maxFailedRecords, force, command });
    note(`Going on with run ${same.id}, which had the same job, parameters and input.`);
    return { id: same.id };
  }
  if (same && !force) {
    throw new ConsentNeeded([`Run ${nameRun(same)} has the same job, parameters and input, and is still going.`]);
  }

  await refuseIfStuck(engine, await findUnendedRun(engine, job), task);
  await refuseAfterStop(engine, job, task);
  // How an import's file is read does not make it another input.
  const distinguishedBy = task.verb === 'import' ? { sheet: task.reading?.sheet?.toString().toLowerCase() } : undefined;
  return {
    async submit(served) {
      const input = await openInput(task.input, task);
      const request = { job: job.name, input, params, fingerprint, distinguishedBy, force, command };
      return (await submitRun(served, request)).id;
    },
  };
}

/** Options that are not given leave no trace, so that a command goes on with the run of an earlier version. */
function callOf(task: RunTask | ImportTask): unknown[] {
  const { dateOrder, sheet, ...others } = task.reading ?? {};
  const [call, more] =
    task.verb === 'run'
      ? [Object.entries(task.param ?? {}).sort(), task.reading]
      : [[task.key, dateOrder, sheet], { ...others, map: task.map, leaveOut: task.leaveOut }];
  return [call, task.encoding, ...Object.entries(more ?? {}).filter(([, value]) => value !== undefined)];
}

async function openEarlierRun(engine: Engine, job: Job, task: ResumeTask, command: Command): Promise<Opening> {
  const { run: id, force, from, maxFailedRecords } = task;
  const { job: name, status } = await viewRun(engine, id);
  if (name !== job.name) {
    throw new UserError('invalid', `Run ${id} is of the job "${name}", but ${task.jobFile} defines "${job.name}".`);
  }

  const needsNewTurn = task.verb === 'retry' || status === 'stopped' || status === 'skipped';
  await refuseIfStuck(
    engine,
    await (needsNewTurn ? findUnendedRun(engine, job) : selectRunAhead(engine.database, id)),
    task,
  );
  if (task.verb === 'retry') return retryRun(engine, id, { from, force, command });
  await resumeRun(engine, id, { maxFailedRecords, force, command });
  return { id };
}
