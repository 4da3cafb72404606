import { type Connection, UserError } from '@rowmill/core';

/**
 * Postgres gives these to everyone, and they let a user stop only its own sessions. Where they have been revoked, a
 * step's timeout would not stop its query, and the work of a process that has died would never be taken back.
 */
export async function requireSessionRights(db: Connection): Promise<void> {
  const { rows } = await db.query<{ statement: string }>(
    `select format('grant select on pg_stat_activity to %I;', current_user) as statement
     where not has_table_privilege('pg_catalog.pg_stat_activity', 'select')
     union all
     select format('grant execute on function %s to %I;', oid::regprocedure, current_user) from pg_catalog.pg_proc
     where proname in ('pg_cancel_backend', 'pg_terminate_backend', 'pg_blocking_pids')
       and pronamespace = 'pg_catalog'::regnamespace and not has_function_privilege(oid, 'execute')
     order by 1`,
  );
  if (rows.length === 0) return;
  throw new UserError(
    'unavailable',
    'The user in DATABASE_URL cannot see or stop its own sessions. Have an administrator run: ' +
      rows.map(({ statement }) => statement).join(' '),
  );
}
