/** Wakes the tracker, with a run's id. */
export const TRACKER_QUEUE = '~tracker';

export function stepQueue(job: string, step: string): string {
  return `${escapeName(job)}.${escapeName(step)}`;
}

export function loadQueue(job: string): string {
  return `${escapeName(job)}~load`;
}

/** The aggregator service's queue: groups that cross blocks, streams and On Complete. */
export function aggregatorQueue(job: string): string {
  return `${escapeName(job)}~aggregate`;
}

/** All of the job's queues. */
export function queuesOf(job: string, steps: readonly string[]): string[] {
  return [loadQueue(job), ...steps.map((step) => stepQueue(job, step)), aggregatorQueue(job)];
}

/** A command has queues of its own, so that no process with other code takes its work. */
export function ownedBy(owner: string | null, queue: string): string {
  return owner === null ? queue : `${queue}~${owner}`;
}

/** Percent-encodes every character that BullMQ refuses or that separates the parts of a queue's name. */
function escapeName(name: string): string {
  return name.replace(/[^\w -]/gu, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'));
}
