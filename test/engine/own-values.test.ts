// A handler may give every record the same object. Each record must still end up with its own values.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { insertInto, job, RecordError } from 'rowmill';
import { testJob } from 'rowmill/testing';
import { expect, test } from 'vitest';
import { startRowmill } from '../support/rowmill.ts';
import { column, upTo } from './support.ts';

/** Gives a function that puts its argument in one and the same object. */
function refilled() {
  const shared = { n: 0 };
  return (n) => Object.assign(shared, { n });
}
const input = upTo(3).map((n) => ({ n }));

/** Runs one step, and gives each record's payload and variables as a later step finds them. */
async function after(build, options = {}, first = job('j', { maxFailedRecords: -1 })) {
  const seen = [];
  const seeing = first.step('s', options, build).step('see', { acceptPolicy: 'ALL' }, (s) =>
    s.aggregate((records) => seen.push(...records.map(({ payload, vars }) => ({ ...payload, ...vars }))), {
      ordered: true,
    }),
  );
  const rowmill = await startRowmill('embedded', [seeing]);
  await rowmill.run('j', input);
  return seen;
}

test('a map that fills and returns one object gives each row its own values', async () => {
  const defaults = { n: 0, currency: 'EUR' };
  const filling = job('j').step('s', (s) =>
    s.map(({ payload }) => Object.assign(defaults, payload)).aggregate(insertInto('t')),
  );
  const rowmill = await startRowmill('postgres', [filling]);
  await rowmill.exec('create table t (n int, currency text)');
  await rowmill.run(
    'j',
    Array.from(upTo(20_000), (n) => ({ n })),
  );
  expect(await column(rowmill, 'select count(distinct n)::int from t')).toEqual([20_000]);
});

test.for([
  ['inside a fresh object', (s, fill) => s.map(({ payload }) => ({ ...payload, it: fill(payload.n) }))],
  ['by set', (s, fill) => s.set('it', ({ payload }) => fill(payload.n))],
  ['by a tap, in the payload', (s, fill) => s.tap(({ payload }) => Object.assign(payload, { it: fill(payload.n) }))],
  [
    'by a tap, in the variables',
    (s, fill) => s.tap(({ payload, vars }) => Object.assign(vars, { it: fill(payload.n) })),
  ],
  ['by an async handler', (s, fill) => s.set('it', async ({ payload }) => fill(payload.n)), { concurrency: 3 }],
  [
    'after a wait',
    (s, fill) => s.set('it', ({ payload }) => setTimeout(1).then(() => fill(payload.n))),
    { concurrency: 3 },
  ],
  [
    'before a wait',
    (s, fill) => s.set('it', ({ payload }) => fill(payload.n)).tap(() => setImmediate()),
    { concurrency: 3 },
  ],
  ['before a setAll', (s, fill) => s.set('it', ({ payload }) => fill(payload.n)).setAll('n', () => [1, 2, 3])],
  ['to two verbs', (s, fill) => s.set('it', ({ payload }) => fill(payload.n)).tap(() => fill(0))],
  [
    'by an aggregator',
    (s, fill) => s.aggregate(([{ payload, vars }]) => Object.assign(vars, { it: fill(payload.n) }), { size: 1 }),
  ],
  [
    'by a handler that then throws',
    (s, fill) =>
      s.tap(({ payload, vars }) => {
        vars.it = fill(payload.n);
        throw new RecordError('NO');
      }),
  ],
])('each record keeps its own values when one object is given %s', async ([, build, options]) => {
  const fill = refilled();
  expect(await after((s) => build(s, fill), options)).toEqual([
    { n: 1, it: { n: 1 } },
    { n: 2, it: { n: 2 } },
    { n: 3, it: { n: 3 } },
  ]);
});

test('each record keeps what a filter gave it, and its own copy of what onStart returned', async () => {
  const fill = refilled();
  const filtered = job('j')
    .onStart(() => ({ list: [] }))
    .from([], { filter: ({ payload }) => Object.assign(payload, { it: fill(payload.n) }) });
  expect(await after((s) => s.tap(({ payload, vars }) => vars.list.push(payload.n)), {}, filtered)).toEqual(
    upTo(3).map((n) => ({ n, it: { n }, list: [n] })),
  );
});

