import type { GroupAggregator, Keying, Step } from '@rowmill/core';
import { type Release, releaseTask, saveGroupSize, selectBlockers, selectLowestUpstream } from '@rowmill/ledger';
import {
  byIndex,
  emptyOutcome,
  extentOf,
  failInAggregator,
  flushEach,
  flushGroups,
  KeyOrder,
  type LiveRecord,
  type Outcome,
  type Pass,
  type Unflushed,
  workerCrash,
} from '@rowmill/steps';
import { mergeHeld } from '../ordering.ts';
import { commitBlocks, storeOutcome } from '../work/commit.ts';
import { Interrupted } from '../work/interrupted.ts';
import { openStepHost, recordHome, type Work } from '../work/work.ts';

/** About how much one transaction takes, unless a group is bigger. */
const RECORDS_AT_ONCE = 4000;
const GROUPS_AT_ONCE = 60;
const BYTES_AT_ONCE = 4 * 1024 * 1024;
const CRASHES_TO_NARROW = 2;
const NARROWING = 8;

interface Taken {
  blockIds: number[];
  /** In input order, with no record that may have to come before one of them still elsewhere. */
  ready: LiveRecord[];
  early: LiveRecord[];
  /** These are the step's last records. */
  final: boolean;
}

/** Flushes as many of the held records of a step, or of a lane with `orderBy`, as make whole groups, or fit one transaction. */
export async function gatherGroups(work: Work, aggregator: GroupAggregator): Promise<void> {
  const { engine, job, run, task } = work;
  const step = work.steps[task.step] as Step;
  const { keying } = aggregator;
  const lane = task.lane ?? undefined;
  // A lane's groups are not filled up.
  const size = keying ? undefined : aggregator.size;
  const wanted = size ? Math.max(size, Math.min(size * GROUPS_AT_ONCE, RECORDS_AT_ONCE)) : RECORDS_AT_ONCE;
  const taken = await take(work, { ...aggregator, size }, wanted);
  const { ready, early } = taken;
  if (ready.length < (taken.final || !size ? 1 : size)) {
    if (!keying) await saveGroupSize(engine.database, run.id, task.step, size ?? null);
    await releaseTask(engine.database, task);
    return;
  }

  const now = ready.slice(0, task.narrowTo ?? undefined);
  const outcome = emptyOutcome();
  if (task.crashes >= CRASHES_TO_NARROW) {
    if (now.length > 1 || task.narrowTo !== 1) return narrow(work, now, size);
    failInAggregator(outcome, step, ready[0] as LiveRecord, workerCrash());
    outcome.staying.push({ records: ready.slice(1).concat(early), stage: 'held', lane });
    return commit(work, taken, outcome, { narrow: null });
  }

  const pass = { step, host: await openStepHost(work), outcome, attempt: task.attempt };
  const groupSize = Math.min(aggregator.size ?? job.blockSize ?? now.length, task.narrowTo ?? Number.POSITIVE_INFINITY);
  const final = !size || (taken.final && now.length === ready.length);
  const rest = await (keying
    ? flushByKey(work, pass, keying, now, groupSize)
    : flushGroups(pass, now, { size: groupSize, final }));
  if (outcome.interruption && rest.records.length === now.length) throw new Interrupted(outcome.interruption);

  const records = rest.records.concat(ready.slice(now.length), early);
  outcome.staying.push({ records, stage: 'held', lane, size: Math.max(wanted, rest.pieceSize) });
  const pastSuspects = (records[0]?.index ?? Number.POSITIVE_INFINITY) > (task.narrowUntil ?? 0);
  await commit(work, taken, outcome, { ...rest.retry, ...(pastSuspects && { narrow: null }) });
}

async function flushByKey(
  work: Work,
  pass: Pass,
  keying: Keying,
  records: LiveRecord[],
  size: number,
): Promise<Unflushed> {
  const order = new KeyOrder(pass.step, keying, records, size, pass.outcome);
  const blockers = await selectBlockers(work.engine.database, work.run.id, work.task.step, order.keys);
  const rest = await flushEach(pass, order.groups, { admit: (group) => order.admit(group, blockers) });
  return { ...rest, records: rest.groups.flat().sort(byIndex) };
}

async function take(work: Work, { ordered, size = 1 }: GroupAggregator, wanted: number): Promise<Taken> {
  const { engine, run, task } = work;
  // Asked first: a record that arrives after this is no lower.
  const upstream = await selectLowestUpstream(engine.database, run.id, task.step);
  const bound = (ordered ? upstream : undefined) ?? Number.POSITIVE_INFINITY;
  const taken: Taken = { blockIds: [], ready: [], early: [], final: upstream === undefined };
  let bytes = 0;

  for await (const { block, ready, early, next } of mergeHeld(engine.database, work, recordHome(work), bound)) {
    taken.blockIds.push(block.id);
    for (const record of ready) taken.ready.push(record);
    taken.early = early;
    bytes += extentOf(block).bytes;
    if (next === Number.POSITIVE_INFINITY) break;
    if (taken.ready.length >= (bytes < BYTES_AT_ONCE ? wanted : size) || next > bound) {
      taken.final = false;
      break;
    }
  }
  return taken;
}

/** These records keep killing the process, so fewer go at a time: whole groups first, then parts of one. */
async function narrow({ engine, task }: Work, suspects: LiveRecord[], size = 1): Promise<void> {
  const fewer = Math.ceil(suspects.length / NARROWING);
  const to =
    suspects.length > size || task.narrowTo === null
      ? Math.min(suspects.length, Math.ceil(fewer / size) * size)
      : fewer;
  await releaseTask(engine.database, task, { survived: true, narrow: { to, until: suspects.at(-1)?.index ?? 0 } });
}

function commit(work: Work, { blockIds }: Taken, outcome: Outcome, release: Release): Promise<void> {
  return commitBlocks(work, {
    release: { survived: true, attempt: 0, ...release },
    interruption: outcome.interruption,
    async store(tx, tally) {
      await Promise.all([
        work.transaction.record(tx, { kind: 'gathered', blockIds }),
        storeOutcome(tx, work, outcome, tally),
      ]);
    },
  });
}
