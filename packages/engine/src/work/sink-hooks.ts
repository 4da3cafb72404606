import { type Report, runInScope, type SinkHooks, type StepCounts } from '@rowmill/core';
import { openStepHost, type Work } from './work.ts';

/** Calls one hook of each of the job's sinks. If one throws, none has written anything. */
export async function runSinkHooks(work: Work, hook: keyof SinkHooks, counts?: Report['steps']): Promise<void> {
  const hooked = [...work.steps.entries()].filter(([, step]) => step.aggregator?.sink?.[hook]);
  if (hooked.length === 0) return;
  const scope = (await openStepHost(work)).open(hook);
  const blame = await runInScope(scope, undefined, async (context) => {
    const { db, mail, log, params, run, signal, submit, connection, attempt, keyLog } = context;
    for (const [position, { name, aggregator }] of hooked) {
      const own = { db, mail, log, params, run, signal, submit, connection, attempt, keyLog, position };
      await aggregator?.sink?.[hook]?.(own, { counts: counts?.[name] as StepCounts, forced: work.run.forced });
    }
  });
  if (blame) throw blame.error;
}
