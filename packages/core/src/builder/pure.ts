import { JobError } from '../errors.ts';
import type { Handler, Step, Verb } from '../job.ts';
import { isPromiseLike } from '../values.ts';
import { mistake } from './options.ts';

const REMEDY = 'Remove pure: true, or move that handler to a step of its own.';

/** The error for a handler of a pure step that did more than compute. */
export function impurity(what: string): JobError {
  return new JobError(`The step is marked pure, so its handlers may only compute, but ${what}. ${REMEDY}`);
}

/** The step, with handlers that throw where they would return a promise. The context refuses `db`, `mail` and `submit`. */
export function enforcePurity(where: string, step: Step): Step {
  const { acceptExpression, verbs, aggregator } = step;
  if (aggregator?.kind === 'stream' && !aggregator.sink) {
    throw mistake(`${where}: the step is marked pure, but a .stream function has to await its records. ${REMEDY}`);
  }
  return {
    ...step,
    acceptExpression: acceptExpression && synchronous('its acceptExpression', acceptExpression),
    verbs: verbs.map((verb, at) => {
      const name = verb.kind === 'map' ? '.map or .parse' : `.${verb.kind}`;
      return { ...verb, handler: synchronous(`verb ${at + 1} (${name})`, verb.handler as Handler) } as Verb;
    }),
    aggregator:
      aggregator?.kind === 'aggregate' && !aggregator.sink
        ? { ...aggregator, handler: synchronous('its .aggregate function', aggregator.handler) }
        : aggregator,
  };
}

function synchronous<Given, Context>(name: string, handler: (given: Given, context: Context) => unknown) {
  return (given: Given, context: Context): unknown => {
    const result = handler(given, context);
    if (!isPromiseLike(result)) return result;
    // Nothing will await it, and an unhandled rejection would end the process.
    result.then(undefined, () => {});
    throw impurity(`${name} returned a promise`);
  };
}
