import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { job, RecordError } from '../../packages/app/src/entries/rowmill.ts';
import { retryRun } from '../../packages/engine/src/index.ts';
import { startRowmill } from '../support/rowmill.ts';

const entries = () => Array.from({ length: 2000 }, (_, n) => ({ n, since: new Date(n), tags: ['a'] }));
const lookUps = () => ({
  list: entries(),
  byKey: Object.fromEntries(entries().map((entry) => [`k${entry.n}`, entry])),
});

const CHANGES = [
  () => {},
  (vars) => vars.list.push('more'),
  (vars) => vars.list.sort((a, b) => b.n - a.n).shift(),
  (vars) => vars.list[5].tags.push('b'),
  (vars) => vars.byKey.k5.since.setTime(99),
  (vars) => Object.assign(vars.byKey, { k1: 1, fresh: 2 }),
  (vars) => delete vars.byKey.k7,
  (vars) => Object.freeze(vars.byKey),
  (vars) => Object.assign(vars, { list: 'replaced', same: vars.byKey }),
  (vars) => {
    const held = vars.list[3];
    vars.list.length = 10;
    held.n = -1;
  },
  (vars) => vars.list.find(({ n }) => n === 1999),
];

test.each([false, true])('a record alone sees what it changes in a large look-up (pure: %s)', async (pure) => {
  const seen = new Map();
  const changing = job('changing')
    .onStart(lookUps)
    .step('change', (s) => s.tap(({ index, vars }) => void CHANGES[index - 1](vars)).set('then', () => 1))
    .step('see', { pure }, (s) => s.tap(({ index, vars }) => seen.set(index, JSON.stringify([vars.list, vars.byKey]))));
  const mill = await startRowmill('postgres', [changing]);
  expect(
    await mill.run(
      'changing',
      CHANGES.map(() => ({})),
    ),
  ).toMatchObject({ successfulRecords: 11 });

  const expected = CHANGES.map((change) => {
    const vars = lookUps();
    change(vars);
    return JSON.stringify([vars.list, vars.byKey]);
  });
  expect(expected.map((text, at) => text === seen.get(at + 1))).toEqual(CHANGES.map(() => true));
});

test('a look-up is not stored with a record that only reads it, and is there again in a retry', async () => {
  const seen = [];
  const reading = job('reading', { maxFailedRecords: -1 })
    .onStart(lookUps)
    .step('read', (s) => s.set('n', ({ vars }) => vars.byKey.k7.n))
    .step('check', (s) =>
      s.tap(({ vars }, { run }) => {
        if (!run.retryOf) throw new RecordError('NO');
        seen.push(
          vars.n,
          Object.keys(vars.byKey).length,
          Array.isArray(vars.list),
          inspect(vars.list, { depth: 0, maxArrayLength: 1 }),
        );
      }),
    );
  const mill = await startRowmill('postgres', [reading]);
  const { batchJobInstanceId } = await mill.run('reading', [{}]);
  expect(await mill.sql('select octet_length(record) < 100 as small from rowmill.failures')).toEqual([{ small: true }]);

  await mill.wait((await retryRun(mill.engine, batchJobInstanceId)).id);
  expect(seen).toEqual([7, 2000, true, '[ [Object], ... 1999 more items ]']);
});
