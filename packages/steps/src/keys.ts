// A keyed step's records are split into lanes by the first bits of their key's hash. A lane's number is those bits with
// a 1 before them, so the lanes that one is split into are its own number with more bits.
import { isPromiseLike, JobError, jsonText, type Keying, RecordError, SOURCE_STEP, type Step } from '@rowmill/core';
import type { LiveRecord } from './live-record.ts';

export const HASH_BITS = 48;
/** A step has at most this many bits of lanes at first, and a lane is split by at most as many more at a time. */
export const MAX_FAN_OUT = 6;
const RECORDS_PER_LANE = 8;
/** Stands for the key of a record that has failed before its key could be told. */
export const ANY_KEY = -1;

export function keyingOf({ aggregator }: Step): Keying | undefined {
  return aggregator?.kind === 'aggregate' ? aggregator.keying : undefined;
}

/** The record's key as text, so that 7 and '7' are one key. */
export function keyOf({ by, handler }: Keying, record: LiveRecord): string {
  const key = handler(record.view);
  if (isPromiseLike(key)) throw new JobError(`${by} must return the key, and not a promise. Look it up in a verb.`);
  if (key === undefined || key === null) throw new RecordError('MISSING_KEY', `${by} gave ${key} for this record.`);
  if (!Array.isArray(key)) return textOfPart(key);
  if (key.includes(undefined))
    throw new RecordError('MISSING_KEY', `${by} gave a list with undefined for this record.`);
  return JSON.stringify(key.map((part) => (part === null ? null : textOfPart(part))));
}

function textOfPart(part: unknown): string {
  return typeof part === 'object' ? jsonText(part) : String(part);
}

/** 64 bits in two words. Part of the stored format. `node:crypto` would take a second for a million keys. */
export function hashWords(key: string): [high: number, low: number] {
  let high = 0x6a09e667;
  let low = 0x510e527f;
  for (let place = 0; place < key.length; place++) {
    const code = key.charCodeAt(place);
    high = Math.imul(high ^ code, 0x9e3779b1);
    low = Math.imul(low ^ code, 0x85ebca77) + high;
    high ^= (high >>> 15) + (low << 7);
    low ^= low >>> 13;
  }
  return [high, low];
}

/** A whole number of `HASH_BITS` bits. Part of the stored format. */
export function hashOf(key: string): number {
  const [high, low] = hashWords(key);
  return (Math.imul(high, 0x2c1b3c6d) >>> 0) * 2 ** 16 + (low >>> 16);
}

export function laneOf(hash: number, bits: number): number {
  return 2 ** bits + Math.floor(hash / 2 ** (HASH_BITS - bits));
}

export function bitsOf(lane: number): number {
  return lane.toString(2).length - 1;
}

/** How many bits the first lanes have in a run of `total` records. Part of the stored format. */
export function firstBits(total: number): number {
  let bits = 0;
  while (bits < MAX_FAN_OUT && RECORDS_PER_LANE * 2 ** bits < total) bits++;
  return bits;
}

/** A failed record, which the later records of its key may not pass at a step with `orderBy`. Part of the stored format. */
export interface Blocker {
  step: number;
  /** Its hash, or `ANY_KEY`. */
  key: number;
  index: number;
}

export const BLOCKED = 'BLOCKED';

/** For failed records that leave the step at `position`, or pass it by. */
export function blockersOf(steps: readonly Step[], position: number, records: readonly LiveRecord[]): Blocker[] {
  const step = steps[position] as Step;
  const keying = keyingOf(step);
  if (keying?.by !== 'orderBy') return [];
  return records.flatMap((record) => {
    const here = record.errors.find((error) => error.step === step.name);
    if (here ? here.type === BLOCKED || here.type === 'MISSING_KEY' : step.acceptPolicy !== 'NO_FAILURES') return [];
    const key = keyOfFailed(keying, record, steps.slice(0, position + 1));
    return key === undefined ? [] : { step: position, key, index: record.index };
  });
}

/** A key that is not there may be one that a verb would have made, had the record got that far. */
function keyOfFailed(keying: Keying, record: LiveRecord, steps: readonly Step[]): number | undefined {
  try {
    return keying.handler(record.view) === null ? undefined : hashOf(keyOf(keying, record));
  } catch {
    const failedIn = record.errors[0]?.step;
    const ahead = steps.slice(steps.findIndex(({ name }) => name === failedIn));
    const mayHaveMade = ahead.some(({ verbs }) => verbs.some(({ kind }) => kind !== 'tap' && kind !== 'total'));
    return failedIn === SOURCE_STEP || mayHaveMade ? ANY_KEY : undefined;
  }
}
