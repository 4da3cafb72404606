import type { Connection } from '@rowmill/postgres';
import type { Prepared } from './prepared.ts';
import type { Run } from './runs.ts';
import type { Task } from './tasks.ts';

/** What the ledger knows of one of a job's databases. */
export interface JobDatabase {
  /** The ledger's own id, which its receipts carry. */
  ledger: string;
  /** The newest receipt, which the database must still have. */
  receipt: string | null;
  doubt: 'raised' | 'accepted' | null;
}

export async function selectJobDatabase(db: Connection, job: string, slot: string): Promise<JobDatabase> {
  const { rows } = await db.query<JobDatabase>(
    'select l.id as ledger, d.receipt, d.doubt from rowmill.ledger l left join rowmill.job_databases d on job = $1 and slot = $2',
    [job, slot],
  );
  return rows[0] as JobDatabase;
}

/**
 * Receipts are deleted by series, and only once no more can join theirs. So a deletion does no harm however late it comes,
 * as from a process that was frozen. A run's work up to each of its endings is one series. Each receipt of a completion
 * is a series by itself.
 */
export function seriesOf({ id, endings }: Run, { kind }: Task, receipt: string): string {
  return `${id}/${kind === 'complete' ? receipt.slice(0, 12) : endings}`;
}

export async function saveNewestReceipt(
  tx: Connection,
  job: string,
  series: string,
  { slot, receipt }: Prepared,
): Promise<void> {
  await tx.query(
    `insert into rowmill.job_databases as d (job, slot, receipt, run_id, runs) values ($1, $2, $3, $4, array[$4])
     on conflict (job, slot) do update set receipt = $3, run_id = $4, runs = array_remove(d.runs, $4) || $4::text`,
    [job, slot, receipt, series],
  );
}

export async function saveDoubt(db: Connection, job: string, slot: string, doubt: JobDatabase['doubt']): Promise<void> {
  await db.query(
    `insert into rowmill.job_databases (job, slot, doubt) values ($1, $2, $3) on conflict (job, slot) do update set doubt = $3`,
    [job, slot, doubt],
  );
}

export async function acceptDoubts(db: Connection, job: string): Promise<void> {
  await db.query(`update rowmill.job_databases set doubt = 'accepted' where job = $1 and doubt = 'raised'`, [job]);
}

/** From now on, the database as it is counts as the right one. `missing` is the receipt that it was found to lack. */
export async function clearDoubt(db: Connection, job: string, slot: string, missing: string | null): Promise<void> {
  await db.query(
    'update rowmill.job_databases set doubt = null, receipt = nullif(receipt, $3) where job = $1 and slot = $2',
    [job, slot, missing],
  );
}

/** The series that no receipt can join, and whose outcomes have all been applied. */
export async function selectSpentSeries(db: Connection, job: string, slot: string): Promise<string[]> {
  const { rows } = await db.query<{ series: string }>(
    `select series from rowmill.job_databases, unnest(runs) as series where job = $1 and slot = $2 and not exists (
       select from rowmill.runs r where id = split_part(series, '/', 1) and series = id || '/' || endings
         and (status <> 'completing' or exists (select from rowmill.tasks where run_id = r.id and receipt is not null)))`,
    [job, slot],
  );
  return rows.map(({ series }) => series);
}

/** The series of the newest receipt stays listed, as does that of `kept`, the receipt that was not deleted. */
export async function forgetSeries(
  db: Connection,
  job: string,
  slot: string,
  series: string,
  kept: string | null,
): Promise<void> {
  await db.query(
    `update rowmill.job_databases set runs = array_remove(runs, $3)
     where job = $1 and slot = $2 and run_id <> $3 and receipt is not distinct from $4`,
    [job, slot, series, kept],
  );
}
