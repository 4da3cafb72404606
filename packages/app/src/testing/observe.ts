import {
  type Context,
  type GroupRecord,
  type Handler,
  type Job,
  type JobRecord,
  type SinkContext,
  type Step,
  stepsOf,
  type Verb,
} from '@rowmill/core';
import { policyAccepts } from '@rowmill/steps';

/** A record copies what a verb gave it only if something follows, and here the test's result does. */
const LAST_VERB: Verb = { kind: 'tap', handler: () => {} };

/**
 * The same job, noting each record wherever a step meets it. An extra last step would do that too, but would change
 * the report of a run that stops. The engine changes a record in place, so the one noted last holds its final state.
 */
export function observe(job: Job): { job: Job; seen: Map<number, JobRecord> } {
  const seen = new Map<number, JobRecord>();
  const see = <R extends JobRecord>(record: R): R => {
    seen.set(record.index, record);
    return record;
  };

  async function* seeEach<R extends JobRecord>(records: AsyncIterable<R>): AsyncIterable<R> {
    for await (const record of records) yield see(record);
  }

  function observeVerb(verb: Verb): Verb {
    return verb.kind === 'setAll'
      ? { ...verb, handler: (records: JobRecord[], context: Context) => verb.handler(records.map(see), context) }
      : { ...verb, handler: (record: JobRecord, context: Context) => verb.handler(see(record), context) };
  }

  function observeAggregator(aggregator: Step['aggregator']): Step['aggregator'] {
    if (!aggregator) return undefined;
    return aggregator.kind === 'stream'
      ? {
          ...aggregator,
          handler: (records: AsyncIterable<GroupRecord>, context: SinkContext) =>
            aggregator.handler(seeEach(records), context),
        }
      : {
          ...aggregator,
          handler: (records: GroupRecord[], ...rest: [SinkContext, unknown?]) =>
            aggregator.handler(records.map(see), ...rest),
        };
  }

  const steps = stepsOf(job).map((step, position): Step => {
    const acceptExpression: Handler = (record, context) =>
      policyAccepts(step.acceptPolicy, see(record).failed) &&
      (!step.acceptExpression || step.acceptExpression(record, context));
    return {
      ...step,
      // The first step meets even the records that no step takes. Its expression applies its policy.
      acceptPolicy: position === 0 ? 'ALL' : step.acceptPolicy,
      // A step that is nothing but a sink must stay so, or records would reach it by another way than in production.
      acceptExpression: position === 0 || step.acceptExpression ? acceptExpression : undefined,
      verbs: step.verbs.length > 0 ? [...step.verbs.map(observeVerb), LAST_VERB] : [],
      aggregator: observeAggregator(step.aggregator),
    };
  });
  return { job: { ...job, steps }, seen };
}
