import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { repeat, waitUntil } from '../src/repeat.ts';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

test('a wait checks at each interval, and at once when it was woken during a check', async () => {
  const times = [];
  async function check(wake) {
    if (times.push(Date.now()) === 2) wake();
    return times.length === 4 ? 'done' : undefined;
  }
  const waiting = waitUntil(check, { interval: 100 });
  await vi.advanceTimersByTimeAsync(1000);
  expect(await waiting).toBe('done');
  expect(times).toEqual([0, 100, 100, 200]);
});

test("an aborted wait rejects with the signal's reason, and leaves no timer", async () => {
  const controller = new AbortController();
  const waiting = waitUntil(async () => undefined, { interval: 100, signal: controller.signal });
  await vi.advanceTimersByTimeAsync(50);
  controller.abort(new Error('enough'));
  await expect(waiting).rejects.toThrow('enough');
  expect(vi.getTimerCount()).toBe(0);
});

test('repeated work may choose its next wait, and an error is logged once until a round succeeds', async () => {
  const [times, warnings] = [[], []];
  const rounds = [new Error('away'), new Error('away'), 30, new Error('away'), undefined];
  const loop = repeat({ log: { warn: (text) => warnings.push(text) } }, 'The sweep', 100, async () => {
    const outcome = rounds[times.push(Date.now()) - 1];
    if (outcome instanceof Error) throw outcome;
    return outcome;
  });
  await vi.advanceTimersByTimeAsync(350);
  await loop.stop();
  await vi.advanceTimersByTimeAsync(1000);
  expect(times).toEqual([0, 100, 200, 230, 330]);
  expect(warnings).toEqual(['The sweep will try again: away', 'The sweep will try again: away']);
});
