import { countRuns, type Engine, listJobs, listProcesses, readBacklog, stepQueue } from '@rowmill/engine';
import type { FastifyInstance } from 'fastify';
import { takePage } from '../paging.ts';
import { answerWithin } from '../patience.ts';
import * as is from '../schemas.ts';

const names = is.listOf(is.string);

export function overviewRoutes(app: FastifyInstance, engine: Engine): void {
  const jobs = {
    operationId: 'listJobs',
    summary: 'List the jobs that have been served, by name.',
    querystring: is.optionsOf({ after: is.described(is.name, 'The `next` of the previous page.'), limit: is.pageSize }),
    response: is.answers({
      200: is.objectOf({
        jobs: is.listOf(is.objectOf({ name: is.string, steps: names, queues: names })),
        next: is.orNull(is.string),
      }),
    }),
  };
  app.get<{ Querystring: { after?: string; limit: number } }>('/api/jobs', { schema: jobs }, async ({ query }) => {
    const later = (await listJobs(engine)).filter((job) => job.name > (query.after ?? ''));
    later.sort((a, b) => (a.name < b.name ? -1 : 1));
    const { page, next } = await takePage(later, query.limit, (job) => job.name);
    return { jobs: page, next };
  });

  const process = is.objectOf({
    id: is.string,
    host: is.string,
    pid: is.integer,
    roles: names,
    jobs: names,
    concurrency: is.integer,
    startedAt: is.time,
  });
  const overview = {
    operationId: 'overview',
    summary: 'The live processes, the records that wait for each step, and the number of runs by job and status.',
    response: is.answers({
      200: is.objectOf({
        processes: is.listOf(process),
        backlog: is.listOf(
          is.objectOf({
            job: is.string,
            step: is.string,
            blocks: is.integer,
            records: is.integer,
            paused: is.described(is.boolean, 'Its queue is paused.'),
          }),
        ),
        counts: is.listOf(
          is.objectOf({
            job: is.string,
            status: is.status,
            runs: is.integer,
            successful: is.integer,
            failed: is.integer,
            openFailures: is.integer,
            failedOnComplete: is.integer,
          }),
        ),
      }),
    }),
  };
  app.get('/api/overview', { schema: overview }, async () => ({
    processes: await listProcesses(engine),
    backlog: await Promise.all(
      (await readBacklog(engine)).map(async (row) => ({ ...row, paused: await isPaused(engine, row) })),
    ),
    counts: await countRuns(engine),
  }));
}

/** The overview must not depend on the queue's server: it is needed most when something is away. */
function isPaused({ queues }: Engine, { job, step }: { job: string; step: string }): Promise<boolean> {
  return answerWithin(500, queues.isPaused(stepQueue(job, step)), false);
}
