import { type AcceptPolicy, type Job, type Keying, SOURCE_STEP, type Step } from './job.ts';

export interface PlannedStep {
  name: string;
  acceptPolicy: AcceptPolicy;
  aggregator: 'aggregate' | 'stream' | null;
  size: number | null;
  ordered: boolean;
  keyed?: Keying['by'] | null;
}

/** A job without steps still has its input read, by workers, so that unreadable rows are found. */
const READ_ONLY_STEP: Step = {
  name: SOURCE_STEP,
  acceptPolicy: 'ALL',
  acceptExpression: undefined,
  retry: { attempts: 1, delay: 0 },
  concurrency: 1,
  timeout: undefined,
  pure: true,
  verbs: [],
  aggregator: undefined,
};

/** The steps that the engine runs: never none. */
export function stepsOf(job: Job): Step[] {
  return job.steps.length > 0 ? job.steps : [READ_ONLY_STEP];
}

export function planOf(job: Job): PlannedStep[] {
  return stepsOf(job).map(({ name, acceptPolicy, aggregator }) => ({
    name,
    acceptPolicy,
    aggregator: aggregator?.kind ?? null,
    size: aggregator?.kind === 'aggregate' ? (aggregator.size ?? null) : null,
    ordered: aggregator?.kind === 'aggregate' && aggregator.ordered,
    keyed: (aggregator?.kind === 'aggregate' && aggregator.keying?.by) || null,
  }));
}

/** Whether some of the step's records may be held for the aggregator service: a stream, or groups that cross blocks. */
export function needsGathering({ aggregator, size, ordered, keyed }: PlannedStep): boolean {
  return !keyed && (aggregator === 'stream' || size !== null || ordered);
}

/** What must match for a job to carry on a run: the steps' names, order and kinds of aggregator. It reads as text. */
export function shapeOf(job: Job): string {
  const steps = planOf(job)
    .map(({ name, aggregator, size, ordered, keyed }) => {
      const kind = (keyed ? [keyed] : [ordered && 'ordered', size && 'sized', aggregator]).filter(Boolean).join(' ');
      return kind ? `${JSON.stringify(name)} (${kind})` : JSON.stringify(name);
    })
    .join(', ');
  return job.atomic ? `${steps}, all atomic` : steps;
}

/** The names of the job's totals. */
export function totalsOf({ steps }: Job): string[] {
  return steps.flatMap(({ verbs }) => verbs.flatMap((verb) => (verb.kind === 'total' ? verb.name : [])));
}
