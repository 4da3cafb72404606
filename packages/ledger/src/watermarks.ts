import { BEGINNING, pack, type ScopeParams, unpack, type Watermark } from '@rowmill/core';
import type { Connection } from '@rowmill/postgres';

export interface WatermarkRow extends Watermark {
  id: number;
  /** The parameters that the watermark belongs to. Null until a run has used it. */
  params: ScopeParams | null;
  /** While `params` is null: the submitted parameters of the run that may use the watermark. Null allows any run. */
  meantFor: Record<string, unknown> | null;
  valuesHash: string | null;
  /** The names in `params` that the job's filter has read. */
  filterParams: string[];
}

const COLUMNS = `id, params, meant_for as "meantFor", values_hash as "valuesHash", column_name as column, value, since,
  pending, filter_params as "filterParams"`;

async function queryRows(db: Connection, text: string, values: readonly unknown[]): Promise<WatermarkRow[]> {
  const { rows } = await db.query<Omit<WatermarkRow, 'meantFor'> & { meantFor: Uint8Array | null }>(text, values);
  return rows.map((row) => ({ ...row, meantFor: row.meantFor && unpack(row.meantFor) }));
}

/** Oldest first. */
export function selectWatermarks(db: Connection, job: string): Promise<WatermarkRow[]> {
  return queryRows(db, `select ${COLUMNS} from rowmill.watermarks where job = $1 order by id`, [job]);
}

/** Inserts a watermark that no run has used yet. */
export async function insertWatermark(
  db: Connection,
  job: string,
  value = BEGINNING,
  meantFor?: Record<string, unknown>,
): Promise<WatermarkRow> {
  const [row] = await queryRows(
    db,
    `insert into rowmill.watermarks (job, value, since, meant_for) values ($1, $2, $2, $3) returning ${COLUMNS}`,
    [job, value, meantFor && pack(meantFor)],
  );
  return row as WatermarkRow;
}

/**
 * Saves the parameters that a watermark belongs to, and returns the updated row. On first use, any proposal is deleted:
 * it comes from a stopped run of an earlier Rowmill version, which may have had other parameters.
 */
export async function takeWatermark(
  db: Connection,
  id: number,
  params: ScopeParams,
  valuesHash: string | null,
): Promise<WatermarkRow> {
  const [row] = await queryRows(
    db,
    `with proposals as (
       delete from rowmill.watermark_proposals p using rowmill.watermarks w
       where p.watermark_id = w.id and w.id = $1 and w.params is null)
     update rowmill.watermarks set params = $2, values_hash = $3, meant_for = null where id = $1 returning ${COLUMNS}`,
    [id, JSON.stringify(params), valuesHash],
  );
  return row as WatermarkRow;
}

/** Adds the parameters that a run's filter has read to those that identify its watermark. */
export async function saveFilterParams(db: Connection, runId: string, params: ScopeParams): Promise<void> {
  await db.query(
    `update rowmill.watermarks set params = params || $2::jsonb, filter_params = array(select distinct unnest(filter_params || $3::text[]))
     where id in (select watermark_id from rowmill.watermark_proposals where run_id = $1)`,
    [runId, JSON.stringify(params), Object.keys(params)],
  );
}

/**
 * Makes the next run read every row at or after `value`, even rows that were read before. A run in progress no longer
 * moves the watermark.
 */
export async function resetWatermark(tx: Connection, id: number, value: string): Promise<void> {
  // This waits for a run that is ending, so that the next statement sees the rows which that run saved.
  await tx.query('delete from rowmill.watermark_proposals where watermark_id = $1', [id]);
  await tx.query(
    `with forgotten as (delete from rowmill.watermark_rows where watermark_id = $1),
       failed as (delete from rowmill.watermark_failed_keys where watermark_id = $1 and $2 = '${BEGINNING}')
     update rowmill.watermarks set column_name = null, value = $2, since = $2, pending = null where id = $1`,
    [id, value],
  );
}

export async function deleteWatermark(db: Connection, id: number): Promise<void> {
  await db.query('delete from rowmill.watermarks where id = $1', [id]);
}
