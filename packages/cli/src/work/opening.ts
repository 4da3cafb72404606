import { checkReadable, type Settings } from '@rowmill/app';
import { hasEnded, type Job, UserError } from '@rowmill/core';
import { type Engine, findRunAhead, findUnfinishedRun, resumeRun, retryRun, submitRun, viewRun } from '@rowmill/engine';
import { fingerprintOf, openInput } from '../input.ts';
import { loadJob } from '../load-job.ts';
import { note } from '../output/terminal.ts';
import { findUnendedRun, refuseIfAbandoned } from '../turns.ts';
import { findImport, importJob, importParams } from './import-job.ts';
import { refuseRepeat } from './repeats.ts';
import type { ImportTask, ResumeTask, RunTask, Task } from './task.ts';

/** The run to watch, or how to submit it once the services have made its job known. */
export type Opening = { id: string } | { submit(engine: Engine): Promise<string> };

/** Finds the faults of a call's files first, as that needs no database. */
export async function jobFor(task: Task, settings: Settings): Promise<(engine: Engine) => Promise<Job>> {
  const job = task.verb !== 'import' && task.jobFile !== undefined && (await loadJob(task.jobFile, settings));
  if ('input' in task && task.input !== undefined && task.input !== '-') await checkReadable(task.input);

  return async (engine) => {
    if (job) return job;
    const call = 'run' in task ? await findImport(engine, task.run) : task;
    const { timeZone = call && 'timeZone' in call ? call.timeZone : undefined } = task as ImportTask;
    return importJob(engine.database, { ...(call as ImportTask), timeZone });
  };
}

export function findOpening(engine: Engine, job: Job, task: Task): Promise<Opening> {
  return 'run' in task ? openEarlierRun(engine, job, task) : openNewRun(engine, job, task);
}

async function openNewRun(engine: Engine, job: Job, task: RunTask | ImportTask): Promise<Opening> {
  const params = task.verb === 'run' ? task.param : importParams(task);
  const call = task.verb === 'run' ? Object.entries(params ?? {}).sort() : [task.key, task.dateOrder, task.sheet];
  const fingerprint = await fingerprintOf(task.input, [call, task.encoding]);
  const id = fingerprint && (await findUnfinishedRun(engine, job.name, fingerprint));
  if (id) {
    await refuseIfAbandoned(engine, await findRunAhead(engine, id), task);
    const maxFailedRecords = task.verb === 'import' ? task.maxFailedRecords : undefined;
    const { status } = await viewRun(engine, id);
    if (status === 'paused' || (status === 'running' && maxFailedRecords !== undefined)) {
      await resumeRun(engine, id, { maxFailedRecords });
    }
    note(`Going on with run ${id}, which had the same job, parameters and input.`);
    return { id };
  }

  await refuseIfAbandoned(engine, await findUnendedRun(engine, job), task);
  await refuseRepeat(engine, job, task, fingerprint);
  return {
    async submit(served) {
      const input = await openInput(task.input, task.encoding);
      return (await submitRun(served, { job: job.name, input, params, fingerprint })).id;
    },
  };
}

async function openEarlierRun(engine: Engine, job: Job, task: ResumeTask): Promise<Opening> {
  const { run: id, force, from, maxFailedRecords } = task;
  const { job: name, status } = await viewRun(engine, id);
  if (name !== job.name) {
    throw new UserError('invalid', `Run ${id} is of the job "${name}", but ${task.jobFile} defines "${job.name}".`);
  }

  const needsNewTurn = task.verb === 'retry' || hasEnded(status);
  await refuseIfAbandoned(engine, await (needsNewTurn ? findUnendedRun(engine, job) : findRunAhead(engine, id)), task);
  if (task.verb === 'retry') return retryRun(engine, id, { from, force });
  // A run that is merely unattended needs nothing but someone to work on it.
  if (status === 'paused' || hasEnded(status) || maxFailedRecords !== undefined) {
    await resumeRun(engine, id, { maxFailedRecords, force });
  }
  return { id };
}
