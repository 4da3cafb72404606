import type { Connection } from '@rowmill/postgres';

/** Reserves the limiter's next free time slot, and returns the milliseconds until then. */
export async function reserveMoment(db: Connection, name: string, spacing: number): Promise<number> {
  const { rows } = await db.query<{ wait: number }>(
    `insert into rowmill.limiters as l (name, booked_until) values ($1, clock_timestamp() + $2::float8 * interval '1ms')
     on conflict (name) do update
       set booked_until = greatest(l.booked_until, clock_timestamp()) + $2::float8 * interval '1ms'
     returning extract(epoch from booked_until - clock_timestamp())::float8 * 1000 - $2::float8 as wait`,
    [name, spacing],
  );
  return Math.max(0, rows[0]?.wait ?? 0);
}
