import { setImmediate } from 'node:timers/promises';
import type { GroupAggregator, Step } from '@rowmill/core';
import { awaitEarlierRecords } from '@rowmill/engine';
import { emptyOutcome, flushGroups, type LiveRecord } from '@rowmill/steps';
import type { Progress } from './progress.ts';

/** Records of one part that have passed a step's verbs. */
export interface ReadyRecords {
  step: number;
  records: LiveRecord[];
}

/**
 * Writes a block's records to ordered sinks, part by part, or holds them for the aggregator service. The database writes
 * one part while the next goes through the verbs.
 */
export class OrderedWrites {
  readonly #progress: Progress;
  /** The steps that every earlier record has left. */
  readonly #clear = new Set<number>();
  #writing: Promise<void> | undefined;

  constructor(progress: Progress) {
    this.#progress = progress;
  }

  /** Resolves once the records are on their way, or held. */
  async start({ step: position, records }: ReadyRecords): Promise<void> {
    const progress = this.#progress;
    const { steps, transaction } = progress.work;
    const step = steps[position] as Step;
    const host = await progress.hostFor(position);
    const outcome = emptyOutcome();
    const encoded = await (step.aggregator as GroupAggregator).sink?.encode?.(
      records,
      transaction.encodeContext(position),
    );

    await this.#writing;
    const flush = async () => {
      transaction.checkDeferred();
      const grouping = { size: records.length, final: true, encoded };
      return (await flushGroups({ step, host, outcome, attempt: 0 }, records, grouping)).records;
    };
    const unwritten = (await this.#isNext(position)) ? flush() : Promise.resolve(records);
    this.#writing = unwritten.then((rest) => {
      outcome.staying.push({ records: rest, stage: 'held' });
      progress.addOutcome(position, outcome, host);
    });
    this.#writing.catch(() => {});
    // The statement leaves before the next part's verbs take the event loop.
    await setImmediate();
  }

  async finish(): Promise<void> {
    await this.#writing;
  }

  async #isNext(step: number): Promise<boolean> {
    const { work, claim, blocks, interruption } = this.#progress;
    const overLimit = (await this.#progress.hostFor(step)).failuresLeft < 0;
    if (interruption || overLimit || blocks.some((block) => block.step <= step)) return false;
    // A transaction that has begun must not wait, since it may hold locks that the earlier records need.
    if (this.#clear.has(step) || work.transaction.begun) return this.#clear.has(step);
    const started = performance.now();
    if (await awaitEarlierRecords(work, claim.block, step)) this.#clear.add(step);
    claim.since += performance.now() - started;
    return this.#clear.has(step);
  }
}
