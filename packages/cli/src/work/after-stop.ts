import { basename } from 'node:path';
import { ConsentNeeded, type Job, mayRepeat, traitsOf } from '@rowmill/core';
import type { Engine } from '@rowmill/engine';
import { type Run, selectLastRunOfFile, selectRunPage, selectSteps } from '@rowmill/ledger';
import { hasFailureIds } from '../input.ts';
import { harmless, note } from '../output/terminal.ts';
import { count, nameRun, records, resumeCommand } from '../output/wording.ts';
import { isTableEmpty } from './import-job.ts';
import type { ImportTask, RunTask } from './task.ts';

/**
 * After a stop, people correct the file or raise the limit and call again, which would write the first records twice.
 * Going on with the stopped run unasked is no safer, since they may have emptied the table. So they must choose.
 */
export async function refuseAfterStop({ database }: Engine, job: Job, task: RunTask | ImportTask): Promise<void> {
  const isImport = task.verb === 'import';
  if ((isImport && (await isTableEmpty(database, job, task))) || task.force || task.input === undefined) return;
  if (await hasFailureIds(task.input)) return;

  const resume = ({ id }: Run) => `${resumeCommand(id, task)} --max-failed-records -1`;
  const namesake = await selectLastRunOfFile(database, job.name, basename(task.input));
  const [last] = await selectRunPage(database, { job: job.name, limit: 1 });
  // A corrected file often has a new name, and an import is known to add every row that it is given.
  const suspect = namesake?.status === 'stopped' ? namesake : isImport ? last : undefined;
  const steps = suspect?.status === 'stopped' ? await selectSteps(database, [suspect.id]) : [];
  const wrote = steps.some((step) => step.wrote);
  const worked = wrote || steps.some(({ accepted, failed }) => accepted > failed);

  if (suspect && worked && mayRepeat(traitsOf(job), { wrote, going: false }) === 'no') {
    throw new ConsentNeeded([
      `Run ${nameRun(suspect)} stopped at its failure limit, after ${count(suspect.successful + suspect.failed)} of ` +
        `${records(suspect.total)}. A new run starts from the top, and could write the first ones twice.`,
      `To process the rest: ${resume(suspect)}`,
    ]);
  }
  const left = last?.status === 'stopped' ? last.total - last.successful - last.failed : 0;
  if (last && left > 0) {
    note(
      harmless(
        `Run ${nameRun(last)} stays stopped, with ${records(left)} unprocessed. To finish it too: ${resume(last)}`,
      ),
    );
  }
}
