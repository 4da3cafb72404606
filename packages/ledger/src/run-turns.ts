import type { Connection } from '@rowmill/postgres';
import { changeStatus } from './run-status.ts';
import { type Run, selectRuns } from './runs.ts';

/**
 * SQL for `job = …`. With `order by job, seq`, this form forces an index by job. A plain `=` would let the planner scan
 * the runs of all jobs in `seq` order.
 */
function ofJob(job: string): string {
  return `job = any(array[${job}])`;
}

const UNIQUE_VIOLATION = '23505';

/** Starts and returns the job's queued runs whose turn has come. */
export async function startTurns(db: Connection, job: string): Promise<Run[]> {
  const { rows } = await db.query<{ id: string; loaded: boolean }>(
    `(select id, loaded from (select * from rowmill.runs where ${ofJob('$1')} and ended_at is null
        and status in ('queued', 'paused') order by job, seq limit 1) first
      where status = 'queued' and takes_turns
        and not exists (select from rowmill.runs where job = $1 and has_turn))
     union all
     (select id, loaded from rowmill.runs where job = $1 and ended_at is null and status = 'queued' and not takes_turns
      order by seq)`,
    [job],
  );
  const started: Run[] = [];
  for (const { id, loaded } of rows) {
    const run = await changeStatus(db, id, loaded ? 'running' : 'loading', {
      set: 'has_turn = true, started_at = coalesce(started_at, clock_timestamp())',
      where: `status = 'queued' and loaded = ${loaded}`,
      also: loaded ? undefined : `insert into rowmill.tasks (run_id, kind) select id, 'load' from changed`,
    }).catch((error) => {
      // Another process gave the turn to another run first.
      if (error.code !== UNIQUE_VIOLATION) throw error;
    });
    if (run) started.push(run);
  }
  return started;
}

/** The run that a queued run waits for. */
export async function selectRunAhead(db: Connection, id: string): Promise<Run | undefined> {
  const clause = `id = (
    select coalesce(
      (select id from rowmill.runs where job = q.job and has_turn limit 1),
      (select id from rowmill.runs where ${ofJob('q.job')} and ended_at is null and seq < q.seq order by job, seq limit 1))
    from rowmill.runs q where q.id = $1 and q.status = 'queued' and q.takes_turns)`;
  return (await selectRuns(db, clause, [id]))[0];
}

/** A skip scan: it reads one index entry for each job, however many runs the job has. */
export async function selectJobsWithQueuedRuns(db: Connection): Promise<string[]> {
  const first = (past: string): string =>
    `select job from rowmill.runs where ended_at is null and status = 'queued' and job > ${past} order by job limit 1`;
  const { rows } = await db.query<{ job: string }>(
    `with recursive found as ((${first("''")}) union all select next.* from found, lateral (${first('found.job')}) next)
     select job from found`,
  );
  return rows.map(({ job }) => job);
}
