import { insertInto, job, limiter, resource } from 'rowmill';
import { testJob } from 'rowmill/testing';
import { expect, test } from 'vitest';

const setup = 'create table t (n int)';
const uses = { limit: limiter({ max: 1000, per: '1s' }), rates: resource(() => new Map([['EUR', 2]])) };
const ignoring = (act) => (s) => s.tap((_, context) => void act(context).catch(() => {}));

test.for([
  ['verb 2 (.map or .parse) returned a promise', (s) => s.tap(() => {}).map(() => Promise.reject(new Error('late')))],
  ['verb 1 (.setAll) returned a promise', (s) => s.setAll('all', async (records) => records.map(() => 1))],
  ['verb 1 (.tap) returned a promise', (s) => s.tap((_, { limit }) => limit.take())],
  ['its acceptExpression returned a promise', (s) => s, { acceptExpression: async () => true }],
  ['its .aggregate function returned a promise', (s) => s.aggregate(async () => {}, { size: 5 })],
  ['one used db', ignoring(({ db }) => db.query('insert into t values (1)'))],
  ['one used db', (s) => s.aggregate((_, { db }) => void db.insert('t', [{ n: 1 }]))],
  ['one used mail', ignoring(({ mail }) => mail.send({ to: 'ops@example.com' }))],
  ['one used submit', ignoring(({ submit }) => submit('j', [1]))],
])('a pure step pauses its run, and has no effect, when %s', async ([fault, build, options]) => {
  const impure = job('j', { uses })
    .step('first', (s) => s)
    .step('second', { pure: true, ...options }, build);

  const { report, mail, submitted, db } = await testJob(impure, { setup, input: [1] });

  expect(report).toMatchObject({
    status: 'paused',
    failedRecords: 0,
    reason:
      `Step "second": The step is marked pure, so its handlers may only compute, but ${fault}. ` +
      'Remove pure: true, or move that handler to a step of its own.',
  });
  expect([mail, submitted, (await db.query('select n from t')).rows]).toEqual([[], [], []]);
});

test('a pure step can read resources and end in a sink, and the hooks of its job can write', async () => {
  const converting = job('j', { uses })
    .onStart(async ({ db }) => void (await db.query('insert into t values (1)')))
    .step('s', { pure: true }, (s) =>
      s.map(({ payload }, { rates }) => ({ n: payload * rates.get('EUR') })).aggregate(insertInto('t')),
    )
    .onComplete((_, { db }) => db.query('insert into t values (99)'));

  const { db } = await testJob(converting, { setup, input: [2, 3] });

  expect((await db.query('select n from t order by n')).rows).toEqual([{ n: 1 }, { n: 4 }, { n: 6 }, { n: 99 }]);
});

test('a pure step with a stream function is refused as the job loads', () => {
  expect(() => job('j').step('s', { pure: true }, (s) => s.stream(async () => {}))).toThrow(
    'Job "j", step "s": the step is marked pure, but a .stream function has to await its records.',
  );
});
