import type { Report, SinkHooks, Step, StepCounts } from '@rowmill/core';
import { runHook } from '@rowmill/steps';
import { openStepHost, type Work } from './work.ts';

/** Of these steps, the ones whose sink has the hook. */
export function stepsWithHook({ steps }: Work, positions: readonly number[], hook: keyof SinkHooks): number[] {
  return positions.filter((position) => steps[position]?.aggregator?.sink?.[hook]);
}

/** The steps whose sinks may reserve names. */
export function stepsWithNames({ steps }: Work): number[] {
  return steps.flatMap(({ aggregator }, position) =>
    aggregator?.kind === 'aggregate' && aggregator.sink?.transactional === false ? [position] : [],
  );
}

/** Calls one hook of the sinks of steps that share a database. If one throws, none has written anything. */
export async function runSinkHooks(
  work: Work,
  positions: readonly number[],
  hook: keyof SinkHooks,
  counts?: Report['steps'],
): Promise<void> {
  const hooked = stepsWithHook(work, positions, hook);
  if (hooked.length === 0) return;
  await runHook((await openStepHost(work)).open(hook), async (context) => {
    for (const position of hooked) {
      const { name, aggregator } = work.steps[position] as Step;
      const own = new Proxy(context, {
        get: (shared, key) => (key === 'position' ? position : Reflect.get(shared, key)),
      });
      await aggregator?.sink?.[hook]?.(own, { counts: counts?.[name] as StepCounts, forced: work.run.forced });
    }
  });
}
