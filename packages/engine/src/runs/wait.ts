import { classify, hasEnded, type RunView } from '@rowmill/core';
import { RUN_CHANNEL } from '@rowmill/ledger';
import type { Engine } from '../engine.ts';
import { waitUntil } from '../repeat.ts';
import { requireRun, viewOf } from './view.ts';

/** A notification is missed only across a reconnection, so polling is a fallback. */
const POLL_INTERVAL = 2000;
const PROGRESS_INTERVAL = 250;

export interface WaitOptions {
  signal?: AbortSignal | undefined;
  /** Gets the run's view four times a second. If it throws, the wait rejects. */
  onProgress?(view: RunView): unknown;
}

/** Resolves once the run has ended or is paused. It waits out an outage of the database. */
export function waitForRun(engine: Engine, id: string, { signal, onProgress }: WaitOptions = {}): Promise<RunView> {
  let unlisten: (() => Promise<void>) | undefined;
  let checks = 0;

  async function check(wake: () => void): Promise<RunView | undefined> {
    try {
      unlisten ??= await engine.database.listen(RUN_CHANNEL, (runId) => runId === id && wake());
      const run = await requireRun(engine, id);
      const beingCancelled = run.ending === 'cancelled' && run.status !== 'cancelled';
      if ((hasEnded(run.status) || run.status === 'paused') && !beingCancelled) return await viewOf(engine, run);
      if (checks++ > 0) await onProgress?.(await viewOf(engine, run));
    } catch (error) {
      if (classify(error) !== 'outage') throw error;
    }
  }

  const interval = onProgress ? PROGRESS_INTERVAL : POLL_INTERVAL;
  return waitUntil(check, { interval, signal }).finally(() => void unlisten?.().catch(() => {}));
}
