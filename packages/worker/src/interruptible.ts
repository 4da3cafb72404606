import { createContext, Script } from 'node:vm';
import { type Handler, RecordError, type Step } from '@rowmill/core';
import { MAX_BLOCKING, type Work } from '@rowmill/engine';

const CALL = new Script('call()');
const MAX_REMEMBERED = 1000;
/** Records that this process has stopped. By then their lease may have gone, and with it their failure. */
const stopped = new Set<string>();

/**
 * The same work, in which a record's handler is stopped if it blocks for too long before its first `await`. That takes
 * a thread for each call, so it is only for a block that has already killed or stalled a process.
 */
export function interruptible(work: Work): Work {
  const { run, task, steps } = work;
  const step = steps[task.step] as Step;
  const timeout = Math.ceil(step.timeout ?? MAX_BLOCKING);
  const sandbox = createContext();

  const guard =
    (handler: Handler): Handler =>
    (record, context) => {
      const place = `${run.id} ${task.step} ${record.index}`;
      if (stopped.has(place)) throw blockedTooLong(step);
      sandbox.call = () => handler(record, context);
      try {
        return CALL.runInContext(sandbox, { timeout, displayErrors: false });
      } catch (error) {
        if ((error as NodeJS.ErrnoException | null)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
        if (stopped.size >= MAX_REMEMBERED) stopped.clear();
        stopped.add(place);
        throw blockedTooLong(step);
      }
    };
  const guarded: Step = {
    ...step,
    acceptExpression: step.acceptExpression && guard(step.acceptExpression),
    verbs: step.verbs.map((verb) => (verb.kind === 'setAll' ? verb : { ...verb, handler: guard(verb.handler) })),
  };
  return { ...work, steps: steps.with(task.step, guarded) };
}

function blockedTooLong({ timeout }: Step): RecordError {
  const limit = timeout === undefined ? 'five minutes' : `the step's timeout of ${timeout} ms`;
  return new RecordError(
    'TIMEOUT',
    `Blocked its process for over ${limit}. Look for an endless loop, or give the step a longer timeout.`,
  );
}
