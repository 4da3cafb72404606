// Input order at a step's aggregator. Records reach it in any order, and a record may pass only once no earlier record of
// the run is at or before that step. The ledger knows that from the blocks' ranges.
import { setTimeout } from 'node:timers/promises';
import type { Step } from '@rowmill/core';
import type { Connection } from '@rowmill/ledger';
import {
  type BlockHead,
  PROGRESS_CHANNEL,
  type StoredBlock,
  selectEarlierRecords,
  selectHeldBlocks,
  withBody,
} from '@rowmill/ledger';
import {
  type Block,
  byIndex,
  COMMIT_INTERVAL,
  extentOf,
  type LiveRecord,
  type RecordHome,
  recordsOf,
} from '@rowmill/steps';
import type { Work } from './work/work.ts';

const PAGE = { first: 8, most: 64 };
/** Waiting saves storing the records and reading them again, so a small block is not worth much of it. */
const PATIENCE = { bytesPerMillisecond: 1000, most: 2 * COMMIT_INTERVAL };

/** Whether workers may write the step's ordered records themselves, and hold them only when that would take too long. */
export function workersWriteInOrder({ aggregator, retry }: Step): boolean {
  if (aggregator?.kind !== 'aggregate' || !aggregator.ordered || !aggregator.sink?.transactional) return false;
  // Only the aggregator service fills groups of a given size, and keeps count of an ordered group's tries.
  return !aggregator.size && !aggregator.keying && retry.attempts === 1;
}

/** Gives true once every record before the block's has left `step`, or false if that will not be soon. */
export async function awaitEarlierRecords(
  { engine, host, run, task }: Work,
  block: Block,
  step: number,
): Promise<boolean> {
  const { database } = engine;
  const { bytes, lastIndex } = extentOf(block);
  const deadline = performance.now() + Math.min(PATIENCE.most, bytes / PATIENCE.bytesPerMillisecond);
  let progress = new AbortController();
  const unlisten = await database.listen(PROGRESS_CHANNEL, (runId) => runId === run.id && progress.abort(true));
  try {
    for (;;) {
      progress = new AbortController();
      const earlier = await selectEarlierRecords(database, run.id, step, { id: task.id, step: block.step, lastIndex });
      const patience = deadline - performance.now();
      if (earlier !== 'moving' || patience <= 0 || host.stopping) return earlier === 'none';
      await setTimeout(patience, undefined, { signal: progress.signal }).catch(() => {});
    }
  } finally {
    void unlisten();
  }
}

/** What the merge has after reading one more block. */
export interface Merged {
  block: StoredBlock;
  /** The next records in input order. */
  ready: LiveRecord[];
  /** Records that have been read, but that some record of an unread block, or one from `bound` on, may have to precede. */
  early: LiveRecord[];
  /** The first index of the next block, or infinity. */
  next: number;
}

/** Merges the held blocks of the task's step or lane, whose ranges can overlap. No record from `bound` on becomes ready. */
export async function* mergeHeld(
  db: Connection,
  work: Work,
  home: RecordHome,
  bound = Number.POSITIVE_INFINITY,
): AsyncGenerator<Merged> {
  let early: LiveRecord[] = [];
  for await (const { block, next } of heldBlocks(db, work)) {
    const ready = early.concat(recordsOf(block, home)).sort(byIndex);
    const below = Math.min(bound, next);
    early = ready.splice(ready.findLastIndex(({ index }) => index < below) + 1);
    yield { block, ready, early, next };
  }
}

async function* heldBlocks(db: Connection, { run, task }: Work): AsyncGenerator<Pick<Merged, 'block' | 'next'>> {
  let last: BlockHead | undefined;
  for (let limit = PAGE.first; ; limit = Math.min(PAGE.most, limit * 2)) {
    const page = await selectHeldBlocks(db, run.id, task, last?.firstIndex ?? 0, limit);
    for (const head of page) {
      if (last) yield { block: await withBody(db, last), next: head.firstIndex };
      last = head;
    }
    if (page.length < limit) break;
  }
  if (last) yield { block: await withBody(db, last), next: Number.POSITIVE_INFINITY };
}
