import { classify, hasEnded, type RunView } from '@rowmill/core';
import { RUN_CHANNEL } from '@rowmill/ledger';
import type { Engine } from '../engine.ts';
import { requireRun, viewOf } from './view.ts';

/** A notification is missed only across a reconnection, so this is a backstop. */
const POLL_INTERVAL = 2000;

/** Resolves once the run has ended or is paused. It waits out an outage of the database. */
export async function waitForRun(
  engine: Engine,
  id: string,
  { signal }: { signal?: AbortSignal } = {},
): Promise<RunView> {
  let wake = (): void => {};
  const onAbort = (): void => wake();
  let unlisten: (() => Promise<void>) | undefined;
  const timer = setInterval(onAbort, POLL_INTERVAL);
  signal?.addEventListener('abort', onAbort);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      try {
        unlisten ??= await engine.database.listen(RUN_CHANNEL, (runId) => runId === id && wake());
        const run = await requireRun(engine, id);
        const resting = hasEnded(run.status) || run.status === 'paused';
        const beingCancelled = run.ending === 'cancelled' && run.status !== 'cancelled';
        if (resting && !beingCancelled) return await viewOf(engine, run);
      } catch (error) {
        if (classify(error) !== 'outage') throw error;
      }
      await woken;
    }
  } finally {
    clearInterval(timer);
    signal?.removeEventListener('abort', onAbort);
    void unlisten?.().catch(() => {});
  }
}
