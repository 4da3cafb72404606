import { job, limiter, RecordError, resource, toJob, UserError } from '@rowmill/core';
import { cron, every, onFile } from 'rowmill';
import { expect, test } from 'vitest';
import { z } from 'zod';

const noop = () => {};
const sales = job('sales');
const step = (build) => sales.step('process', build);
const firstStep = (build) => toJob(step(build)).steps[0];
const groupSink = { kind: 'sink', takes: 'groups', ordered: false, transactional: true, write: async () => {} };
const streamSink = { kind: 'sink', takes: 'stream', write: async () => {} };

test('a job gets every default', () => {
  expect(toJob(step((s) => s))).toEqual({
    name: 'sales',
    maxFailedRecords: 0,
    atomic: false,
    schedulingStrategy: 'ORDERED_SEQUENTIAL',
    uses: {},
    stores: {},
    triggers: [],
    steps: [
      {
        name: 'process',
        acceptPolicy: 'NO_FAILURES',
        retry: { attempts: 1, delay: 1000 },
        concurrency: 1,
        pure: false,
        verbs: [],
      },
    ],
  });
});

test('a percentage lifts the default failure limit, but not a stated one', () => {
  expect(toJob(job('a', { maxFailedPercent: 5 })).maxFailedRecords).toBe(-1);
  expect(toJob(job('a', { maxFailedPercent: 5, maxFailedRecords: 9 })).maxFailedRecords).toBe(9);
});

test('adding to a job leaves the job as it was', () => {
  const [a, b] = ['a', 'b'].map((name) => toJob(sales.step(name, (s) => s)));
  expect([a, b, toJob(sales)].map(({ steps }) => steps.map(({ name }) => name))).toEqual([['a'], ['b'], []]);
});

test('a sink decides how it is fed', () => {
  expect(firstStep((s) => s.aggregate(groupSink, { size: 5 })).aggregator).toMatchObject({
    kind: 'aggregate',
    size: 5,
    ordered: false,
    isolate: true,
  });
  expect(firstStep((s) => s.aggregate({ ...groupSink, ordered: true })).aggregator.ordered).toBe(true);
  expect(firstStep((s) => s.stream(groupSink)).aggregator).toMatchObject({ kind: 'aggregate', ordered: true });
  expect(firstStep((s) => s.aggregate(streamSink)).aggregator.kind).toBe('stream');
});

test('parse is synchronous for a synchronous schema, and names each misfit', async () => {
  const parser = (schema) => firstStep((s) => s.parse(schema)).verbs[0].handler;
  const parse = parser(z.object({ n: z.coerce.number(), who: z.object({ name: z.string('needed') }) }));
  expect(parse({ payload: { n: '1', who: { name: 'A' } } })).toEqual({ n: 1, who: { name: 'A' } });
  expect(() => parse({ payload: { n: 1, who: {} } })).toThrow(new RecordError('VALIDATION', 'who.name: needed'));
  await expect(parser(z.string().refine(async () => false, 'taken'))({ payload: 'a' })).rejects.toThrow('taken');
});

test('a limiter books evenly spaced turns', async () => {
  const spacings = [];
  const limit = await limiter({ max: 4, per: '1s' }).open({
    reserver: () => async (spacing) => spacings.push(spacing),
  });
  await limit.take();
  expect(spacings).toEqual([250]);
});

test.each([
  [
    `Job "sales", step "process": size must be a whole number of 1 or more, but is '5'. Leave it out to get whatever each block yields.`,
    () => step((s) => s.aggregate(noop, { size: '5' })),
  ],
  [
    'Job "a": there is no option "maxFailedRecord". The nearest is "maxFailedRecords".',
    () => job('a', { maxFailedRecord: 1 }),
  ],
  ['or -1 for no limit, but is -2', () => job('a', { maxFailedRecords: -2 })],
  [
    `but is 'only_failures'. The nearest is "ONLY_FAILURES".`,
    () => sales.step('a', { acceptPolicy: 'only_failures' }, (s) => s),
  ],
  [
    `retry must be an object such as { attempts: 3, delay: '1s' }, but is 3`,
    () => sales.step('a', { retry: 3 }, (s) => s),
  ],
  [
    `timeout must be milliseconds or text such as '5s', but is 'soon'`,
    () => sales.step('a', { timeout: 'soon' }, (s) => s),
  ],
  ['there are two steps named "process"', () => step((s) => s).step('process', (s) => s)],
  ['no step can be named "source"', () => sales.step('source', (s) => s)],
  ["A job's name must be", () => job('a/b')],
  ['.tap comes after the aggregator', () => step((s) => s.aggregate(noop).tap(noop))],
  ['must return its whole chain', () => step((s) => void s.tap(noop))],
  ['must return its whole chain', () => step((s) => s.tap(noop) && s)],
  [".set's first argument", () => step((s) => s.set(noop))],
  ['must be a Standard Schema', () => step((s) => s.parse({}))],
  ["or a sink such as insertInto('table'), but is 'sales'", () => step((s) => s.aggregate('sales'))],
  ['uses.db would hide', () => job('a', { uses: { db: resource(noop) } })],
  ['uses.api must be a resource', () => job('a', { uses: { api: {} } })],
  [
    'ROUND_ROBIN cannot go with a query source',
    () => job('a', { schedulingStrategy: 'ROUND_ROBIN' }).from({ kind: 'source', reads: 'query', load() {} }),
  ],
  ['A file is named when the run starts', () => sales.from('sales.csv')],
  ['a second run would find empty', () => sales.from([1].values())],
  ['.from comes after a step', () => step((s) => s).from([])],
  ['.onComplete is there twice', () => sales.onComplete(noop).onComplete(noop)],
  ['must be five fields', () => cron('0 3')],
  [`cron('61 * * * *'): the pattern cannot be used`, () => cron('61 * * * *')],
  ['timeZone must be an IANA name', () => cron('0 3 * * *', { timeZone: 'Paris' })],
  ['must be longer than zero', () => every(0)],
  ['moveTo and delete are both set', () => onFile('*', { moveTo: 'done', delete: true })],
  ['limiter: per must be', () => limiter({ max: 1 })],
])('a mistake is caught as the job loads: %s', (message, define) => {
  expect(define).toThrow(UserError);
  expect(define).toThrow(message);
});
