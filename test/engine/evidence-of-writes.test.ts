import { selectSteps } from '@rowmill/ledger';
import { insertInto, job } from 'rowmill';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startRowmill } from '../support/rowmill.ts';
import { startSmtp } from '../support/smtp.ts';
import { upTo } from './support.ts';

const SCHEMA = `
  create table t (n int, id uuid);
  create table keyed (n int primary key);
  create function bump() returns void language sql as 'update t set n = n + 1';
  create function look() returns bigint language sql as 'select count(*) from t'`;

const query =
  (text) =>
  (_, { db }) =>
    db.query(text);
const running = (text) => (s) => s.tap(query(text));
const intoTable = (s) => s.map(() => ({ n: 1 })).aggregate(insertInto('t'));

/** Each step, with the `wrote` and `overwrote` that it must leave. */
const STEPS = {
  'only a sink': [intoTable, false, false],
  'a look-up': [running(`select count(*), 'delete' as "update" from t -- insert into`), false, false],
  'a look-up that locks': [running('select abs(n) from t for no key update'), false, false],
  'a function that reads, then a sink': [(s) => intoTable(running('select look()')(s)), false, false],
  'an insert': [running('insert into t (n, id) values (1, gen_random_uuid())'), true, false],
  'an insert that gives way': [running('insert into keyed values (1) on conflict do nothing'), true, false],
  'an insert in a CTE': [running('with new as (insert into t values (1) returning n) table new'), true, false],
  'db.insert in setAll': [
    (s) => s.setAll('x', (records, { db }) => db.insert('t', [{ n: 1 }]).then(() => records.map(() => 1))),
    true,
    false,
  ],
  mail: [(s) => s.tap((_, { mail }) => mail.send({ to: 'a@example.com', subject: 's', text: 't' })), true, false],
  submit: [(s) => s.tap((_, { submit }) => submit('other', [1])), true, false],
  'an upsert': [running('insert into keyed values (1) on conflict (n) do update set n = 1'), true, true],
  'a delete in a CTE': [running('with old as (delete from keyed returning n) select * from old'), true, true],
  'a function that writes': [running('select public.BUMP ()'), true, true],
  'a DO block': [running('do $$ begin null; end $$'), true, true],
  'an aggregator that inserts': [(s) => s.aggregate(query('insert into t values (1)'), { size: 2 }), false, false],
  'an aggregator that updates': [(s) => s.aggregate(query('update t set n = 1')), false, true],
  'an aggregator that works elsewhere': [(s) => s.aggregate(() => {}), false, true],
  'a stream that calls a function': [(s) => s.stream(query('insert into t select 1 from bump()')), false, true],
};

describe.each(['postgres', 'embedded'])('on %s', (backend) => {
  test('the ledger notes which steps wrote, and which can have changed existing rows', async () => {
    const entries = Object.entries(STEPS);
    const all = entries.reduce((built, [, [build]], at) => built.step(`s${at}`, build), job('j'));
    const smtp = await startSmtp();
    onTestFinished(smtp.stop);
    const other = job('other').step('s', (s) => s.tap(() => {}));
    const rowmill = await startRowmill(backend, [all, other], { env: { SMTP_URL: smtp.url } });
    await rowmill.exec(SCHEMA);
    const report = await rowmill.run('j', upTo(3));
    expect(report).toMatchObject({ status: 'completed', successfulRecords: 3 });
    const steps = await selectSteps(rowmill.engine.database, [report.batchJobInstanceId]);
    expect(steps.map(({ wrote, overwrote }, at) => [entries[at][0], wrote, overwrote])).toEqual(
      entries.map(([name, [, wrote, overwrote]]) => [name, wrote, overwrote]),
    );
  });
});
