import { atStep, Interrupted, openStepHost, type Work } from '@rowmill/engine';
import {
  type Batch,
  type Block,
  COMMIT_INTERVAL,
  ENCODING,
  extentOf,
  type Interruption,
  type LiveRecord,
  type Outcome,
  onwardBlocks,
  type Part,
  putBack,
  type Rest,
  type Routed,
  routeInto,
  type StepHost,
  type StepResult,
  type Travelling,
} from '@rowmill/steps';

/** What follows from a block stays in memory until the commit, so with this much a block commits before its next part. */
const MAX_UNCOMMITTED = { failures: 1000, bytes: 8 * 1024 * 1024 };

/** What a worker has of a block, from claiming it to letting it go. */
export interface Claim {
  block: Block;
  /** The block's records, where an earlier round has left them decoded. */
  records?: LiveRecord[] | undefined;
  /** When the worker began, moved on by the time that it has waited for other blocks. */
  since: number;
  /** The later steps that records may enter without being stored first. */
  openSteps: readonly number[];
  /** Set when the block is one record that must fail with this error without running again. */
  condemned?: unknown;
}

/** What a round has to commit so far, and whether it may do more first. */
export class Progress {
  readonly work: Work;
  readonly claim: Claim;
  readonly routed: Routed[] = [];
  /** Trouble that ended the round, and in which step. */
  interruption: (Interruption & { step: number }) | undefined;
  /** What the worker goes on with after the commit. */
  next: Claim | undefined;
  mayGoOn = true;
  readonly #hosts: Promise<StepHost>[] = [];

  constructor(work: Work, claim: Claim) {
    this.work = work;
    this.claim = claim;
  }

  hostFor(step: number): Promise<StepHost> {
    this.#hosts[step] ??= openStepHost(atStep(this.work, step));
    return this.#hosts[step];
  }

  /** The blocks that the commit will store. */
  get blocks(): Block[] {
    return this.routed.flatMap(({ staying, onward }) => [...staying, ...onward]);
  }

  /** Whether another part may start. */
  hasRoom(): boolean {
    const failures = this.routed.flatMap(({ failures }) => failures);
    let bytes = 0;
    for (const block of this.blocks) bytes += extentOf(block).bytes;
    for (const { record } of failures) bytes += record?.length ?? 0;
    const fits = failures.length < MAX_UNCOMMITTED.failures && bytes < MAX_UNCOMMITTED.bytes;
    return fits && this.mayGoOn && !this.work.transaction.full;
  }

  addBatch(batch: Batch, { outcome }: StepResult, host: StepHost, travelling: Travelling): void {
    const { interruption } = outcome;
    if (interruption && this.routed.length === 0 && !gotSomewhere(batch, outcome)) throw new Interrupted(interruption);
    this.#note(batch.step, outcome, host);
    const tail = this.mayGoOn && host.full && takeTail(this.claim.block, batch, outcome);
    if (tail) this.next = { ...this.claim, ...tail };
    this.mayGoOn &&= !host.full && !outcome.staying.some(isCutShort);
    this.routed.push(routeInto(travelling, this.work.steps, batch.step, outcome));
  }

  /** For records that go no further in this round. */
  addOutcome(step: number, outcome: Outcome, host: StepHost): void {
    const travelling: Travelling = new Map();
    this.#note(step, outcome, host);
    this.routed.push(routeInto(travelling, this.work.steps, step, outcome));
    this.sendOn(travelling);
  }

  sendOn(travelling: Travelling): void {
    (this.routed.at(-1) as Routed).onward.push(...onwardBlocks(travelling));
  }

  /** Each part that has not been started becomes a block of its own, so that other workers can share them. */
  putBack(parts: readonly Part[]): void {
    const { block } = this.claim;
    const blocks = parts.map((part) => ({ ...block, parts: [part] }));
    this.routed.push(putBack(blocks, block.step, this.work.task.attempt));
  }

  #note(step: number, { interruption, newlyFailed }: Outcome, host: StepHost): void {
    this.work.run.newlyFailed += newlyFailed;
    if (interruption) this.interruption ??= { ...interruption, step };
    const inTime = host.clock.now() - this.claim.since < COMMIT_INTERVAL;
    this.mayGoOn &&= inTime && !interruption && !host.stopping && host.failuresLeft >= 0;
  }
}

function isCutShort({ records, stage, delay }: Rest): boolean {
  return records.length > 0 && stage !== 'held' && delay === undefined;
}

function gotSomewhere({ stage, attempt }: Batch, { accepted, leaving, failures, staying }: Outcome): boolean {
  const moved = staying.some(
    (rest) => rest.records.length > 0 && (rest.stage !== stage || (rest.attempt ?? 0) > attempt),
  );
  return moved || accepted > 0 || leaving.length > 0 || failures.length > 0;
}

/**
 * A transaction with enough savepoints must commit, which can be after a few milliseconds. If the records that have not
 * started are the block's last, and would soon be done, they leave the outcome and stay in the block.
 */
function takeTail(block: Block, batch: Batch, { staying }: Outcome): Pick<Claim, 'block' | 'records'> | undefined {
  const [part, ...others] = block.parts as [Part, ...Part[]];
  if (batch.step !== block.step || others.length > 0 || part.encoding === ENCODING.slice) return undefined;
  const at = staying.findIndex(
    ({ records, stage, verb = 0, size = 0 }) =>
      stage === batch.stage &&
      verb === batch.verb &&
      records.length > 0 &&
      records.length <= 2 * size &&
      records[0] === batch.records.at(-records.length),
  );
  if (at < 0) return undefined;
  const [{ records }] = staying.splice(at, 1) as [Rest];
  const tail = { ...part, firstIndex: (records[0] as LiveRecord).index, count: records.length };
  return { block: { ...block, parts: [tail] }, records };
}
