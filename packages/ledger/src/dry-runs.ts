// A dry run has a throwaway ledger. These carry what it needs between that one and the real one.
import type { Connection } from '@rowmill/postgres';

async function copyRows(from: Connection, to: Connection, table: string, where = 'true', values: string[] = []) {
  const { rows } = await from.query<{ json: string }>(
    `select coalesce(json_agg(t), '[]')::text as json from rowmill.${table} t where ${where}`,
    values,
  );
  await to.query(
    `insert into rowmill.${table} overriding system value
     select * from json_populate_recordset(null::rowmill.${table}, $1::text::json)`,
    [rows[0]?.json],
  );
}

/** Copies the names of all jobs, and one job's watermarks with their ids. The keys that those remember stay behind. */
export async function copyJob(real: Connection, throwaway: Connection, job: string): Promise<void> {
  await copyRows(real, throwaway, 'jobs');
  await copyRows(real, throwaway, 'watermarks', 'job = $1', [job]);
  await throwaway.query(
    `select setval(pg_get_serial_sequence('rowmill.watermarks', 'id'), max(id)) from rowmill.watermarks`,
  );
}

export interface InputDigests {
  params: string;
  checkedParams: string | null;
  firstRecords: string[] | null;
}

export async function selectInputDigests(db: Connection, runId: string): Promise<InputDigests | undefined> {
  const { rows } = await db.query<InputDigests>(
    `select params, checked_params as "checkedParams", first_records as "firstRecords"
     from rowmill.input_hashes where run_id = $1`,
    [runId],
  );
  return rows[0];
}

/** False if the job has had no input that could be this one, which then need not be read for its hash. */
export async function hasSimilarInput(db: Connection, job: string, { firstRecords }: InputDigests): Promise<boolean> {
  const { rowCount } = await db.query(
    `select from rowmill.input_hashes where job = $1 and not undone
       and (coalesce(cardinality(first_records), 0) = 0 or cardinality($2::text[]) = 0 or first_records && $2) limit 1`,
    [job, firstRecords ?? []],
  );
  return rowCount > 0;
}
