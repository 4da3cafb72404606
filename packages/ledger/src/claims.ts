import type { FailurePlace } from '@rowmill/core';
import type { Connection } from '@rowmill/postgres';
import type { FailureRow } from './failures.ts';

/** Where a record first failed: that run's `seq`, and the record's index in the run. It orders a job's records. */
export interface Identity {
  originSeq: number;
  originIndex: number;
}

interface Traced extends Identity, FailurePlace {
  /** The record's key in the run that was asked about; null unless the key was inherited from an earlier run. */
  askedKey: string | null;
}

/** A failed record that no run has claimed. `runId` and `index` are those of its latest failure. */
export interface OpenRecord extends Traced, Pick<FailureRow, 'position' | 'step' | 'key' | 'inAggregator'> {
  state: 'open';
  /** The size of the stored record, which `selectKeptRecords` returns. */
  bytes: number;
  /** The steps that committed writes for the record before that run, or in a later run that was cancelled. */
  written: string[];
}

/** The present state of a failed record. A `claimed` record is in a run that has not finished it. */
export type Standing = OpenRecord | (Traced & { state: 'done' | 'claimed' });

/**
 * The standing of each record, or undefined if no run of the job is known to have failed it. Claims made by the run
 * `loading` are ignored.
 */
export async function selectStandings(
  db: Connection,
  job: string,
  records: readonly (FailurePlace | undefined)[],
  loading = '',
): Promise<(Standing | undefined)[]> {
  // Each `offset 0` forces an index lookup per row. These tables grow faster than their statistics.
  const { rows } = await db.query<Standing & { place: number }>(
    `select place::int - 1 as place, asked.key as "askedKey", origin.*, latest.run_id as "runId", latest.index,
       case when f.record is not null then 'open' when last.outcome = 'done' then 'done' else 'claimed' end as state,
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
         case when last.outcome = 'dropped' then last.from_index else coalesce(last.index, given.index) end as index) latest
     left join lateral (
       select * from rowmill.failures where run_id = latest.run_id and index = latest.index and record is not null
         and (select loaded from rowmill.runs where id = latest.run_id) offset 0) f on true`,
    [job, records.map((record) => record?.runId), records.map((record) => record?.index), loading],
  );
  const standings = new Array<Standing | undefined>(records.length).fill(undefined);
  for (const { place, ...standing } of rows) standings[place] = standing;
  return standings;
}

export interface NewClaim {
  /**
   * The record's index in the claiming run. Negative if the filter dropped the record, or a newer version replaces it.
   */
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

/** Undoes the claims of a load that did not finish. */
export async function deleteClaims(db: Connection, runId: string): Promise<void> {
  await db.query('delete from rowmill.claims where run_id = $1', [runId]);
}

/** By index, the identity of each of these records that the run has claimed. */
export async function selectIdentities(
  db: Connection,
  runId: string,
  indexes: readonly number[],
): Promise<Map<number, Identity>> {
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
const UNRESOLVED = `c.outcome is distinct from 'done'
  and not exists (select from rowmill.failures where run_id = c.run_id and index = c.index offset 0)
  and not exists (${CLAIMED_SINCE})`;

/** Releases the claims on records that the run has not finished. `written` are the steps that have written for them. */
export async function dropClaims(
  tx: Connection,
  runId: string,
  indexes: readonly number[],
  written: readonly string[],
): Promise<void> {
  await tx.query(
    `update rowmill.claims c set outcome = 'dropped', written = array(select distinct unnest(written || $3::text[]))
     where run_id = $1 and index = any($2::bigint[]) and ${UNRESOLVED}`,
    [runId, indexes, written],
  );
}

/**
 * Marks the run's claimed records as done, except those that failed again or are `unfinished`. Each then counts as
 * resolved in every run in which it had failed.
 */
export async function resolveClaims(tx: Connection, runId: string, unfinished: readonly number[]): Promise<void> {
  // Not a join: without statistics for this run, the planner would choose a quadratic plan.
  await tx.query(
    `with done as (
       update rowmill.claims c set outcome = 'done'
       where ctid = any(array(
         select (select ctid from rowmill.claims where run_id = $1 and index = finished.index)
         from (select index from rowmill.claims where run_id = $1 except select unnest($2::bigint[])) finished))
         and ${UNRESOLVED}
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

/** Counts a stopped run's unfinished records that another run has claimed since. */
export async function countLostClaims(db: Connection, runId: string): Promise<number> {
  const { rows } = await db.query<{ count: number }>(
    `select count(*) from rowmill.claims c where run_id = $1 and outcome is distinct from 'done' and exists (${CLAIMED_SINCE})
       and not exists (select from rowmill.failures where run_id = $1 and index = c.index and not half_done offset 0)`,
    [runId],
  );
  return rows[0]?.count ?? 0;
}

/**
 * Call before purging a run. Its claims will be deleted, so the earlier failures of those records must not look open.
 */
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
