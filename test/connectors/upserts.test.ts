// Workers upsert their blocks themselves, each when the one before it has.
import { job, upsertInto } from 'rowmill';
import { expect, test } from 'vitest';
import { column, createGate, errorsOf, upTo } from '../engine/support.ts';
import { startRowmill } from '../support/rowmill.ts';

const options = { maxFailedRecords: -1, blockSize: 50 };
const SCHEMA = `
  create table t (slot int primary key, n int check (n <> 333), note text);
  create table arrivals (arrival serial, n int);
  create function note() returns trigger language plpgsql as $$ begin insert into arrivals (n) values (new.n); return null; end $$;
  create trigger note after insert or update on t for each row execute function note()`;
/** A block waits for its turn for as long as its size is worth. */
const rows = (count, slots) => upTo(count).map((n) => ({ slot: n % slots, n, note: `"\\\t${'x'.repeat(4000)}` }));
const arrivals = (rowmill) => column(rowmill, 'select n from arrivals order by arrival');
const upserting = (s) => s.aggregate(upsertInto('t', { key: 'slot' }));

test.each([
  ['embedded', 70],
  ['redis', 70],
  ['redis', 7],
])('on %s, with %i keys, rows arrive in input order and a refused one fails alone', async (backend, slots) => {
  const failed = [];
  const merging = job('j', options)
    .step('first', (s) => s.set('seen', () => true))
    .step('merge', { pure: true }, upserting)
    .step('failures', { acceptPolicy: 'ONLY_FAILURES' }, (s) =>
      s.tap(({ payload, vars }) => failed.push([payload, vars])),
    );
  const rowmill = await startRowmill(backend, [merging]);
  if (backend === 'redis') await startRowmill(backend, [merging], { env: rowmill.env, roles: ['worker'] });
  await rowmill.exec(SCHEMA);
  const input = rows(600, slots);

  const report = await rowmill.run('j', input);

  expect(await errorsOf(rowmill, report)).toEqual([[333, 'merge', '23514']]);
  expect(failed).toEqual([[input[332], { seen: true }]]);
  expect(await arrivals(rowmill)).toEqual(upTo(600).filter((n) => n !== 333));
  expect(await rowmill.sql('select * from t order by n')).toEqual(input.slice(-slots));
});

test('a block whose turn it is needs no aggregator service', async () => {
  const rowmill = await startRowmill('postgres', [job('j').step('merge', upserting)], {
    roles: ['dispatcher', 'worker'],
  });
  await rowmill.exec(SCHEMA);
  await rowmill.submit('j', rows(20, 70));
  await expect.poll(() => arrivals(rowmill), { timeout: 30_000 }).toEqual(upTo(20));
});

test('blocks behind one that is slow are stored, free their workers, and still come after it', async () => {
  const gate = createGate();
  const slow = job('j', options).step('merge', (s) => upserting(s.tap(({ index }) => index === 1 && gate.pass())));
  const rowmill = await startRowmill('postgres', [slow]);
  await rowmill.exec(SCHEMA);
  const input = rows(300, 70);
  const id = await rowmill.submit('j', input);

  const held = () => column(rowmill, 'select sum(count)::int from rowmill.blocks where held');
  await expect.poll(held, { timeout: 30_000 }).toEqual([250]);
  expect(await arrivals(rowmill)).toEqual([]);
  gate.open();

  await rowmill.wait(id);
  expect(await arrivals(rowmill)).toEqual(upTo(300));
  expect(await rowmill.sql('select * from t order by n')).toEqual(input.slice(-70));
});

test('a second upsert gets its records in order, when the first has passed over some', async () => {
  const twice = job('j')
    .step('first', { acceptExpression: ({ index }) => index !== 3 }, (s) =>
      s.aggregate(upsertInto('other', { key: 'slot' })),
    )
    .step('second', { pure: true }, upserting);
  const rowmill = await startRowmill('postgres', [twice]);
  await rowmill.exec(`${SCHEMA}; create table other (like t including all)`);
  await rowmill.run('j', rows(4, 1));
  expect(await arrivals(rowmill)).toEqual(upTo(4));
});

test('a deferred constraint fails a record as it reached the sink, without its verbs running again', async () => {
  const [mapped, failed] = [[], []];
  const merging = job('j', options)
    .step('merge', (s) => upserting(s.map(({ payload }) => ({ slot: mapped.push(payload), n: payload }))))
    .step('failures', { acceptPolicy: 'ONLY_FAILURES' }, (s) => s.tap(({ payload }) => failed.push(payload)));
  const rowmill = await startRowmill('postgres', [merging]);
  await rowmill.exec('create table t (slot int primary key, n int references t deferrable initially deferred)');
  await rowmill.run('j', [1, 9, 3]);
  expect([mapped, failed]).toEqual([[1, 9, 3], [{ slot: 2, n: 9 }]]);
});
