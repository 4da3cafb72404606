import type { Report, SinkHooks, StepCounts } from '@rowmill/core';
import { createNames, dropNames } from '@rowmill/ledger';
import { runHook } from '@rowmill/steps';
import { openStepHost, type Work } from './work.ts';

/** Calls one hook of each of the job's sinks. If one throws, none has written anything. */
export async function runSinkHooks(work: Work, hook: keyof SinkHooks, counts?: Report['steps']): Promise<void> {
  for (const [position, { aggregator }] of hook === 'publish' ? [] : work.steps.entries()) {
    if (aggregator?.kind !== 'aggregate' || aggregator.sink?.transactional !== false) continue;
    await (hook === 'prepare' ? createNames : dropNames)(await work.session.transaction(), work.run.id, position);
  }
  const hooked = [...work.steps.entries()].filter(([, step]) => step.aggregator?.sink?.[hook]);
  if (hooked.length === 0) return;
  const scope = (await openStepHost(work)).open(hook);
  await runHook(scope, async (context) => {
    for (const [position, { name, aggregator }] of hooked) {
      const own = new Proxy(context, {
        get: (shared, key) => (key === 'position' ? position : Reflect.get(shared, key)),
      });
      await aggregator?.sink?.[hook]?.(own, { counts: counts?.[name] as StepCounts, forced: work.run.forced });
    }
  });
}
