import { type Keying, RecordError, type Step } from '@rowmill/core';
import { type Connection, type NewLane, pinLease, selectLaneBytes } from '@rowmill/ledger';
import {
  bitsOf,
  byKey,
  emptyOutcome,
  extentOf,
  failInAggregator,
  flushEach,
  HASH_BITS,
  intoLanes,
  type LiveRecord,
  MAX_FAN_OUT,
  type Outcome,
  workerCrash,
} from '@rowmill/steps';
import { mergeHeld } from '../ordering.ts';
import { commitBlocks, emptyTally, storeOutcome } from '../work/commit.ts';
import { underLease } from '../work/dropped.ts';
import { Interrupted } from '../work/interrupted.ts';
import { openStepHost, recordHome, type Work } from '../work/work.ts';

const MEGABYTE = 1024 * 1024;
/** A lane with more stored bytes is split, unless it is one key's. In memory, records take several times as much. */
const LANE_BYTES = MEGABYTE;
const MAX_KEY_BYTES = 16 * MEGABYTE;
const CRASHES_TO_CONDEMN = 3;

/**
 * For `groupBy`: calls the aggregator for each key of the task's lane, once every record has arrived. Whatever does not
 * fit memory or one transaction goes on in smaller lanes, which keeps each key whole.
 */
export async function gatherWholeKeys(work: Work, keying: Keying): Promise<void> {
  const { engine, run, task } = work;
  const step = work.steps[task.step] as Step;
  const bits = bitsOf(task.lane as number);
  const more = (pieces: number): number =>
    Math.min(HASH_BITS, bits + Math.min(MAX_FAN_OUT, Math.ceil(Math.log2(pieces))));
  const bytes = await selectLaneBytes(engine.database, run.id, task.step, task.lane as number);
  if (bytes > (bits < HASH_BITS ? LANE_BYTES : MAX_KEY_BYTES)) {
    return pass(work, (records, outcome) => {
      if (bits === HASH_BITS) for (const record of records) failInAggregator(outcome, step, record, tooLarge(bytes));
      else outcome.staying = intoLanes(byKey(step, keying, records, outcome), more((2 * bytes) / LANE_BYTES));
    });
  }

  const blockIds: number[] = [];
  const records: LiveRecord[] = [];
  for await (const { block, ready } of mergeHeld(engine.database, work, recordHome(work))) {
    blockIds.push(block.id);
    for (const record of ready) records.push(record);
  }
  const outcome = emptyOutcome();
  const keys = [...byKey(step, keying, records, outcome)];
  let lanes: NewLane[] = [];

  if (task.crashes > 0 && keys.length > 1) {
    outcome.staying = intoLanes(keys, more(keys.length));
    lanes = lanesOf(outcome).map((lane) => ({ ...lane, suspect: true }));
  } else if (task.crashes >= CRASHES_TO_CONDEMN) {
    for (const record of keys[0]?.[1] ?? []) failInAggregator(outcome, step, record, workerCrash());
  } else {
    const host = await openStepHost(work);
    const rest = await flushEach(
      { step, host, outcome, attempt: task.attempt },
      keys.map(([, group]) => group),
    );
    if (outcome.interruption && rest.groups.length === keys.length) throw new Interrupted(outcome.interruption);
    const keyOfGroup = new Map(keys.map(([key, group]) => [group[0], key]));
    const keyed = (group: LiveRecord[]): [string, LiveRecord[]] => [keyOfGroup.get(group[0]) as string, group];
    // A group that is to be tried again gets a lane of its own.
    const retries = outcome.staying.flatMap(({ records, attempt, delay }) =>
      intoLanes([keyed(records)], HASH_BITS).map((lane) => ({ ...lane, attempt, delay })),
    );
    outcome.staying = [
      ...retries,
      ...intoLanes(rest.groups.map(keyed), more(Math.max(2, rest.groups.length / rest.pieceSize))),
    ];
    lanes = lanesOf(outcome);
  }
  await commitBlocks(work, {
    interruption: outcome.interruption,
    store: (tx, tally) => Promise.all([finish(tx, work, blockIds, lanes), storeOutcome(tx, work, outcome, tally)]),
  });
}

/** Takes a lane's records through `sort` a few at a time, in one transaction. */
async function pass(work: Work, sort: (records: LiveRecord[], outcome: Outcome) => void): Promise<void> {
  const tx = await work.transaction.ledger();
  await underLease(pinLease(tx, work.task));
  const tally = emptyTally(work);
  const blockIds: number[] = [];
  const lanes = new Map<number, NewLane>();
  let [records, bytes] = [[] as LiveRecord[], 0];
  for await (const { block, ready, next } of mergeHeld(tx, work, recordHome(work))) {
    blockIds.push(block.id);
    for (const record of ready) records.push(record);
    bytes += extentOf(block).bytes;
    if (bytes < LANE_BYTES / 2 && next < Number.POSITIVE_INFINITY) continue;
    const outcome = emptyOutcome();
    sort(records, outcome);
    for (const lane of lanesOf(outcome)) lanes.set(lane.lane, lane);
    await storeOutcome(tx, work, outcome, tally);
    [records, bytes] = [[], 0];
  }
  await finish(tx, work, blockIds, [...lanes.values()]);
  await commitBlocks(work, { store: async (_, total) => Object.assign(total, tally) });
}

function lanesOf({ staying }: Outcome): NewLane[] {
  return staying.map(({ lane, attempt, delay }) => ({ lane: lane as number, attempt, delay }));
}

function finish(tx: Connection, { task, transaction }: Work, blockIds: number[], lanes: NewLane[]): Promise<unknown> {
  return Promise.all([
    transaction.record(tx, { kind: 'gathered', blockIds }),
    lanes.length > 0 && transaction.record(tx, { kind: 'lanes', step: task.step, lanes }),
  ]);
}

function tooLarge(bytes: number): RecordError {
  return new RecordError(
    'GROUP_TOO_LARGE',
    `The records with this key take ${Math.ceil(bytes / MEGABYTE)} MB, and groupBy can hold ${MAX_KEY_BYTES / MEGABYTE} MB. ` +
      'Use a finer key, or orderBy, which hands them over a few at a time.',
  );
}
