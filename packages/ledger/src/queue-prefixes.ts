import { randomBytes } from 'node:crypto';
import type { Connection, Postgres } from '@rowmill/postgres';
import { inTransaction } from '@rowmill/postgres';

interface StoredPrefix {
  prefix: string;
  /** Nothing needs writing, or the server is a read-only standby. */
  current: boolean;
  /** The prefix was made for this database, and did not come with a copy. */
  own: boolean;
}

/**
 * The key prefix that separates this database's queues from those of other databases on the same Redis, including
 * copies of this one. `address` is where this process reaches the database.
 *
 * From inside, a restored snapshot looks like a restart or a failover, so the address decides. A restarted server at an
 * unknown address counts as a copy, unless processes that use the prefix are connected to it.
 */
export async function queuePrefix(database: Postgres, address: string): Promise<string> {
  const origin = await originOf(database);
  const known = await selectPrefix(database, address, origin);
  if (known?.current) return known.prefix;

  return inTransaction(database, async (tx) => {
    await tx.exec('lock table rowmill.queue_prefixes in exclusive mode');
    const stored = await selectPrefix(tx, address, origin);
    const prefix = stored?.own ? stored.prefix : randomBytes(6).toString('hex');
    await tx.query('delete from rowmill.queue_prefixes where address = $1 or prefix <> $2', [address, prefix]);
    await tx.query('insert into rowmill.queue_prefixes values ($1, $2, pg_postmaster_start_time(), $3)', [
      address,
      origin,
      prefix,
    ]);
    return prefix;
  });
}

async function originOf(db: Connection): Promise<string> {
  const { rows } = await db.query<{ oid: string; permitted: boolean }>(
    `select oid::text, has_function_privilege('pg_control_system()', 'execute') as permitted
     from pg_database where datname = current_database()`,
  );
  const system = rows[0]?.permitted
    ? await db.query<{ id: string }>('select system_identifier::text as id from pg_control_system()')
    : undefined;
  return `${system?.rows[0]?.id ?? ''}/${rows[0]?.oid}`;
}

async function selectPrefix(db: Connection, address: string, origin: string): Promise<StoredPrefix | undefined> {
  const { rows } = await db.query<StoredPrefix>(
    `select prefix,
       bool_or(origin = $2 and address = $1 and same_start) or pg_is_in_recovery() as current,
       bool_or(origin = $2 and (address = $1 or same_start)) or exists (
         select from rowmill.processes join pg_stat_activity on application_name = id
         where datname = current_database()) as own
     from rowmill.queue_prefixes, lateral (select server_started_at = pg_postmaster_start_time() as same_start) server
     group by prefix`,
    [address, origin],
  );
  return rows[0];
}
