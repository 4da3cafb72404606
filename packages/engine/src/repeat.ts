import { summarize } from '@rowmill/core';
import pTimeout from 'p-timeout';
import type { Engine, Service } from './engine.ts';

export interface Polling {
  /** Milliseconds from the end of one check to the start of the next. */
  interval: number;
  signal?: AbortSignal | undefined;
}

/** Calls `check` until it returns a value. Calling `wake`, even during a check, skips the wait before the next one. */
export async function waitUntil<T>(check: (wake: () => void) => Promise<T | undefined>, polling: Polling): Promise<T> {
  let wake = (): void => {};
  for (;;) {
    polling.signal?.throwIfAborted();
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const result = await check(() => wake());
    if (result !== undefined) return result;
    await pTimeout(woken, { milliseconds: Math.max(1, polling.interval), signal: polling.signal, message: false });
  }
}

/**
 * Runs `work` now and again `interval` ms after each round, until stopped. `work` may return another wait, in ms.
 * Each distinct error is logged once until a round succeeds.
 */
export function repeat(
  { log }: Pick<Engine, 'log'>,
  name: string,
  interval: number,
  work: (signal: AbortSignal) => Promise<void> | Promise<number>,
): Service {
  const stopping = new AbortController();
  const polling = { interval, signal: stopping.signal };
  const logged = new Set<string>();

  const running = waitUntil(async () => {
    polling.interval = interval;
    try {
      const wait = await work(stopping.signal);
      if (typeof wait === 'number') polling.interval = wait;
      logged.clear();
    } catch (error) {
      const { message } = summarize(error);
      if (!logged.has(message) && !stopping.signal.aborted) log.warn(`${name} will try again: ${message}`);
      logged.add(message);
    }
  }, polling).catch(() => {});

  return {
    async stop() {
      stopping.abort();
      await running;
    },
  };
}
