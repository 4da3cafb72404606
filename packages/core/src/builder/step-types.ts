import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { DatabaseHandle } from '../database.ts';
import type { Duration } from '../duration.ts';
import type { AcceptPolicy } from '../job.ts';
import type { GroupRecord, JobRecord } from '../record.ts';
import type { Sink } from '../sink.ts';

export type Empty = Record<never, never>;

/** `Old` with the fields of `New` laid over it. */
export type Merge<Old, New> = Flat<Omit<Old, keyof New> & New>;
export type Flat<T> = { [Key in keyof T]: T[Key] } & {};

/** The types of a record, and of the context, as the record enters a step. */
export interface Entry {
  payload: unknown;
  vars: unknown;
  input: unknown;
  steps: string;
  context: unknown;
}

type RecordIn<E extends Entry, Payload, Added> = JobRecord<Payload, Merge<E['vars'], Added>, E['input'], E['steps']>;
type GroupIn<E extends Entry, Payload, Added> = GroupRecord<Payload, Merge<E['vars'], Added>, E['input'], E['steps']>;

export interface StepOptions<E extends Entry, Policy extends AcceptPolicy, Accepts, Pure extends boolean = boolean> {
  /** Which records the step takes: those that have not failed (`NO_FAILURES`, the default), `ONLY_FAILURES` or `ALL`. */
  acceptPolicy?: Policy;
  /** Asked after the policy. A record for which it is false moves on untouched; if it throws, the record fails. */
  acceptExpression?: (record: RecordIn<E, E['payload'], Empty>, context: E['context']) => Accepts;
  /**
   * Tries a record again after any error but a `RecordError`. `attempts` counts the first try. The wait starts at
   * `delay` (default one second) and grows exponentially, with jitter.
   */
  retry?: { attempts: number; delay?: Duration };
  /** Records at once within a block. Default 1. */
  concurrency?: number;
  /** Fails a record that takes longer, and aborts the context's `signal`. */
  timeout?: Duration;
  /**
   * Says that the step's handlers only compute from their record: no I/O, and no state shared between records. Records
   * then enter it without being stored first. Returning a promise, or using `db`, `mail` or `submit`, is a `JobError`.
   */
  pure?: Pure;
  /** The database behind this step's `db` and table sinks. Default: the job's. */
  database?: DatabaseHandle;
}

/** How `.aggregate` makes its groups and handles their failures. */
export interface AggregateOptions<Record = JobRecord> {
  /** Every group has exactly this many records, but the run's last. Leave it out to get whatever each block yields. */
  size?: number;
  /** Flushes one group at a time, in input order. */
  ordered?: boolean;
  /** When a group throws, halves it until the guilty records fail alone. Otherwise the whole group fails. */
  isolate?: boolean;
  /** Gives a record's key. The function is called once for each key, with all of its records in input order. */
  groupBy?: (record: Record) => unknown;
  /** Gives a record's key. A key's records arrive in input order, one to a group. Those behind a failed one fail as `BLOCKED`. */
  orderBy?: (record: Record) => unknown;
}

/** What a step's function returns. `Made` is the union of the payloads that it made, `Added` the variables it set. */
export interface BuiltStep<Payload, Made, Added> {
  /** Carries types down the chain; never set. */
  readonly types?: { payload: [Payload]; made: [Made]; added: [Added] };
}

/** Null, and empty text, add nothing. */
type Amount = string | number | bigint | null;

/** The verbs of a step. They run in order on each record, and may be sync or async. */
export interface StepBuilder<E extends Entry, Payload = E['payload'], Made = never, Added = Empty>
  extends BuiltStep<Payload, Made, Added> {
  /** Replaces the payload with what the function returns. */
  map<Next>(
    fn: (record: RecordIn<E, Payload, Added>, context: E['context']) => Next,
  ): StepBuilder<E, Awaited<Next>, Made | Awaited<Next>, Added>;

  /** Validates the payload and replaces it with the schema's output. A misfit fails with the type `VALIDATION`. */
  parse<Next>(schema: StandardSchemaV1<unknown, Next>): StepBuilder<E, Next, Made | Next, Added>;

  /** Stores what the function returns in `vars[name]`, and leaves the payload. */
  set<Name extends string, Value>(
    name: Name,
    fn: (record: RecordIn<E, Payload, Added>, context: E['context']) => Value,
  ): StepBuilder<E, Payload, Made, Merge<Added, Record<Name, Awaited<Value>>>>;

  /** `set` for many records in one call, for bulk look-ups. Return one value per record, in the records' order. */
  setAll<Name extends string, Value>(
    name: Name,
    fn: (records: RecordIn<E, Payload, Added>[], context: E['context']) => readonly Value[] | Promise<readonly Value[]>,
  ): StepBuilder<E, Payload, Made, Merge<Added, Record<Name, Value>>>;

  /** Adds what the function returns to the report's `totals[name]`, exactly, unless the record fails in this step. */
  total(
    name: string,
    fn: (record: RecordIn<E, Payload, Added>, context: E['context']) => Amount | Promise<Amount>,
  ): StepBuilder<E, Payload, Made, Added>;

  /** Runs the function for its effects. Throw to fail the record. */
  tap(
    fn: (record: RecordIn<E, Payload, Added>, context: E['context']) => unknown,
  ): StepBuilder<E, Payload, Made, Added>;

  /** Ends the step: hands the records that got this far to a function or a sink, in groups. */
  aggregate(
    target: Sink<Payload> | ((records: GroupIn<E, Payload, Added>[], context: E['context']) => unknown),
    options?: AggregateOptions<RecordIn<E, Payload, Added>>,
  ): BuiltStep<Payload, Made, Added>;

  /** Ends the step: hands over all of its records in one call, in input order and bounded memory. Not called for none. */
  stream(
    target: Sink<Payload> | ((records: AsyncIterable<GroupIn<E, Payload, Added>>, context: E['context']) => unknown),
  ): BuiltStep<Payload, Made, Added>;
}