test('a date, bytes and a large list that are used again keep the values that each record was given', async () => {
  const [date, bytes, list] = [new Date(0), Buffer.alloc(1), upTo(5000)];
  const seen = await after((s) =>
    s.map(({ payload: { n } }) => {
      date.setTime(n);
      return { date, bytes: bytes.fill(n), list: list.fill(n, -1) };
    }),
  );
  expect(seen.map(({ date, bytes, list }) => [date.getTime(), bytes[0], list.at(-1)])).toEqual([
    [1, 1, 1],
    [2, 2, 2],
    [3, 3, 3],
  ]);
});

test('a verb that changes a constant which an earlier one gave changes only its own record', async () => {
  const constant = { list: [] };
  const seen = await after((s) =>
    s
      .set('one', () => constant)
      .tap(({ payload, vars }) => vars.one.list.push(payload.n))
      .setAll('all', (records) => records.map(() => constant))
      .tap(({ payload, vars }) => vars.all.list.push(-payload.n)),
  );
  expect(seen).toEqual(upTo(3).map((n) => ({ n, one: { list: [n] }, all: { list: [-n] } })));
  expect(constant).toEqual({ list: [] });
});

test('between verbs, instances, frozen constants, cycles, matches and pointers into the payload work as given', async () => {
  const [rates, kind, client] = [new Map([[1, 'one']]), Object.freeze({ id: 1 }), { ask: () => 'answer' }];
  const seen = await after((s) =>
    s
      .map(({ payload }) => {
        const made = { ...payload, lines: [{}], rates, kind, client, match: /(?<digit>\d)/.exec('a7') };
        return Object.assign(made, { self: made });
      })
      .set('line', ({ payload }) => payload.lines[0])
      .tap(({ vars }) => Object.assign(vars.line, { changed: true }))
      .set('line', () => undefined)
      .map(({ payload }) => ({
        same: [payload.rates === rates, payload.kind === kind, payload.client === client, payload.self === payload],
        lines: payload.lines,
        digit: payload.match.groups.digit,
      })),
  );
  expect(seen[2]).toEqual({ same: [true, true, true, true], lines: [{ changed: true }], digit: '7' });
});

test('a large look-up is not copied for each record, between verbs or for a sink', async () => {
  const table = Object.fromEntries(upTo(2000).map((n) => [`key${n}`, { n }]));
  const [betweenVerbs, atSink] = [new Set(), new Set()];
  const write = async (records) => records.map(({ vars }) => atSink.add(vars.found.table));
  const looking = job('j').step('s', (s) =>
    s
      .set('found', () => ({ table }))
      .tap(({ vars }) => betweenVerbs.add(vars.found.table))
      .aggregate({ kind: 'sink', takes: 'groups', ordered: false, transactional: true, write }),
  );
  const rowmill = await startRowmill('embedded', [looking]);
  expect(await rowmill.run('j', upTo(100))).toMatchObject({ successfulRecords: 100 });
  // The first record has a copy, since only making one shows the size.
  expect([betweenVerbs.size, atSink.size]).toEqual([2, 2]);
});

test('db, mail and submit take their arguments as they are at the call', async () => {
  const [values, rows, message] = [[], [{ n: 0 }], { to: ['a@example.com'] }];
  const calling = job('j').step('s', { concurrency: 3 }, (s) =>
    s.tap(({ payload: { n } }, { db, mail, submit }) => {
      [values[0], rows[0].n, message.to[0]] = [n, 10 * n, `${n}@example.com`];
      return Promise.all([
        db.query('insert into t values ($1)', values),
        db.insert('t', rows),
        mail.send(message),
        submit('other', rows),
      ]);
    }),
  );
  const other = job('other').step('s', (s) => s.map(({ payload }) => ({ n: -payload.n })).aggregate(insertInto('t')));

  const { db, mail } = await testJob(calling, { input, jobs: [other], setup: 'create table t (n int)' });

  expect((await db.query('select n from t order by n')).rows.map(({ n }) => n)).toEqual([
    -30, -20, -10, 1, 2, 3, 10, 20, 30,
  ]);
  expect(mail.flatMap(({ to }) => to).sort()).toEqual(['1@example.com', '2@example.com', '3@example.com']);
});

test('testJob gives each record its own values when the last verb fills one object', async () => {
  const fill = refilled();
  const filling = job('j').step('s', (s) => s.map(({ payload }) => fill(payload.n)));
  expect((await testJob(filling, { input })).records.map(({ payload }) => payload)).toEqual(input);
});
