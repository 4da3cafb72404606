import { stepsOf } from '@rowmill/core';
import { consumeTasks, type Host, type Service, serviceOf, stepQueue } from '@rowmill/engine';
import { workOnBlock } from './block.ts';

/** Takes blocks from the queue of every step of every job, or of the `steps` named. */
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
            perform: (work) => workOnBlock(work, takes),
          }),
        ),
    ),
  );
}
