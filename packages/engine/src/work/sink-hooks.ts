import type { Report, SinkHooks, StepCounts } from '@rowmill/core';
import { createNames, dropNames } from '@rowmill/ledger';
import { runInScope } from '@rowmill/steps';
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
  const blame = await runInScope(scope, undefined, async (context) => {
    const { db, mail, log, params, run, signal, submit, connection, attempt, keyLog, reserveNames, storeFor } = context;
    for (const [position, { name, aggregator }] of hooked) {
      const own = {
        db,
        mail,
        log,
        params,
        run,
        signal,
        submit,
        connection,
        attempt,
        keyLog,
        reserveNames,
        storeFor,
        position,
      };
      await aggregator?.sink?.[hook]?.(own, { counts: counts?.[name] as StepCounts, forced: work.run.forced });
    }
  });
  if (blame) throw blame.error;
}
