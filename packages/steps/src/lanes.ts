import { type Keying, RecordError, type Step } from '@rowmill/core';
import { ANY_KEY, BLOCKED, hashOf, keyOf, laneOf } from './keys.ts';
import type { LiveRecord } from './live-record.ts';
import { failInAggregator, judge, type Outcome, type Rest } from './outcome.ts';

/** Records by their key, each list in the order given. A record that has no key fails. */
export function byKey(
  step: Step,
  keying: Keying,
  records: readonly LiveRecord[],
  outcome: Outcome,
): Map<string, LiveRecord[]> {
  const lists = new Map<string, LiveRecord[]>();
  for (const record of records) {
    try {
      const key = keyOf(keying, record);
      if (!lists.get(key)?.push(record)) lists.set(key, [record]);
    } catch (error) {
      if (judge(outcome, step, error, Number.POSITIVE_INFINITY) === 'wait') throw error;
      failInAggregator(outcome, step, record, error);
    }
  }
  return lists;
}

/** Holds each key's records in its lane of `bits` bits. */
export function intoLanes(lists: Iterable<[string, LiveRecord[]]>, bits: number): (Rest & { lane: number })[] {
  const lanes = new Map<number, Rest & { lane: number }>();
  for (const [key, records] of lists) {
    const lane = laneOf(hashOf(key), bits);
    const rest = lanes.get(lane) ?? { stage: 'held', lane, records: [] };
    lanes.set(lane, rest);
    for (const record of records) rest.records.push(record);
  }
  return [...lanes.values()];
}

/**
 * The groups of a step with `orderBy`. None has two records of one key, so that a failure can still hold back the next:
 * first come the first records of all keys, then the second ones.
 */
export class KeyOrder {
  readonly groups: LiveRecord[][] = [];
  readonly #hashes = new Map<LiveRecord, number>();
  readonly #step: Step;
  readonly #outcome: Outcome;
  #failuresSeen: number;

  constructor(step: Step, keying: Keying, records: readonly LiveRecord[], size: number, outcome: Outcome) {
    const rounds: LiveRecord[][] = [];
    for (const [key, list] of byKey(step, keying, records, outcome)) {
      const hash = hashOf(key);
      for (const [at, record] of list.entries()) {
        this.#hashes.set(record, hash);
        if (!rounds[at]?.push(record)) rounds[at] = [record];
      }
    }
    for (const round of rounds)
      for (let at = 0; at < round.length; at += size) this.groups.push(round.slice(at, at + size));
    this.#step = step;
    this.#outcome = outcome;
    this.#failuresSeen = outcome.failures.length;
  }

  /** The keys whose blockers matter. */
  get keys(): number[] {
    return [ANY_KEY, ...new Set(this.#hashes.values())];
  }

  /** Fails the records that are behind a failed one, and gives the others. `blockers` gains the failures since the last call. */
  admit(group: LiveRecord[], blockers: Map<number, number>): LiveRecord[] {
    const { failures } = this.#outcome;
    for (const { record, error } of failures.slice(this.#failuresSeen)) {
      if (error.type !== BLOCKED) blockers.set(this.#hashes.get(record) as number, record.index);
    }
    this.#failuresSeen = failures.length;
    return group.filter((record) => {
      const [own = record.index, any = record.index] = [
        blockers.get(this.#hashes.get(record) as number),
        blockers.get(ANY_KEY),
      ];
      if (Math.min(own, any) >= record.index) return true;
      const message =
        own < record.index
          ? `Record ${own} has the same key, and has failed.`
          : `Record ${any} failed before its key was known, so it may have the same one. Take the key from record.input.`;
      failInAggregator(this.#outcome, this.#step, record, new RecordError(BLOCKED, message));
      return false;
    });
  }
}
