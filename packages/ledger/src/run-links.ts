import type { Connection } from '@rowmill/postgres';

/** The run `runId` has claimed failed records of the run `fromRun`. */
export interface RunLink {
  runId: string;
  fromRun: string;
}

/** A load may have committed these before, with an outcome that was then discarded. */
export async function insertRunLinks(tx: Connection, runId: string, fromRuns: readonly string[]): Promise<void> {
  await tx.query('insert into rowmill.run_links select $1, unnest($2::text[]) on conflict do nothing', [
    runId,
    fromRuns,
  ]);
}

/** The links from and to these runs, oldest first. A retry has its link before it has loaded. */
export async function selectRunLinks(db: Connection, runIds: readonly string[]): Promise<RunLink[]> {
  const { rows } = await db.query<RunLink>(
    `select run_id as "runId", from_run as "fromRun" from (
       select run_id, from_run from rowmill.run_links where run_id = any($1) or from_run = any($1)
       union
       select id, retry_of from rowmill.runs
       where (id = any($1) or retry_of = any($1)) and retry_of is not null and ended_at is null) link
     order by (select seq from rowmill.runs where id = run_id), (select seq from rowmill.runs where id = from_run)`,
    [runIds],
  );
  return rows;
}
