// What a record takes with it through blocks, and what is kept of it when it fails.
import { expect, test } from 'vitest';
import { job, RecordError, toJob, unpack } from '../../core/src/index.ts';
import { encodeBlocks, packFailures, recordsOf } from '../src/index.ts';
import { fakeHost, home, liveRecords, throughStep } from './support.ts';

const ENTER = { step: 0, stage: 'enter', verb: 0 };
const encodingOf = ({ parts }) => parts[0].encoding;

/** The failures of the job's last step, once the records have been stored at `stage` of it. */
async function failuresOf(built, records, stage = 'enter', condemned = undefined) {
  const step = toJob(built).steps.length - 1;
  const stored = recordsOf(encodeBlocks(records, { step, stage, verb: 0 })[0], home);
  const { failures } = await throughStep(built, stored, fakeHost(), { stage, condemned });
  return packFailures(failures, step).map(({ key, inAggregator, record }) => ({
    key,
    inAggregator,
    kept: record && unpack(record),
  }));
}

const double = ({ payload }) => ({ n: payload.n * 2 });
const refuse = () => {
  throw new RecordError('NO');
};
function spoilAndRefuse(records) {
  for (const { payload } of records) payload.n = 'spoilt';
  refuse();
}

test('a key of its own stays with a record through blocks, and only such blocks have the new encoding', async () => {
  const blocks = encodeBlocks(liveRecords([1, 2, 3, 4], { key: (at) => (at === 1 ? 'own' : undefined) }), ENTER, 2);
  expect(blocks.map(encodingOf)).toEqual([4, 2]);

  const records = blocks.flatMap((block) => recordsOf(block, home)).map((record) => record.handOver());
  const split = encodeBlocks(records, { step: 1, stage: 'held', verb: 0 }, 1);
  expect(split.map(encodingOf)).toEqual([2, 4, 2, 2]);
  expect(split.map((block) => recordsOf(block, home)[0].key)).toEqual(['run-1', 'own', 'run-3', 'run-4']);

  const refusing = job('j').step('s', (s) => s.tap(refuse));
  expect(await failuresOf(refusing, records.slice(0, 2))).toEqual([
    { key: null, inAggregator: false, kept: [1] },
    { key: 'own', inAggregator: false, kept: [2] },
  ]);
});

test.for([
  ['throws', spoilAndRefuse, {}],
  ['is halved', spoilAndRefuse, { isolate: true }],
  ['calls fail', (records) => records.map(({ payload, fail }) => fail(new Error(`${payload.n++}`))), {}],
])('when an aggregator %s, its records are kept as they reached it', async ([, aggregator, options]) => {
  const built = job('j').step('s', (s) => s.map(double).aggregate(aggregator, options));
  expect(await failuresOf(built, liveRecords([{ n: 1 }, { n: 2 }]))).toEqual([
    { key: null, inAggregator: true, kept: [1, undefined, [{ n: 2 }, undefined]] },
    { key: null, inAggregator: true, kept: [2, undefined, [{ n: 4 }, undefined]] },
  ]);
});

test('a record that fails in the aggregator of a step without verbs is kept only as it entered', async () => {
  const built = job('j').step('s', (s) => s.aggregate(spoilAndRefuse));
  expect(await failuresOf(built, liveRecords([{ n: 1 }]))).toEqual([{ key: null, inAggregator: true, kept: [1] }]);
});

test.for([
  ['flush', undefined],
  ['flush', new RecordError('WORKER_CRASH')],
])('a record that is loaded at the stage %s and fails again keeps both of its states', async ([stage, condemned]) => {
  const built = job('j')
    .step('first', (s) => s.map(double))
    .step('second', (s) => s.map(double).aggregate(spoilAndRefuse));
  const records = liveRecords([{ n: 4 }], { entry: () => [{ n: 2 }, { seen: true }] });
  expect(await failuresOf(built, records, stage, condemned)).toEqual([
    { key: null, inAggregator: true, kept: [1, [{ n: 2 }, { seen: true }], [{ n: 4 }, undefined]] },
  ]);
});
