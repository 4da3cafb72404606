import { UserError } from '@rowmill/core';
import type { Connection } from '@rowmill/postgres';

/**
 * Postgres grants these rights to everyone by default, and they let a user stop only its own sessions. Without them, a
 * step's timeout could not cancel its query, and a dead process's tasks would never be reclaimed.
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
    "The ledger's database user cannot see or stop its own sessions. Have an administrator run: " +
      rows.map(({ statement }) => statement).join(' '),
  );
}
