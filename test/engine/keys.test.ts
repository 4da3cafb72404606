import { setTimeout } from 'node:timers/promises';
import { csv, insertInto, integer, job, RecordError, text, upsertInto } from 'rowmill';
import { describe, expect, test } from 'vitest';
import { otherDatabase, upTo } from '../databases/support.ts';
import { startRowmill } from '../support/rowmill.ts';

const events = (count, keys) => upTo(count).map((n) => ({ n, key: n % keys }));
const byKey = ({ payload }) => payload.key;
const numbersOf = (records) => records.map(({ payload }) => payload.n);
const typesOf = (failures) => failures.map(({ index, errors }) => `${index} ${errors[0].type}`);
const grouping = (handler, options = {}) =>
  job('j', { maxFailedRecords: -1, blockSize: 50 }).step('s', options, (s) => s.aggregate(handler, { groupBy: byKey }));

describe('groupBy', () => {
  test.for(['embedded', 'postgres', 'mysql'])(
    'calls once for each key, with its records in order, on %s',
    async (kind) => {
      const table = 'create table t (k integer primary key, numbers text)';
      const other = kind === 'mysql' ? await otherDatabase(kind, table) : undefined;
      const statements = job('j', { blockSize: 7, database: other?.handle })
        .step('shuffle', (s) => s.tap(({ index }) => index % 20 === 1 && setTimeout(10)))
        .step('s', (s) =>
          s.aggregate(
            (records, { db }) => db.insert('t', [{ k: byKey(records[0]), numbers: numbersOf(records).join() }]),
            {
              // Text and numbers make one key.
              groupBy: ({ payload, index }) => (index % 2 ? payload.key : String(payload.key)),
            },
          ),
        );
      const rowmill = await startRowmill(other ? 'postgres' : kind, [statements]);
      if (!other) await rowmill.exec(table);
      expect(await rowmill.run('j', events(60, 9))).toMatchObject({ status: 'completed', successfulRecords: 60 });
      expect(await (other?.rows ?? rowmill.sql)('select * from t order by k')).toEqual(
        upTo(9).map((_, k) => ({
          k,
          numbers: upTo(60)
            .filter((n) => n % 9 === k)
            .join(),
        })),
      );
    },
  );

  test('a key fails, or is tried again, as a whole, and a record without one fails alone', async () => {
    const calls = [];
    const flaky = (records) => {
      const key = byKey(records[0]);
      calls.push(`${key}: ${numbersOf(records)}`);
      if (key === 1 || (key === 2 && calls.filter((call) => call.startsWith('2')).length < 3)) throw new Error('no');
    };
    const { run, failures } = await startRowmill('postgres', [grouping(flaky, { retry: { attempts: 3, delay: 1 } })]);
    const report = await run('j', [...events(6, 3), { n: 7 }]);
    expect(typesOf(await failures(report.batchJobInstanceId))).toEqual(['1 Error', '4 Error', '7 MISSING_KEY']);
    expect(calls.sort()).toEqual(['0: 3,6', ...Array(3).fill('1: 1,4'), ...Array(3).fill('2: 2,5')]);
  });

  test('lanes that are too large or too slow are split, and a key past the limit fails clearly', async () => {
    const sizes = new Map();
    const note = async (records) => {
      sizes.set(byKey(records[0]), [...(sizes.get(byKey(records[0])) ?? []), records.length]);
      if (typeof byKey(records[0]) === 'number') await setTimeout(600);
    };
    const wide = (key, count) => upTo(count).map(() => ({ key, filler: 'x'.repeat(1_500_000) }));
    const { run } = await startRowmill('postgres', [grouping(note)]);
    // With so few records there is one lane.
    expect(await run('j', events(8, 4))).toMatchObject({ successfulRecords: 8 });
    expect(await run('j', [...wide('huge', 6), ...wide('large', 2)])).toMatchObject({
      successfulRecords: 2,
      errors: [{ type: 'GROUP_TOO_LARGE', count: 6, message: expect.stringMatching(/groupBy can hold 16 MB/) }],
    });
    expect(Object.fromEntries(sizes)).toEqual({ 0: [2], 1: [2], 2: [2], 3: [2], large: [2] });
  });
});

