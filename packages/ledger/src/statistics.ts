import type { Postgres } from '@rowmill/postgres';

/**
 * Analyzes the ledger's tables that have doubled since their last ANALYZE. Until then a connection keeps its cached
 * plans, and the plan for a small table is a sequential scan. Autovacuum could take a minute longer. Rows are compared
 * as well as pages, because the last ANALYZE may have run before most rows were committed.
 */
export async function analyzeGrownTables(database: Postgres): Promise<void> {
  const { rows } = await database.housekeeping.query<{ name: string }>(
    `select format('rowmill.%I', relname) as name from pg_class
     where oid = any(array(
         select objid from pg_depend
         where refclassid = 'pg_namespace'::regclass and refobjid = 'rowmill'::regnamespace and classid = 'pg_class'::regclass))
       and case when relkind = 'r' and not starts_with(relname, 'stage_') and pg_has_role(relowner, 'usage')
         then pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages + 8
           or pg_stat_get_live_tuples(oid) > 2 * reltuples + 500 end`,
  );
  for (const { name } of rows) await database.exec(`analyze (skip_locked) ${name}`);
}
