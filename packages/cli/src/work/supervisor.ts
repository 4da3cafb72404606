import { type ChildProcess, fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Report, RunView } from '@rowmill/core';
import { onInterrupt } from '../exit.ts';
import type { Failure } from '../output/failure.ts';
import { showProgress } from '../output/progress.ts';
import { note } from '../output/terminal.ts';
import { count, resumeCommand } from '../output/wording.ts';
import type { Assignment, News, Task } from './task.ts';

/** The engine needs about eight crashes to single out a record, and may be closing in on several at once. */
const MOST_CRASHES_WITHOUT_PROGRESS = 50;

/**
 * Has working processes do the task, and replaces those that crash. It runs no job code and opens no database, so
 * nothing that a record does can take it down.
 */
export async function supervise(task: Task): Promise<void> {
  const owner = randomBytes(6).toString('hex');
  const children = new Set<ChildProcess>();
  const signalAll = (signal: NodeJS.Signals) => [...children].map((child) => child.kill(signal));
  const progress = showProgress();
  const keepers: Promise<void>[] = [];
  let view: RunView | undefined;
  let result: { view: RunView; report: Report } | { failure: Failure } | undefined;
  let crashes = 0;

  const interrupted = onInterrupt(() => signalAll('SIGKILL'));
  interrupted.addEventListener('abort', () => {
    note('Stopping once the work in hand is committed. Press Ctrl-C again to stop at once.');
    signalAll('SIGTERM');
  });

  function finish(outcome: typeof result): void {
    result ??= outcome;
    signalAll('SIGTERM');
  }

  function hear(news: News): void {
    if (news.kind === 'ready') {
      while (keepers.length < (task.workers ?? 1) && !interrupted.aborted) keepers.push(keepWorking(false));
    } else if (news.kind === 'progress') {
      if (view?.processedRecords !== news.view.processedRecords) crashes = 0;
      view = news.view;
      progress.update(view);
    } else if (news.kind !== 'listening') {
      finish(news);
    }
  }

  async function keepWorking(first: boolean): Promise<void> {
    for (;;) {
      const child = startProcess({ task, owner, first, runId: view?.batchJobInstanceId });
      let wasReady = false;
      children.add(child);
      child.on('message', (news: News) => {
        wasReady ||= news.kind === 'ready';
        hear(news);
      });
      const [status, signal] = await once(child, 'close');
      children.delete(child);
      if (result || interrupted.aborted) return;

      const ended = `A working process ended with ${signal ?? `status ${status}`}`;
      if (!wasReady || (first && !view)) return finish(failure(`${ended} before it could start work.`));
      if (++crashes > MOST_CRASHES_WITHOUT_PROGRESS) {
        return finish(failure(`${ended}, ${crashes} times without progress. ${howToGoOn(task, view)}`));
      }
      note(`${ended}. Starting another.`);
    }
  }

  keepers.push(keepWorking(true));
  for (const keeper of keepers) await keeper;
  progress.end();

  if (!result) {
    const done = view?.loadedRecords
      ? ` at about ${count(view.processedRecords)} of ${count(view.loadedRecords)} records`
      : '';
    note(`Interrupted${done}. ${howToGoOn(task, view)}`);
    process.exitCode = 128 + constants.signals[interrupted.reason as NodeJS.Signals];
  } else if ('failure' in result) {
    (await import('../output/failure.ts')).printFailure(result.failure);
  } else {
    (await import('../output/report.ts')).printOutcome(result, task);
  }
}

function startProcess(assignment: Assignment): ChildProcess {
  const child = fork(process.argv[1] as string, ['work'], {
    // With --json, what handlers print must stay out of the result.
    stdio: [assignment.first ? 'inherit' : 'ignore', assignment.task.json ? 2 : 'inherit', 'inherit', 'ipc'],
  });
  // A process that dies before it hears this is dealt with when it closes.
  return child.once('message', () => child.send(assignment, () => {}));
}

function failure(message: string): { failure: Failure } {
  return { failure: { message, status: 1 } };
}

function howToGoOn(task: Task, view: RunView | undefined): string {
  if (!view || ('input' in task && task.input !== '-') || (task.verb === 'run' && !task.input)) {
    return 'The same command goes on from here.';
  }
  return `To go on: ${resumeCommand(view.batchJobInstanceId, task)}`;
}
