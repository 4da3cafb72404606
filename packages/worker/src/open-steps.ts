import type { Outcome, Step } from '@rowmill/core';
import { stepQueue, type Work } from '@rowmill/engine';

/** Whether each step's verbs have so far only computed, in this process. */
const computing = new WeakMap<Step, boolean>();

export function noteVerbs(step: Step, { onlyComputed, accepted }: Outcome): void {
  if (!onlyComputed || (accepted > 0 && !computing.has(step))) computing.set(step, onlyComputed);
}

/**
 * Whether the step leaves no trace outside its transaction; undefined until its verbs have run here. Only such a step may
 * get records that are not committed: after a crash they would be made again, perhaps with another random id or time.
 */
export function keepsToItself(step: Step): boolean | undefined {
  const { aggregator, verbs, acceptExpression } = step;
  // Workers flush no stream, and of the sinks only those for tables condense.
  if (aggregator?.kind === 'aggregate' && !aggregator.sink?.condense) return false;
  return verbs.length === 0 && !acceptExpression ? true : computing.get(step);
}

/** A step whose verbs no record reaches stays unknown, and is not waited for longer than this. */
const MAX_SCOUTS = 32;
const scouts = new WeakMap<Step, number>();

/** Whether to send only a few records to the step for now, since the rest may then not have to be stored. */
export function sendScouts(step: Step): boolean {
  if (keepsToItself(step) !== undefined) return false;
  scouts.set(step, (scouts.get(step) ?? 0) + 1);
  return (scouts.get(step) as number) <= MAX_SCOUTS;
}

/** The later steps that the block's records may go straight on into, of those that this worker `takes`. */
export async function findOpenSteps(
  { engine, job, steps, task }: Work,
  takes: (step: string) => boolean,
): Promise<number[]> {
  const own = steps[task.step] as Step;
  // A block that may have killed or stalled a process keeps to its step, so that the blame falls on the right one.
  if (task.suspect || task.expiries > 0 || own.aggregator || computing.get(own) === false) return [];
  const later = [...steps.entries()].filter(
    ([position, step]) =>
      position > task.step && takes(step.name) && keepsToItself(step) !== false && !task.heldSteps.includes(position),
  );
  const paused = await Promise.all(
    later.map(([, { name }]) => engine.queues.isPaused(stepQueue(job.name, name)).catch(() => true)),
  );
  return later.filter((_, at) => !paused[at]).map(([position]) => position);
}
