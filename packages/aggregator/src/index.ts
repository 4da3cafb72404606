import {
  aggregatorQueue,
  consumeTasks,
  gatherGroups,
  type Host,
  type Service,
  serviceOf,
  type Work,
} from '@rowmill/engine';
import { completeRun } from './complete.ts';
import { streamRecords } from './stream.ts';

/** Tasks at once for each job. */
const CONCURRENCY = 4;

/** Flushes groups that cross blocks, runs streams, and ends runs with On Complete. */
export function startAggregator(host: Host): Promise<Service> {
  return serviceOf(
    host.jobs.map((job) =>
      consumeTasks(host, { job, queue: aggregatorQueue(job.name), concurrency: CONCURRENCY, perform }),
    ),
  );
}

function perform(work: Work): Promise<void> {
  if (work.task.kind === 'complete') return completeRun(work);
  const aggregator = work.steps[work.task.step]?.aggregator;
  if (!aggregator) throw new Error('The step has no aggregator.');
  return aggregator.kind === 'stream' ? streamRecords(work, aggregator) : gatherGroups(work, aggregator);
}
