import { setImmediate } from 'node:timers/promises';
import { condensingSink, flushesInTurn, type Step } from '@rowmill/core';
import { atStep, Interrupted, openStepHost, recordHome, type Work } from '@rowmill/engine';
import {
  type Block,
  type BlockWork,
  type Condensed,
  decodeBlock,
  emptyOutcome,
  holdsRecords,
  type Interruption,
  LiveRecord,
  type Outcome,
  onwardBlocks,
  putBack,
  type Rest,
  type Routed,
  route,
  routeInto,
  runStep,
  type Stage,
  type StepHost,
  TIME_SLICE,
  type Travelling,
  unbundle,
} from '@rowmill/steps';
import { awaitTurn } from './turn.ts';

/** What follows from a block stays in memory until the commit, so with this much a block commits before its next part. */
const MAX_IN_HAND = { failures: 1000, bytes: 8 * 1024 * 1024 };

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
export function runRound(work: Work, inHand: InHand): Promise<Round> {
  return new RoundInProgress(work, inHand).run();
}

class RoundInProgress {
  readonly #work: Work;
  readonly #inHand: InHand;
  readonly #round: Round = { routed: [] };
  readonly #hosts: StepHost[] = [];
  /** Records of ordered steps that wait for their turn, by step and part. */
  readonly #deferred = new Map<number, LiveRecord[][]>();
  #failuresLeft: number | undefined;
  #mayGoOn = true;

  constructor(work: Work, inHand: InHand) {
    this.#work = work;
    this.#inHand = inHand;
    this.#failuresLeft = inHand.failuresLeft;
  }

