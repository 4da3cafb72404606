import { consumeTasks, type Host, loadQueue, type Service, serviceOf } from '@rowmill/engine';
import { loadRun } from './load.ts';

export { startTriggers } from './triggers.ts';

/** Loads at once for each job. Only a job with `ROUND_ROBIN` has more than one. */
const CONCURRENCY = 4;

/** Runs the input and load phases. */
export function startDispatcher(host: Host): Promise<Service> {
  return serviceOf(
    host.jobs.map((job) =>
      consumeTasks(host, { job, queue: loadQueue(job.name), concurrency: CONCURRENCY, perform: loadRun }),
    ),
  );
}
