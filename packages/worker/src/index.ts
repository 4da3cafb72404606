import { type GroupAggregator, stepsOf } from '@rowmill/core';
import {
  consumeTasks,
  gatherGroups,
  gatherWholeKeys,
  type Host,
  type Service,
  serviceOf,
  stepQueue,
  type Work,
} from '@rowmill/engine';
import { workOnBlock } from './block.ts';

/** Takes blocks and lanes from the queue of every step of every job, or of the `steps` named. */
export function startWorker(host: Host, { steps }: { steps?: readonly string[] } = {}): Promise<Service> {
  const takes = (step: string): boolean => steps?.includes(step) ?? true;
  return serviceOf(
    host.jobs.flatMap((job) =>
      stepsOf(job)
        .filter(({ name }) => takes(name))
        .map(({ name }) =>
          consumeTasks(host, {
            job,
            queue: stepQueue(job.name, name),
            concurrency: host.concurrency,
            gated: true,
            perform: (work) => (work.task.kind === 'block' ? workOnBlock(work, takes) : workOnLane(work)),
          }),
        ),
    ),
  );
}

function workOnLane(work: Work): Promise<void> {
  const aggregator = work.steps[work.task.step]?.aggregator as GroupAggregator;
  return aggregator.keying?.by === 'groupBy'
    ? gatherWholeKeys(work, aggregator.keying)
    : gatherGroups(work, aggregator);
}
