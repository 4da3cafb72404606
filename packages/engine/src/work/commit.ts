import { type ErrorCount, type StepCounts, stackOf } from '@rowmill/core';
import type { Change, Connection, Counts, Release, Remainder } from '@rowmill/ledger';
import {
  type Interruption,
  joinBlocks,
  type NextBlock,
  type Outcome,
  type PackedFailure,
  type Routed,
  route,
} from '@rowmill/steps';
import { joinStaged } from '../atomic/staged.ts';
import { workersWriteInOrder } from '../ordering.ts';
import { react } from './trouble.ts';
import { atStep, type Work } from './work.ts';

/** The counts that a transaction has gathered, with the first failure of each kind for the log. */
export interface Tally extends Omit<Counts, 'errors' | 'writes'> {
  totals: NonNullable<Counts['totals']>;
  errors: Map<string, { count: ErrorCount; index: number; position: number; thrown: unknown }>;
}

export function emptyTally({ steps }: Work): Tally {
  return {
    successful: 0,
    failed: 0,
    carriedFailed: 0,
    steps: steps.map(() => ({ accepted: 0, skipped: 0, failed: 0 })),
    errors: new Map(),
    totals: [],
  };
}

/** Stores the blocks and failures that follow from an outcome, and adds it to the tally. */
export function storeOutcome(tx: Connection, work: Work, outcome: Outcome, tally: Tally): Promise<void> {
  return storeRouted(tx, work, [route(work.steps, work.task.step, outcome)], tally);
}

/** As `storeOutcome`, for each part of a block. The blocks that follow from a `suspect` are suspects too. */
export async function storeRouted(
  tx: Connection,
  work: Work,
  parts: Routed[],
  tally: Tally,
  suspect = false,
): Promise<void> {
  const { task, transaction } = work;
  const staying = parts.flatMap((part) => part.staying);
  const isJoinable = ({ lane }: NextBlock): boolean => lane !== undefined && task.kind === 'block';
  const joinable = staying.filter(isJoinable).concat(parts.flatMap(({ onward }) => onward));
  const blocks = [...staying.filter((block) => !isJoinable(block)), ...joinBlocks(joinable)];
  const blockers = parts.flatMap((part) => part.blockers);
  const failures = parts.flatMap((part) => part.failures);
  await Promise.all([
    blocks.length > 0 &&
      transaction.record(tx, {
        kind: 'blocks',
        blocks,
        inheritance: suspect ? { suspect, expiries: task.expiries } : undefined,
      }),
    failures.length > 0 && transaction.record(tx, { kind: 'failures', rows: tallyFailures(failures, tally) }),
    blockers.length > 0 && transaction.record(tx, { kind: 'blockers', blockers }),
  ]);

  for (const { step, accepted, skipped, passedOver, successful, totals = [] } of parts) {
    tally.totals.push(...totals);
    const own = tally.steps[step] as StepCounts;
    own.accepted += accepted;
    own.skipped += skipped;
    for (const [position, counts] of tally.steps.entries()) counts.skipped += passedOver[position] ?? 0;
    tally.successful += successful;
  }
  for (const { delay } of blocks) work.delays.add(delay);
}

/** Adds failures to the tally, and gives their rows. */
export function tallyFailures(failures: PackedFailure[], tally: Tally): (Change & { kind: 'failures' })['rows'] {
  return failures.map(({ index, position, line, key, record, error, thrown, carried, inAggregator }) => {
    const { step, type, message } = error;
    const name = `${position} ${type}`;
    const kind = tally.errors.get(name) ?? { count: { ...error, count: 0 }, index, position, thrown };
    tally.errors.set(name, kind);
    kind.count.count++;
    if (record) tally.failed++;
    if (record && carried) tally.carriedFailed++;
    if (position >= 0) (tally.steps[position] as StepCounts).failed++;
    return { index, position, step, type, message, line, key, record, inAggregator };
  });
}

export function countsOf({ transaction }: Work, tally: Tally): Counts {
  return { ...tally, errors: Array.from(tally.errors.values(), ({ count }) => count), writes: transaction.writes };
}

/** After the commit: logs the first failure of each type that the run had not seen. */
export function logNewErrors(work: Work, tally: Tally, unseen: Pick<ErrorCount, 'step' | 'type'>[]): void {
  const keys = new Set(unseen.map(({ step, type }) => JSON.stringify([step, type])));
  for (const { count, index, position, thrown } of tally.errors.values()) {
    const { step, type, message } = count;
    if (!keys.has(JSON.stringify([step, type]))) continue;
    // Only the stack: an error's other fields may hold the payload.
    const stack = stackOf(thrown);
    (position < 0 ? work : atStep(work, position)).log.warn(
      { error: { step, type, message, stack }, record: index },
      'a record failed; more of this type are only counted',
    );
  }
}

export interface BlockCommit {
  /** Stores what follows from the task's blocks. */
  store(tx: Connection, tally: Tally): Promise<unknown>;
  /** Gives the task back for more work. Without this or `remainder` it is deleted, with its block. */
  release?: Release;
  /** Keeps the task and its lease, with this much of its block. */
  remainder?: Remainder | undefined;
  interruption?: Interruption | undefined;
}

/**
 * The block transaction. It already holds the handlers' writes. Here it removes the task under its lease, stores what
 * follows and updates the counts, so either all of that happens once or none of it does.
 */
export async function commitBlocks(
  work: Work,
  { store, release, remainder, interruption }: BlockCommit,
): Promise<void> {
  const { task, transaction } = work;
  const tx = await transaction.ledger();
  const tally = emptyTally(work);
  if (release?.delay) work.delays.add(release.delay);
  const announce = work.steps.slice(task.step).some(workersWriteInOrder);
  const items = joinStaged(transaction.staged);
  await Promise.all([
    transaction.record(tx, { kind: 'task', release, remainder, announce }),
    store(tx, tally),
    items.length > 0 && transaction.record(tx, { kind: 'staged', items }),
  ]);

  const counted = transaction.record(tx, { kind: 'counts', counts: countsOf(work, tally) });
  if (transaction.other) await counted;
  // The work got somewhere, so an outage starts from nothing. Contention needs no reaction: the rest is requeued.
  if (interruption && interruption.trouble !== 'contention') {
    await counted;
    await react(tx, { ...work, task: { ...task, outageAge: 0 } }, interruption);
  }
  // The commit goes out with the counts. Every block needs the run's row, whose lock must not wait for this event loop.
  const committed = transaction.commit();
  // If the counts fail, so does the commit, and only their error says why.
  await Promise.allSettled([counted, committed]);
  await counted;
  await committed;
  logNewErrors(work, tally, transaction.newErrors.splice(0));
}
