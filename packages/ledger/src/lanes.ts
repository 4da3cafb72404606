import type { Connection } from '@rowmill/postgres';
import type { Blocker } from '@rowmill/steps';

/** A lane that needs a gather task. Part of the stored format. */
export interface NewLane {
  lane: number;
  attempt?: number;
  delay?: number;
  suspect?: boolean;
}

export async function insertLanes(
  tx: Connection,
  runId: string,
  step: number,
  lanes: readonly NewLane[],
): Promise<void> {
  await tx.query(
    `insert into rowmill.tasks (run_id, kind, step, lane, first_index, attempt, not_before, suspect)
     select $1, 'gather', $2, lane, 0, coalesce(attempt, 0), clock_timestamp() + coalesce(delay, 0) * interval '1ms',
       coalesce(suspect, false)
     from json_to_recordset($3) as l(lane bigint, attempt int, delay float8, suspect bool)`,
    [runId, step, JSON.stringify(lanes)],
  );
}

export async function selectLaneBytes(db: Connection, runId: string, step: number, lane: number): Promise<number> {
  const { rows } = await db.query<{ bytes: number }>(
    'select coalesce(sum(octet_length(body)), 0) as bytes from rowmill.blocks where run_id = $1 and step = $2 and lane = $3',
    [runId, step, lane],
  );
  return rows[0]?.bytes ?? 0;
}

export async function insertBlockers(tx: Connection, runId: string, blockers: readonly Blocker[]): Promise<void> {
  await tx.query(
    `insert into rowmill.blockers select $1, step, key, index
     from json_to_recordset($2) as b(step int, key bigint, index bigint) on conflict do nothing`,
    [runId, JSON.stringify(blockers)],
  );
}

/** For those of the keys that have one, the first record that has failed. */
export async function selectBlockers(
  db: Connection,
  runId: string,
  step: number,
  keys: readonly number[],
): Promise<Map<number, number>> {
  const { rows } = await db.query<{ key: number; index: number }>(
    `select given.key, b.index from unnest($3::bigint[]) as given(key), lateral (
       select index from rowmill.blockers where run_id = $1 and step = $2 and key = given.key order by index limit 1) b`,
    [runId, step, keys],
  );
  return new Map(rows.map(({ key, index }) => [key, index]));
}