  async run(): Promise<Round> {
    const { block } = this.#inHand;
    const { routed } = this.#round;
    const waiting = unbundle(block);
    while (waiting.length > 0 && this.#mayGoOn && this.#hasRoom()) {
      await this.#runPart(waiting.shift() as Block);
      // Another block's turn may have come, and everyone behind it is waiting.
      if (this.#work.steps.some(flushesInTurn)) await setImmediate();
    }
    routed.push(putBack(waiting, block.step, this.#work.task.attempt));
    for (const [step, parts] of [...this.#deferred].sort(([a], [b]) => a - b)) await this.#flushOrHold(step, parts);
    return this.#round;
  }

  #hasRoom(): boolean {
    const condensed = [...this.#deferred.values()]
      .flat()
      .map(([first]) => ((first as LiveRecord).payload as Condensed).form.bytes);
    const bodies = this.#blocksToStore().map(({ body }) => body);
    let bytes = [...condensed, ...bodies].reduce((sum, { length }) => sum + length, 0);
    let count = 0;
    for (const { failures } of this.#round.routed) {
      count += failures.length;
      for (const { record } of failures) bytes += record?.length ?? 0;
    }
    return count < MAX_IN_HAND.failures && bytes < MAX_IN_HAND.bytes;
  }

  #blocksToStore(): Block[] {
    return this.#round.routed.flatMap(({ staying, onward }) => [...staying, ...onward]);
  }

  /** A method of its own, so that the part's records are garbage before the next part's are made. */
  async #runPart(part: Block): Promise<void> {
    const { records, openSteps, condemned } = this.#inHand;
    const { step, stage, verb } = part;
    const { attempt } = this.#work.task;
    const decoded = records ? { records, unreadable: [] } : decodeBlock(part, recordHome(this.#work));
    const travelling: Travelling = new Map();
    await this.#runStep({ ...decoded, step, stage, verb, attempt, condemned }, travelling);
    for (const later of openSteps) {
      const arrivals = travelling.get(later);
      if (!arrivals || !this.#mayGoOn) continue;
      // A row that was refused only at the commit would make the earlier steps' handlers run again.
      if (this.#work.steps[later]?.aggregator) this.#work.session.checkDeferred();
      travelling.delete(later);
      const copies = arrivals.splice(0).map((record) => record.handOver());
      await this.#runStep(atStage(copies, later, 'enter'), travelling);
    }
    this.#sendOn(travelling);
  }

  async #runStep(part: BlockWork, travelling: Travelling): Promise<void> {
    const { steps } = this.#work;
    const { block, since } = this.#inHand;
    const round = this.#round;
    const { step } = part;
    this.#hosts[step] ??= await openStepHost(atStep(this.#work, step), (records) => this.#defer(step, records));
    const host = this.#hosts[step];
    host.failuresLeft = this.#failuresLeft ?? host.failuresLeft;
    const outcome = await runStep(steps, part, host);
    const failuresLeft = host.failuresLeft - outcome.newlyFailed;
    this.#failuresLeft = failuresLeft;
    const { interruption } = outcome;
    if (interruption && round.routed.length === 0 && !gotSomewhere(part, outcome)) throw new Interrupted(interruption);
    if (interruption) round.interruption = { ...interruption, step };

    const free = !interruption && !host.stopping && failuresLeft >= 0 && performance.now() - since < TIME_SLICE;
    const tail = free && host.crowded && step === block.step && takeTail(block, part, outcome);
    if (tail) round.next = { ...this.#inHand, ...tail, failuresLeft };
    this.#mayGoOn = free && !host.crowded && !outcome.staying.some(isCutShort);
    round.routed.push(routeInto(travelling, steps, step, outcome));
  }

  /** Condenses records that are about to wait for their sink. Those of an ordered step wait for the round's end too. */
  async #defer(position: number, records: LiveRecord[]): Promise<boolean> {
    const { steps, run, session } = this.#work;
    const step = steps[position] as Step;
    const inTurn = flushesInTurn(step);
    // Records that go on would need their payloads again.
    if (!inTurn && steps.slice(position + 1).some(({ acceptPolicy }) => acceptPolicy !== 'ONLY_FAILURES')) return false;
    const condensed = await condensingSink(step)?.condense?.(records, { run, position, connection: session.glance });
    if (!condensed || !inTurn) return false;
    if (position > this.#inHand.block.step) LiveRecord.packEntries(records);
    this.#deferred.set(position, [...(this.#deferred.get(position) ?? []), records]);
    return true;
  }

  async #flushOrHold(step: number, parts: LiveRecord[][]): Promise<void> {
    if (await this.#getsTurn(step)) {
      this.#work.session.checkDeferred();
      const travelling: Travelling = new Map();
      await this.#runStep(atStage(([] as LiveRecord[]).concat(...parts), step, 'held'), travelling);
      this.#sendOn(travelling);
    } else {
      const staying = parts.map((records): Rest => ({ records, stage: 'held' }));
      this.#round.routed.push(route(this.#work.steps, step, { ...emptyOutcome(), staying }));
    }
  }

  /** None of the block's own records may be left behind, and a transaction that has begun must not wait with its locks. */
  async #getsTurn(step: number): Promise<boolean> {
    const leftBehind = this.#blocksToStore().some((block) => block.step <= step);
    if (!this.#mayGoOn || this.#work.session.begun || leftBehind) return false;
    return awaitTurn(this.#work, this.#inHand.block, step);
  }

  #sendOn(travelling: Travelling): void {
    (this.#round.routed.at(-1) as Routed).onward = onwardBlocks(travelling);
  }
}

function atStage(records: LiveRecord[], step: number, stage: Stage): BlockWork {
  return { records, unreadable: [], step, stage, verb: 0, attempt: 0 };
}

function isCutShort({ records, stage, delay }: Rest): boolean {
  return records.length > 0 && stage !== 'held' && delay === undefined;
}

/**
 * A transaction with enough savepoints must commit, which can be after a few milliseconds. If the records that have not
 * started are the block's last, and would soon be done, they leave the outcome and stay in the block.
 */
function takeTail(block: Block, part: BlockWork, { staying }: Outcome): Pick<InHand, 'block' | 'records'> | undefined {
  if (!holdsRecords(block)) return undefined;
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

function gotSomewhere({ stage, attempt }: BlockWork, { accepted, leaving, failures, staying }: Outcome): boolean {
  const moved = staying.some(
    (rest) => rest.records.length > 0 && (rest.stage !== stage || (rest.attempt ?? 0) > attempt),
  );
  return moved || accepted > 0 || leaving.length > 0 || failures.length > 0;
}
