import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { admitBlocks, admitConnections, budgetFor } from '../src/work/budget.ts';
import { Places } from '../src/work/places.ts';

test('eight workers and one of each other role fit the 97 connections of a stock server', () => {
  const housekeepingAndListening = 3;
  const most = (role) => budgetFor([role], 4).total + housekeepingAndListening;
  expect(['worker', 'dispatcher', 'aggregator', 'api', 'tracker'].map(most)).toEqual([9, 8, 7, 5, 4]);
});

test('a busy process takes two blocks of a job, and still one for another job', () => {
  const holding = (count) => Array(count).fill({ job: 'a', since: performance.now() });
  const [busy, idle] = [admitBlocks(4, () => true), admitBlocks(4, () => false)];

  expect([busy(holding(1), 1), busy(holding(2), 2), busy(holding(2), 0)]).toEqual([true, false, true]);
  expect([idle(holding(2), 2), idle(holding(4), 4)]).toEqual([true, false]);
});

test('a free place goes to the job that holds fewest, and one who gives up takes none', async () => {
  const places = new Places((holders) => holders.length < 2);
  const [free] = await Promise.all([places.acquire('a'), places.acquire('a')]);
  const admitted = [];
  const impatient = new AbortController();
  const enter = (job, options?) => places.acquire(job, options).then(() => admitted.push(job));
  enter('a');
  const gaveUp = enter('b', { signal: impatient.signal });
  enter('c');
  impatient.abort(new Error('enough'));
  await expect(gaveUp).rejects.toThrow('enough');
  free();
  await setImmediate();
  expect(admitted).toEqual(['c']);
});

test('everyone gets a place in the end, within the limits, and one who must be alone is alone', async () => {
  const request = fc.record({ job: fc.constantFrom('a', 'b', 'c', 'd'), alone: fc.boolean(), turns: fc.nat(3) });
  const property = fc.asyncProperty(fc.array(request, { maxLength: 30, size: 'max' }), async (requests) => {
    const places = new Places(admitConnections(3));
    const inside = new Set();
    const visit = async (visitor) => {
      const free = await places.acquire(visitor.job, visitor);
      inside.add(visitor);
      const present = [...inside];
      expect(present.length).toBeLessThanOrEqual(present.some(({ alone }) => alone) ? 1 : 3);
      expect(present.filter(({ job }) => job === visitor.job).length).toBeLessThanOrEqual(2);
      for (let turn = 0; turn < visitor.turns; turn++) await setImmediate();
      inside.delete(visitor);
      free();
    };
    await Promise.all(requests.map(visit));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
