import type { Connection, FailurePlace } from '@rowmill/core';
import type { FailureRow } from './failures.ts';

/** Where a record first failed: that run's `seq`, and its index there. Records of one job are ordered by it. */
export interface Identity {
  originSeq: number;
  originIndex: number;
}

interface Traced extends Identity, FailurePlace {
  /** Its key in the run that was asked about; null unless it kept one from an earlier run. */
  askedKey: string | null;
}

/** A failed record that nobody has. `runId` and `index` are those of its latest failure. */
export interface OpenRecord extends Traced, Pick<FailureRow, 'position' | 'step' | 'key' | 'inAggregator'> {
  state: 'open';
  /** The length of what was kept of it, which `selectKeptRecords` gives. */
  bytes: number;
  /** The steps whose writes for it had been committed before that run, or by a later one that was cancelled. */
  written: string[];
}

/** What has become of a failed record. One that is `held` is in a run that has yet to finish it. */
export type Standing = OpenRecord | (Traced & { state: 'done' | 'held' });

/**
 * The standing of each of these records; undefined for one that is not known to have failed in a run of the job.
 * The claims of the run `loading` do not count.
 */
export async function selectStandings(
  db: Connection,
  job: string,
  records: readonly (FailurePlace | undefined)[],
  loading = '',
): Promise<(Standing | undefined)[]> {
  // Each `offset 0` holds the planner to an index probe: these tables grow faster than their statistics.
  const { rows } = await db.query<Standing & { place: number }>(
    `select place::int - 1 as place, asked.key as "askedKey", origin.*, holder.run_id as "runId", holder.index,
       case when f.record is not null then 'open' when last.outcome = 'done' then 'done' else 'held' end as state,
       coalesce(last.written, '{}') as written, f.position, f.step, f.key, f.in_aggregator as "inAggregator",
       octet_length(f.record) as bytes
     from unnest($2::text[], $3::bigint[]) with ordinality as given(run_id, index, place)
     cross join lateral (select seq from rowmill.runs where id = given.run_id and job = $1 and loaded offset 0) run
     cross join lateral (
       select key from rowmill.failures
       where run_id = given.run_id and index = given.index and record is not null and not untraceable offset 0) asked
     left join lateral (
       select * from rowmill.claims where run_id = given.run_id and index = given.index offset 0) own on true
     cross join lateral (
       select coalesce(own.origin_seq, run.seq) as "originSeq", coalesce(own.origin_index, given.index) as "originIndex") origin
     left join lateral (
       select * from rowmill.claims where origin_seq = origin."originSeq" and origin_index = origin."originIndex"
         and run_id <> $4 order by id desc limit 1) last on true
     cross join lateral (
       select case when last.outcome = 'dropped' then last.from_run else coalesce(last.run_id, given.run_id) end as run_id,
         case when last.outcome = 'dropped' then last.from_index else coalesce(last.index, given.index) end as index) holder
     left join lateral (
       select * from rowmill.failures where run_id = holder.run_id and index = holder.index and record is not null
         and (select loaded from rowmill.runs where id = holder.run_id) offset 0) f on true`,
    [job, records.map((record) => record?.runId), records.map((record) => record?.index), loading],
  );
  const standings = new Array<Standing | undefined>(records.length).fill(undefined);
  for (const { place, ...standing } of rows) standings[place] = standing;
  return standings;
}

export interface NewClaim {
  /** The record's index in the run that claims it. It is negative if the filter has dropped it, or a new version replaces it. */
  index: number;
  from: Identity & FailurePlace;
  written: string[];
}

/** False when another run has just claimed one of the records. */
export async function insertClaims(tx: Connection, runId: string, claims: readonly NewClaim[]): Promise<boolean> {
  if (claims.length === 0) return true;
  const rows = claims.map(({ index, from, written }) => [
    index,
    from.originSeq,
    from.originIndex,
    from.runId,
    from.index,
    written,
  ]);
  const { rowCount } = await tx.query(
    `insert into rowmill.claims (run_id, index, origin_seq, origin_index, from_run, from_index, written)
     select $1, (c ->> 0)::bigint, (c ->> 1)::bigint, (c ->> 2)::bigint, c ->> 3, (c ->> 4)::bigint,
       array(select jsonb_array_elements_text(c -> 5))
     from jsonb_array_elements($2::text::jsonb) as c on conflict do nothing`,
    [runId, JSON.stringify(rows)],
  );
  return rowCount === claims.length;
}

