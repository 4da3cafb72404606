import {
  type Block,
  type BlockWork,
  decodeBlock,
  ENCODING,
  type Interruption,
  type LiveRecord,
  type Outcome,
  onwardBlocks,
  putBack,
  type Rest,
  type Routed,
  routeInto,
  runStep,
  type StepHost,
  TIME_SLICE,
  type Travelling,
  unbundle,
} from '@rowmill/core';
import { atStep, Interrupted, openStepHost, recordHome, type Work } from '@rowmill/engine';

/** Failed records stay in memory until the commit, so a block with this many commits before its next part. */
const MAX_FAILURES_IN_HAND = 1000;

/** What a worker has of a block, from claiming it to letting it go. */
export interface InHand {
  block: Block;
  /** The block's records, where an earlier round has left them decoded. */
  records?: LiveRecord[] | undefined;
  /** When the worker began. */
  since: number;
  /** How many more records may fail before the run is over its limit. */
  failuresLeft?: number | undefined;
  /** The later steps that records may enter without being stored first. */
  openSteps: readonly number[];
  /** Set when the block is one record that must fail with this error without running again. */
  condemned?: unknown;
}

/** One transaction's worth of work on a block. */
export interface Round {
  routed: Routed[];
  /** Trouble that ended it, and in which step. */
  interruption?: Interruption & { step: number };
  /** What the worker goes on with after the commit. */
  next?: InHand;
}

/** Runs the block's parts one by one, for as long as each ends without cause to commit. The others go back. */
export async function runRound(work: Work, inHand: InHand): Promise<Round> {
  const { steps, task } = work;
  const { block, since, openSteps, condemned } = inHand;
  const home = recordHome(work);
  const round: Round = { routed: [] };
  const hosts: StepHost[] = [];
  const hasTime = (): boolean => performance.now() - since < TIME_SLICE;
  let { failuresLeft } = inHand;
  let mayGoOn = true;

  /** Gives whether the step has only computed. */
  async function run(part: BlockWork, travelling: Travelling): Promise<boolean> {
    const { step } = part;
    hosts[step] ??= await openStepHost(atStep(work, step));
    const host = hosts[step];
    host.failuresLeft = failuresLeft ?? host.failuresLeft;
    const outcome = await runStep(steps, part, host);
    failuresLeft = host.failuresLeft - outcome.newlyFailed;
    const { interruption } = outcome;
    if (interruption && round.routed.length === 0 && !gotSomewhere(part, outcome)) throw new Interrupted(interruption);
    if (interruption) round.interruption = { ...interruption, step };

    const free = !interruption && !host.stopping && failuresLeft >= 0 && hasTime();
    const tail = free && host.crowded && step === block.step && takeTail(block, part, outcome);
    if (tail) round.next = { ...inHand, ...tail, failuresLeft };
    round.routed.push(routeInto(travelling, steps, step, outcome));
    mayGoOn = free && !host.crowded && !outcome.staying.some(isCutShort);
    return outcome.onlyComputed;
  }

  /** A function of its own, so that the part's records are garbage before the next part's are made. */
  async function runPart(part: Block): Promise<void> {
    const { step, stage, verb } = part;
    const decoded = inHand.records ? { records: inHand.records, unreadable: [] } : decodeBlock(part, home);
    const travelling: Travelling = new Map();
    let onlyComputed = await run({ ...decoded, step, stage, verb, attempt: task.attempt, condemned }, travelling);
    for (const later of openSteps) {
      const arrivals = travelling.get(later);
      if (!arrivals || !onlyComputed || !mayGoOn) continue;
      travelling.delete(later);
      const records = arrivals.splice(0).map((record) => record.handOver());
      onlyComputed = await run(
        { records, unreadable: [], step: later, stage: 'enter', verb: 0, attempt: 0 },
        travelling,
      );
    }
    (round.routed.at(-1) as Routed).onward = onwardBlocks(travelling);
  }

  const waiting = unbundle(block);
  const failuresInHand = (): number => round.routed.reduce((sum, { failures }) => sum + failures.length, 0);
  while (waiting.length > 0 && mayGoOn && failuresInHand() < MAX_FAILURES_IN_HAND) {
    await runPart(waiting.shift() as Block);
  }
  round.routed.push(putBack(waiting, block.step, task.attempt));
  return round;
}

function isCutShort({ records, stage, delay }: Rest): boolean {
  return records.length > 0 && stage !== 'held' && delay === undefined;
}

/**
 * A transaction with enough savepoints must commit, which can be after a few milliseconds. If the records that have not
 * started are the block's last, and would soon be done, they leave the outcome and stay in the block.
 */
function takeTail(block: Block, part: BlockWork, { staying }: Outcome): Pick<InHand, 'block' | 'records'> | undefined {
  if (block.encoding !== ENCODING.records) return undefined;
  const at = staying.findIndex(
    ({ records, stage, verb = 0, size = 0 }) =>
      stage === part.stage &&
      verb === part.verb &&
      records.length > 0 &&
      records.length <= 2 * size &&
      records[0] === part.records.at(-records.length),
  );
  if (at < 0) return undefined;
  const [{ records }] = staying.splice(at, 1) as [Rest];
  return { block: { ...block, firstIndex: (records[0] as LiveRecord).index, count: records.length }, records };
}

function gotSomewhere({ stage, attempt }: BlockWork, { leaving, failures, staying }: Outcome): boolean {
  const moved = staying.some(
    (rest) => rest.records.length > 0 && (rest.stage !== stage || (rest.attempt ?? 0) > attempt),
  );
  return moved || leaving.length > 0 || failures.length > 0;
}
