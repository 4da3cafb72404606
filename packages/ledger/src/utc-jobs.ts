import type { Connection } from '@rowmill/postgres';

export interface DatabaseZone {
  name: string;
  /** The zone's offset has been zero for the past year, whatever its name. */
  likeUtc: boolean;
}

/** The database's time zone, if an earlier version of Rowmill ran this job in UTC regardless of that zone. */
export async function selectZoneIfUtcJob(db: Connection, job: string): Promise<DatabaseZone | undefined> {
  const { rows } = await db.query<DatabaseZone>(
    `select current_setting('TimeZone') as name,
       (select bool_and(extract(timezone from at) = 0)
        from generate_series(now() - interval '1 year', now(), '1 month') as at) as "likeUtc"
     from rowmill.utc_jobs where name = $1`,
    [job],
  );
  return rows[0];
}

export async function deleteUtcJob(db: Connection, job: string): Promise<void> {
  await db.query('delete from rowmill.utc_jobs where name = $1', [job]);
}
