import { needsGathering, type PlannedStep } from '@rowmill/core';
import type { Connection } from '@rowmill/postgres';
import { changeStatus } from './run-status.ts';
import type { Run } from './runs.ts';

/** Saves the number of records loaded so far. Returns false if the run has been paused or is ending. */
export async function saveLoadProgress(db: Connection, id: string, total: number): Promise<boolean> {
  const { rowCount } = await db.query(
    `update rowmill.runs set total = $2 where id = $1 and status = 'loading' and ending is null`,
    [id, total],
  );
  return rowCount === 1;
}

export interface Loaded {
  total: number;
  carried: number;
  layout: string;
  shape: string;
  failureLimit: number | null;
  maxConcurrency: number | null;
  readsQuery: boolean;
  partial: boolean;
  alreadyDone: number;
  leftToOthers: number;
  keyedBy: string[];
}

/** Starts a loaded run, so that its blocks get tickets. Each step that needs gathering gets its gather task. */
export function publishLoad(
  tx: Connection,
  id: string,
  plan: readonly PlannedStep[],
  loaded: Loaded,
): Promise<Run | undefined> {
  return changeStatus(tx, id, 'running', {
    columns: {
      total: loaded.total,
      carried: loaded.carried,
      layout: loaded.layout,
      shape: loaded.shape,
      max_concurrency: loaded.maxConcurrency,
      reads_query: loaded.readsQuery,
      partial: loaded.partial,
      already_done: loaded.alreadyDone,
      left_to_others: loaded.leftToOthers,
      keyed_by: loaded.keyedBy,
    },
    set: `loaded = true, loaded_at = clock_timestamp(), forced = false, failure_limit = $2,
          ending = case when failed - carried_failed > $2::bigint then 'stopped' end,
          oldest_origin = (select min(origin_seq) from rowmill.claims where run_id = $1)`,
    where: `status = 'loading' and ending is null`,
    values: [loaded.failureLimit, plan.flatMap((step, position) => (needsGathering(step) ? [position] : []))],
    also: `insert into rowmill.tasks (run_id, kind, step) select id, 'gather', unnest($3::int[]) from changed`,
  });
}
