import type { Step } from '@rowmill/core';
import { slotOfStep, stepQueue, type Work } from '@rowmill/engine';

/**
 * Whether the step leaves no trace outside its transaction. Only such a step may get records that are not committed:
 * after a crash they would be made again, perhaps with another random id or time.
 */
function leavesNoTrace({ pure, verbs, acceptExpression, aggregator }: Step): boolean {
  return pure || (verbs.length === 0 && !acceptExpression && aggregator?.sink?.transactional === true);
}

/** The later steps that the block's records may go straight on into, of those that this worker `takes`. */
export async function findOpenSteps(work: Work, takes: (step: string) => boolean): Promise<number[]> {
  const { engine, job, steps, task } = work;
  // A transaction has one database.
  const sharing = slotOfStep(work, task.step).steps;
  const needsNoOther = (position: number, { aggregator }: Step): boolean =>
    !aggregator?.sink || sharing.includes(position);
  // A block that may have killed or stalled a process keeps to its step, so that the blame falls on the right one.
  if (task.suspect || task.expiries > 0) return [];
  const later = [...steps.entries()].filter(
    ([position, step]) =>
      position > task.step &&
      takes(step.name) &&
      leavesNoTrace(step) &&
      needsNoOther(position, step) &&
      !task.backedOffSteps.includes(position),
  );
  const paused = await Promise.all(
    later.map(([, { name }]) => engine.queues.isPaused(stepQueue(job.name, name)).catch(() => true)),
  );
  return later.filter((_, at) => !paused[at]).map(([position]) => position);
}