describe('orderBy', () => {
  test('keys go side by side, each in order and never twice in a group', async () => {
    const seen = new Map();
    let [running, most] = [0, 0];
    const send = async (records) => {
      expect(new Set(records.map(byKey)).size).toBe(records.length);
      expect(records.length).toBeLessThanOrEqual(2);
      most = Math.max(most, ++running);
      await setTimeout(2);
      for (const { payload } of records) seen.set(payload.key, [...(seen.get(payload.key) ?? []), payload.n]);
      running--;
    };
    const sending = job('j', { blockSize: 20 })
      .step('shuffle', (s) => s.tap(({ index }) => index % 50 === 1 && setTimeout(40)))
      .step('s', (s) => s.aggregate(send, { size: 2, orderBy: byKey }));
    expect(await (await startRowmill('postgres', [sending])).run('j', events(200, 25))).toMatchObject({
      errors: [],
      successfulRecords: 200,
    });
    for (const [key, numbers] of seen) expect(numbers).toEqual(upTo(200).filter((n) => n % 25 === key));
    expect(most).toBeGreaterThan(1);
  });

  test.for(['embedded', 'postgres'])(
    'records behind a failed one are blocked, and a retry takes them in order, on %s',
    async (backend) => {
      const sent = [];
      let broken = true;
      const fails = (record, n) => broken && record.payload.n === n;
      const sending = job('j', { maxFailedRecords: -1, blockSize: 4 })
        .step('check', (s) => s.tap((record) => fails(record, 5) && Promise.reject(new RecordError('EARLIER'))))
        .step('s', (s) =>
          s
            .tap((record) => fails(record, 6) && Promise.reject(new RecordError('VERB')))
            .aggregate(
              (records) => {
                for (const record of records)
                  fails(record, 3) ? record.fail(new RecordError('REFUSED')) : sent.push(record.payload.n);
              },
              { orderBy: byKey },
            ),
        );
      const { run, failures, retry } = await startRowmill(backend, [sending]);
      const { batchJobInstanceId: id } = await run('j', events(12, 4));
      expect(typesOf(await failures(id))).toEqual([
        '3 REFUSED',
        '5 EARLIER',
        '6 VERB',
        '7 BLOCKED',
        '9 BLOCKED',
        '10 BLOCKED',
        '11 BLOCKED',
      ]);
      broken = false;
      expect(await retry(id)).toMatchObject({ status: 'completed', successfulRecords: 7 });
      for (const key of upTo(4)) expect(sent.filter((n) => n % 4 === key % 4)).toEqual([key, key + 4, key + 8]);
    },
  );

  test('an atomic run writes the rows of each key in order', async () => {
    const saving = job('j', { atomic: true }).step('s', (s) =>
      s.aggregate(
        (records, { db }) =>
          db.insert(
            't',
            records.map(({ payload }) => payload),
          ),
        { size: 2, orderBy: byKey },
      ),
    );
    const { run, exec, sql } = await startRowmill('postgres', [saving]);
    await exec('create table t (id serial, n integer, key text)');
    await run(
      'j',
      [...'aabcdc'].map((key, at) => ({ n: at + 1, key })),
    );
    expect(await sql(`select n from t where key = 'c' order by id`)).toEqual([{ n: 4 }, { n: 6 }]);
  });

  test('a group that is tried again holds up its keys until it passes', async () => {
    const sent = [];
    let tries = 0;
    const send = ([{ payload }]) =>
      payload.n === 1 && ++tries < 3 ? Promise.reject(new Error('busy')) : sent.push(payload.n);
    const sending = job('j').step('s', { retry: { attempts: 3, delay: 5 } }, (s) =>
      s.aggregate(send, { orderBy: () => 'one' }),
    );
    expect(await (await startRowmill('postgres', [sending])).run('j', events(3, 1))).toMatchObject({
      status: 'completed',
    });
    expect(sent).toEqual([1, 2, 3]);
  });

  test.for([
    ['input', ({ input }) => input.Customer, ['2 INVALID_VALUE', '4 BLOCKED']],
    ['a later payload', ({ payload }) => payload.customer, ['2 INVALID_VALUE', '3 BLOCKED', '4 BLOCKED']],
    ['a list', ({ payload }) => [null, payload.customer], ['2 INVALID_VALUE', '3 BLOCKED', '4 BLOCKED']],
    [
      'a list with 7 or its text',
      ({ input, failed }) => [failed ? '7' : 7, input.Customer],
      ['2 INVALID_VALUE', '4 BLOCKED'],
    ],
  ])('an unreadable row blocks its key, or all keys if that cannot be told: from %s', async ([, orderBy, failed]) => {
    const sending = job('j', { maxFailedRecords: -1 })
      .from(csv({ columns: { Customer: text(), N: integer() } }))
      .step('s', (s) => s.map(({ payload }) => ({ customer: payload.Customer })).aggregate(() => {}, { orderBy }));
    const { run, failures } = await startRowmill('postgres', [sending]);
    const report = await run('j', 'Customer,N\na,1\nb,x\na,3\nb,4\n');
    expect(typesOf(await failures(report.batchJobInstanceId))).toEqual(failed);
  });
});

test.for([
  [() => {}, { groupBy: byKey, size: 2 }, 'cannot have both groupBy and size'],
  [insertInto('t'), { groupBy: byKey }, 'groupBy needs a function'],
  [upsertInto('t', { key: 'id' }), { orderBy: byKey }, 'in input order already'],
])('options that cannot go together are refused: %#', ([target, options, message]) => {
  expect(() => job('j').step('s', (s) => s.aggregate(target, options))).toThrow(message);
});
