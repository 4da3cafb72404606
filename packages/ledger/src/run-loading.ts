import { needsGathering, type PlannedStep } from '@rowmill/core';
import type { Connection } from '@rowmill/postgres';
import { firstBits } from '@rowmill/steps';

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
  /** Then the failure limit is judged only at the end. */
  atomic?: boolean;
  totals?: Record<string, string>;
}

/**
 * Starts a loaded run, so that its blocks get tickets. Each step that needs gathering gets its gather task, or one for each lane. False if the
 * run has been paused or is ending, unless the load is `prepared`: the run then keeps that state.
 */
export async function publishLoad(
  tx: Connection,
  id: string,
  plan: readonly PlannedStep[],
  loaded: Loaded,
  prepared: boolean,
): Promise<boolean> {
  const first = 2 ** firstBits(loaded.total);
  const gathering = plan.flatMap((planned, step): { step: number; lane?: number }[] =>
    planned.keyed
      ? Array.from({ length: first }, (_, at) => ({ step, lane: first + at }))
      : needsGathering(planned)
        ? [{ step }]
        : [],
  );
  const limits = loaded.atomic ? { failureLimit: null, tolerance: loaded.failureLimit } : {};
  const { rowCount } = await tx.query(
    `with changed as (
       update rowmill.runs r
       set total = l.total, carried = l.carried, layout = $5, shape = l.shape, max_concurrency = l."maxConcurrency",
         reads_query = l."readsQuery", partial = l.partial, already_done = l."alreadyDone",
         left_to_others = l."leftToOthers", keyed_by = l."keyedBy", failure_limit = l."failureLimit",
         atomic = coalesce(l.atomic, false), tolerance = l.tolerance, totals = coalesce(l.totals, '{}'),
         loaded = true, loaded_at = clock_timestamp(), forced = false,
         status = case status when 'loading' then 'running' else status end,
         ending = coalesce(ending, case when failed - carried_failed > l."failureLimit" then 'stopped' end),
         oldest_origin = (select min(origin_seq) from rowmill.claims where run_id = $1)
       from json_to_record($2) as l(total bigint, carried bigint, shape text, "maxConcurrency" int, "readsQuery" bool,
         partial bool, "alreadyDone" bigint, "leftToOthers" bigint, "keyedBy" text[], "failureLimit" bigint,
         atomic bool, tolerance bigint, totals jsonb)
       where id = $1 and ($4 or (status = 'loading' and ending is null)) returning id
     ), tasks as (
       insert into rowmill.tasks (run_id, kind, step, lane, first_index)
       select id, 'gather', step, lane, case when lane is not null then 0 end from changed, json_to_recordset($3) as g(step int, lane bigint))
     select from changed`,
    [
      id,
      JSON.stringify({ ...loaded, ...limits, layout: undefined }),
      JSON.stringify(gathering),
      prepared,
      loaded.layout,
    ],
  );
  return rowCount === 1;
}
