import {
  countRecords,
  hasRepeatableAggregator,
  type JobTraits,
  SOURCE_STEP,
  type StepTraits,
  UserError,
} from '@rowmill/core';
import {
  type Connection,
  isWithheld,
  type OpenRecord,
  type Run,
  type Standing,
  type StepRow,
  selectRun,
  selectSteps,
} from '@rowmill/ledger';
import { recordKey } from '@rowmill/steps';
import { risksOfLateRecords } from './late-records.ts';

/** How a failed record starts again. */
export interface Restart {
  /** The step's position. */
  step: number;
  /** The record failed in the step's aggregator after the step's verbs had written, so it skips the verbs. */
  atAggregator: boolean;
  /** The steps that have already committed writes for the record. */
  written: string[];
}

/** The record's key at its latest failure. */
export function keyOf({ key, runId, index }: OpenRecord): string {
  return key ?? recordKey(runId, index);
}

/** Whether a retry can claim the record. A record that a rejects file has changed belongs to that file's run. */
export function isRetriable(
  standing: Standing | undefined,
  asked: { runId: string; index: number },
): standing is OpenRecord {
  return standing?.state === 'open' && keyOf(standing) === (standing.askedKey ?? recordKey(asked.runId, asked.index));
}

/** For whatever would run a part of an atomic run that has written nothing. No consent lifts it. */
export function withheldError({ id }: Run): UserError {
  return new UserError(
    'conflict',
    `Run ${id} is atomic and has written nothing, so a part of it cannot be run alone. Correct the whole input, and submit it again.`,
  );
}

/** Plans where each failed record of a new run starts, and collects the risks that need the user's consent. */
export class Restarts {
  readonly #db: Connection;
  readonly #job: string;
  readonly #traits: JobTraits;
  readonly #from: string | undefined;
  readonly #runs = new Map<string, { run: Run; steps: StepRow[] }>();
  /**
   * Counts by step name: records that the step would write again, and records that it failed but would not see again.
   */
  readonly #repeated = new Map<string, number>();
  readonly #bypassed = new Map<string, number>();
  #oldestRead = Number.POSITIVE_INFINITY;
  #furthestStart = 0;

  /** `from` is a step's name or `source`. Without it, each record starts where it failed. */
  constructor(db: Connection, job: string, traits: JobTraits, from: string | undefined) {
    this.#db = db;
    this.#job = job;
    this.#traits = traits;
    this.#from = from;
  }

  /** The runs in which the records last failed. */
  get runs(): Run[] {
    return [...this.#runs.values()].map(({ run }) => run);
  }

  async add(record: OpenRecord): Promise<Restart> {
    const { run, steps } = this.#runs.get(record.runId) ?? (await this.#lookUp(record.runId));
    const written = this.#stepsWritten(record, steps);
    // A record that a table refused at the end of an atomic run has been kept only as it was read.
    const step = run.atomic ? 0 : this.#startOf(record);
    const hasAggregator = Boolean(this.#traits.steps[step]?.aggregator);
    const atAggregator =
      !run.atomic && this.#from === undefined && record.inAggregator && hasAggregator && written.includes(record.step);

    for (const name of written) {
      // A step that the job no longer has may have been renamed, so it counts as the first step.
      const position = Math.max(0, this.#positionOf(name));
      if (position >= step + Number(atAggregator)) count(this.#repeated, name);
    }
    if (step > this.#positionOf(record.step) && step > 0) count(this.#bypassed, record.step);
    // A run with a watermark read the row again, so its copy is as new as that run.
    this.#oldestRead = Math.min(this.#oldestRead, run.partial ? record.originSeq : run.seq);
    this.#furthestStart = Math.max(this.#furthestStart, step);
    return { step, atAggregator, written };
  }

  /** `named` are the runs that the retry or rejects file refers to. The records may have failed again since. */
  async risks(named: Iterable<string>): Promise<string[]> {
    if (this.#runs.size === 0) return [];
    const runIds = new Set([...named, ...this.#runs.keys()]);
    const late = { job: this.#job, traits: this.#traits, since: this.#oldestRead, runIds, partial: true };
    return [
      ...Array.from(
        this.#bypassed,
        ([step, records]) =>
          `Step "${step}" rejected ${countRecords(records)}, which would start at "${this.#from}" without passing it.`,
      ),
      ...Array.from(
        this.#repeated,
        ([step, records]) =>
          `Step "${step}" has already done its writes for ${countRecords(records)}, and would do them again.`,
      ),
      ...(await risksOfLateRecords(this.#db, late)),
    ];
  }

  /**
   * Whether the records are only part of their input. A staged sink can add a part only to a table that has been
   * published. If the run published nothing, its records can replace the table, provided that none is `missing`.
   */
  arePartial({ missing }: { missing: boolean }): boolean {
    const unpublished = this.runs.filter(({ partial, published }) => !partial && !published);
    const [run] = unpublished;
    const staged = this.#traits.steps.findIndex(isStaged);
    if (!run || staged < 0) return true;
    if (!missing && this.#runs.size === 1 && run.failed === run.total && this.#furthestStart <= staged) return false;
    const remedy =
      run.status === 'stopped' || run.endedAt === null
        ? 'Resume it first.'
        : 'Submit the whole input again, corrected.';
    throw new UserError(
      'conflict',
      `Run ${run.id} has not replaced its table, so its failed records would be added to the old rows. ${remedy}`,
    );
  }

  async #lookUp(runId: string): Promise<{ run: Run; steps: StepRow[] }> {
    const [run, steps] = await Promise.all([selectRun(this.#db, runId), selectSteps(this.#db, [runId])]);
    if (isWithheld(run as Run)) throw withheldError(run as Run);
    const known = { run: run as Run, steps };
    this.#runs.set(runId, known);
    return known;
  }

  #positionOf(name: string): number {
    return this.#traits.steps.findIndex((step) => step.name === name);
  }

  #startOf({ step: failedIn }: OpenRecord): number {
    const name = this.#from ?? failedIn;
    if (name === SOURCE_STEP || failedIn === SOURCE_STEP) return 0;
    const start = this.#positionOf(name);
    if (start >= 0) return start;
    throw new UserError(
      'invalid',
      `Job "${this.#job}" no longer has the step "${name}". Retry from "source" or another step.`,
    );
  }

  /** The ledger does not say for which record a step wrote, so a write counts for all that passed the step. */
  #stepsWritten({ position, inAggregator, written }: OpenRecord, steps: readonly StepRow[]): string[] {
    const names = new Set(written);
    for (const step of steps.slice(0, position + 1)) {
      const traits = this.#traits.steps[this.#positionOf(step.name)];
      const writes =
        step.position < position
          ? hasWritten(step, traits) && step.acceptPolicy !== 'ONLY_FAILURES'
          : inAggregator && step.wrote;
      if (writes) names.add(step.name);
    }
    return [...names];
  }
}

/** Whether running a record through the step again would duplicate its writes. */
export function hasWritten(step: StepRow, traits: StepTraits | undefined): boolean {
  // A staged sink can repeat a whole input, but appends a partial one to the table.
  const repeatable = traits ? hasRepeatableAggregator(traits) && !isStaged(traits) : step.aggregator === null;
  return (step.accepted > 0 && !repeatable) || (step.wrote ?? !traits?.pure);
}

function isStaged({ aggregator }: StepTraits): boolean {
  return aggregator !== 'function' && Boolean(aggregator?.staged);
}

function count(counts: Map<string, number>, name: string): void {
  counts.set(name, (counts.get(name) ?? 0) + 1);
}
