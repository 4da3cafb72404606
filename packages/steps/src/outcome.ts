import type { StepError } from '@rowmill/core';
import {
  classify,
  type ErrorSummary,
  pack,
  RecordError,
  SOURCE_STEP,
  type Step,
  summarize,
  type Trouble,
} from '@rowmill/core';
import type { Stage } from './block.ts';
import type { LiveRecord, RecordState } from './live-record.ts';

/**
 * What the ledger keeps of a failed record. Part of the stored format. Without `entry`, `raw` is read again.
 * `afterVerbs` is kept for a record that failed in an aggregator, after verbs whose writes a retry must not repeat.
 * `input` is kept if only a process with the job's code could read it from `raw`.
 */
export type KeptRecord = [
  raw: unknown,
  entry?: RecordState | undefined,
  afterVerbs?: RecordState | undefined,
  input?: unknown,
];

export interface Failure {
  record: LiveRecord;
  error: StepError;
  thrown: unknown;
  /** The record had not failed before. */
  first: boolean;
  inAggregator?: boolean;
  /** The record as it reached the aggregator, if the step's verbs may have had effects. */
  afterVerbs?: RecordState | undefined;
}

/** A failure that no longer holds on to its record, nor through that to the record's whole block. */
export interface PackedFailure extends Pick<Failure, 'error' | 'thrown'> {
  index: number;
  carried: boolean;
  /** Null unless the record has a key of its own. */
  key: string | null;
  line: number | null;
  /** The step's position; -1 for `source`. */
  position: number;
  /** A `KeptRecord`, on the record's first failure only. */
  record: Uint8Array | null;
  /** This is the record's first failure, and it came after the step's verbs had passed. */
  inAggregator: boolean;
}

export function packFailures(failures: readonly Failure[], step: number): PackedFailure[] {
  return failures.map(({ record, error, thrown, first, inAggregator = false, afterVerbs }) => {
    const position = error.step === SOURCE_STEP ? -1 : step;
    return {
      index: record.index,
      carried: record.carried,
      key: record.ownKey ?? null,
      line: record.line ?? null,
      position,
      error,
      thrown,
      record: first ? pack(keep(record, position, afterVerbs)) : null,
      inAggregator: first && inAggregator,
    };
  });
}

function keep(record: LiveRecord, position: number, afterVerbs: RecordState | undefined): KeptRecord {
  const entry = position > 0 ? record.entry : undefined;
  if (record.home.keepsInput) return [record.raw, entry, afterVerbs, record.home.decoder.input(record.raw)];
  if (afterVerbs) return [record.raw, entry, afterVerbs];
  return entry ? [record.raw, entry] : [record.raw];
}

/** Records that need more of this step. */
export interface Rest {
  records: LiveRecord[];
  stage: Stage;
  verb?: number;
  lane?: number;
  /** Tries that have failed so far. */
  attempt?: number;
  delay?: number;
  /** The most records for one block. */
  size?: number;
}

export interface Interruption {
  trouble: Exclude<Trouble, 'record'>;
  error: unknown;
}

/** What became of some records in one step. Each is in `leaving` or in one of `staying`. */
export interface Outcome {
  leaving: LiveRecord[];
  staying: Rest[];
  accepted: number;
  skipped: number;
  failures: Failure[];
  /** The records that have failed here first, and count against the run's limit. */
  newlyFailed: number;
  /** Trouble that was no record's fault, and ended the work early. */
  interruption: Interruption | undefined;
}

export function emptyOutcome(): Outcome {
  const counts = { accepted: 0, skipped: 0, newlyFailed: 0 };
  return { leaving: [], staying: [], failures: [], ...counts, interruption: undefined };
}

/** Fails the record in the step, and sends it on. */
export function failRecord(outcome: Outcome, step: Step, record: LiveRecord, thrown: unknown): void {
  if (record.detach()) record.state = record.entry;
  record.amounts = undefined;
  addFailure(outcome, record, { step: step.name, ...summarize(thrown) }, thrown);
  outcome.leaving.push(record);
}

/** As `failRecord`, past the step's verbs. `arrived` is the record's state before the aggregator could change it. */
export function failInAggregator(
  outcome: Outcome,
  step: Step,
  record: LiveRecord,
  thrown: unknown,
  arrived = record.state,
): void {
  failRecord(outcome, step, record, thrown);
  const failure = outcome.failures.at(-1) as Failure;
  failure.inAggregator = true;
  if (step.verbs.length > 0 && !step.pure) failure.afterVerbs = arrived;
}

/** Fails a row that could not be read. It has yet to enter the first step. */
export function failAtSource(outcome: Outcome, record: LiveRecord, { type, message }: ErrorSummary): void {
  addFailure(outcome, record, { step: SOURCE_STEP, ...summarize({ message }), type }, undefined);
}

function addFailure(outcome: Outcome, record: LiveRecord, error: StepError, thrown: unknown): void {
  const first = !record.failed;
  if (first && !record.carried) outcome.newlyFailed++;
  record.errors = [...record.errors, error];
  outcome.failures.push({ record, error, thrown, first });
}

export function workerCrash(
  message = 'This record killed its process each time it ran: an exit, out of memory, or an endless loop.',
): Error {
  return new RecordError('WORKER_CRASH', message);
}

const GRAVITY = { contention: 1, outage: 2, job: 3 };

/** What to do about a throw on the given attempt (from 0). An interruption is noted in the outcome. */
export function judge(outcome: Outcome, step: Step, error: unknown, attempt: number): 'wait' | 'retry' | 'fail' {
  const trouble = classify(error);
  if (trouble === 'record')
    return attempt + 1 < step.retry.attempts && !(error instanceof RecordError) ? 'retry' : 'fail';
  if (!outcome.interruption || GRAVITY[trouble] > GRAVITY[outcome.interruption.trouble]) {
    outcome.interruption = { trouble, error };
  }
  return 'wait';
}

const MAX_RETRY_DELAY = 60 * 60_000;

/** The count and the wait for the try after `attempt`: doubling, with up to a quarter more as jitter. */
export function nextAttempt({ retry }: Step, attempt: number): { attempt: number; delay: number } {
  const delay = Math.min(retry.delay * 2 ** Math.min(attempt, 30), Math.max(retry.delay, MAX_RETRY_DELAY));
  return { attempt: attempt + 1, delay: Math.round(delay * (1 + Math.random() / 4)) };
}