/** For a load that did not finish. */
export async function deleteClaims(db: Connection, runId: string): Promise<void> {
  await db.query('delete from rowmill.claims where run_id = $1', [runId]);
}

/** The identities of those of these records that the run has claimed, by index. */
export async function selectIdentities(db: Connection, runId: string, indexes: readonly number[]) {
  const { rows } = await db.query<Identity & { index: number }>(
    `select c.* from unnest($2::bigint[]) as given(index) cross join lateral (
       select index, origin_seq as "originSeq", origin_index as "originIndex" from rowmill.claims
       where run_id = $1 and index = given.index offset 0) c`,
    [runId, indexes],
  );
  return new Map<number, Identity>(rows.map((row) => [row.index, row]));
}

const CLAIMED_SINCE = `select from rowmill.claims
  where origin_seq = c.origin_seq and origin_index = c.origin_index and id > c.id offset 0`;

/** SQL: the record of the claim `c` has not failed again, and no run has claimed it since. */
const UNSETTLED = `c.outcome is distinct from 'done'
  and not exists (select from rowmill.failures where run_id = c.run_id and index = c.index offset 0)
  and not exists (${CLAIMED_SINCE})`;

/** Gives up records that the run has not finished. They have got through the steps `written`. */
export async function dropClaims(
  tx: Connection,
  runId: string,
  indexes: readonly number[],
  written: readonly string[],
) {
  await tx.query(
    `update rowmill.claims c set outcome = 'dropped', written = array(select distinct unnest(written || $3::text[]))
     where run_id = $1 and index = any($2::bigint[]) and ${UNSETTLED}`,
    [runId, indexes, written],
  );
}

/**
 * Marks the run's claimed records as done, apart from those that failed again or are `unfinished`, and counts each as
 * resolved in every run in which it had failed.
 */
export async function resolveClaims(tx: Connection, runId: string, unfinished: readonly number[]): Promise<void> {
  // Not a join, which the planner would make quadratic for a run that its statistics do not have.
  await tx.query(
    `with done as (
       update rowmill.claims c set outcome = 'done'
       where ctid = any(array(
         select (select ctid from rowmill.claims where run_id = $1 and index = finished.index)
         from (select index from rowmill.claims where run_id = $1 except select unnest($2::bigint[])) finished))
         and ${UNSETTLED}
       returning origin_seq, origin_index
     ), failed_in as (
       select r.id from done join rowmill.runs r on r.seq = done.origin_seq
       where not exists (select from rowmill.failures where run_id = r.id and index = done.origin_index and half_done offset 0)
       union all
       select earlier.run_id from done cross join lateral (
         select run_id from rowmill.claims c
         where origin_seq = done.origin_seq and origin_index = done.origin_index and run_id <> $1
           and exists (select from rowmill.failures where run_id = c.run_id and index = c.index and not half_done)
         offset 0) earlier
     )
     update rowmill.runs r set resolved = least(failed, resolved + counted.records)
     from (select id, count(*) as records from failed_in group by id) counted where r.id = counted.id`,
    [runId, unfinished],
  );
}

/** How many of the records that a stopped run has not finished have been claimed by another since. */
export async function countLostClaims(db: Connection, runId: string): Promise<number> {
  const { rows } = await db.query<{ count: number }>(
    `select count(*) from rowmill.claims c where run_id = $1 and outcome is distinct from 'done' and exists (${CLAIMED_SINCE})
       and not exists (select from rowmill.failures where run_id = $1 and index = c.index and not half_done offset 0)`,
    [runId],
  );
  return rows[0]?.count ?? 0;
}

/** For a run that is about to be purged, while runs in which its claimed records had failed are still there. */
export async function markUntraceable(db: Connection, runId: string): Promise<void> {
  await db.query(
    `update rowmill.failures set untraceable = true where (run_id, index) in (
       select r.id, own.origin_index from rowmill.claims own join rowmill.runs r on r.seq = own.origin_seq
       where own.run_id = $1 and own.outcome is distinct from 'dropped'
       union all
       select c.run_id, c.index from rowmill.claims own join rowmill.claims c using (origin_seq, origin_index)
       where own.run_id = $1 and own.outcome is distinct from 'dropped' and c.id < own.id)`,
    [runId],
  );
}
