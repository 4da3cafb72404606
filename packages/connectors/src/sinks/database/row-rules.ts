import { literal } from './statement.ts';

/** What decides which rows a table takes, beyond what `create table … (like …)` copies. */
export interface RowRules {
  /** Those to other tables, where this user sees every row. */
  foreignKeys: ForeignKey[];
  /** The condition that a row has a partition, if it needs one. */
  partitions: string | null;
  /** The BEFORE INSERT triggers for each row. */
  triggers: RowTrigger[];
}

interface ForeignKey {
  name: string;
  parent: string;
  /** Quoted: the column here, and the parent's. */
  pairs: [string, string][];
  matchFull: boolean;
}

export interface RowTrigger {
  /** Quoted. */
  name: string;
  /** Its definition from `FOR EACH ROW` on; null if it cannot be put on another table. */
  action: string | null;
  /** Its function's text, if that is PL/pgSQL. */
  source: string | null;
}

/** A `RowRules` for the table `target`. */
export const ROW_RULES = `json_build_object(
  'foreignKeys', array(
    select json_build_object('name', conname, 'parent', format('%s.%I', relnamespace::regnamespace, relname),
      'matchFull', confmatchtype = 'f',
      'pairs', array(select array[quote_ident(here.attname), quote_ident(there.attname)]
        from unnest(conkey, confkey) as pair(own, other)
        join pg_attribute here on (here.attrelid, here.attnum) = (conrelid, own)
        join pg_attribute there on (there.attrelid, there.attnum) = (confrelid, other) order by own))
    from pg_constraint join pg_class on pg_class.oid = confrelid
    where conrelid = target and contype = 'f' and confrelid <> target and conparentid = 0
      and has_schema_privilege(relnamespace, 'usage') and has_table_privilege(confrelid, 'select')
      and not row_security_active(confrelid)
    order by conname),
  'partitions', (
    select case when count(*) > 0 then coalesce(
      string_agg(coalesce(pg_get_partition_constraintdef(relid), 'true'), ' or ' order by relid) filter (where isleaf),
      'false') end
    from pg_partition_tree(target)),
  'triggers', array(
    select json_build_object('name', quote_ident(tgname),
      'source', case when lanname = 'plpgsql' then prosrc end,
      'action', case when tgrelid = target and lanname in ('plpgsql', 'internal') and has_function_privilege(tgfoid, 'execute')
          and has_schema_privilege(pronamespace, 'usage')
        then substring(pg_get_triggerdef(t.oid) from ' FOR EACH ROW .*') end)
    from pg_trigger t join pg_proc p on p.oid = tgfoid join pg_language l on l.oid = prolang
    -- The lowest three bits of tgtype are ROW, BEFORE and INSERT.
    where tgtype & 7 = 7 and tgenabled in ('O', 'A')
      and (tgrelid = target or tgparentid = 0 and tgrelid in (select relid from pg_partition_tree(target)))
    order by t.oid))`;

/**
 * PL/pgSQL that refuses the record `row` as the foreign keys would. Real ones would keep people from deleting the
 * parents' rows for as long as a run is stopped, and dropping them would block the parents' readers.
 */
export function checkParents({ foreignKeys }: RowRules, row: string, tableName: string): string {
  const checks = foreignKeys.map(({ name, parent, pairs, matchFull }) => {
    const values = pairs.map(([own]) => `${row}.${own}`).join(', ');
    const matches = pairs.map(([own, other]) => `parent.${other} = ${row}.${own}`).join(' and ');
    const message = `insert or update on table "${tableName}" violates foreign key constraint "${name}"`;
    return `if ${matchFull ? `num_nonnulls(${values}) > 0` : `num_nulls(${values}) = 0`}
        and not exists (select from ${parent} as parent where ${matches}) then
      raise foreign_key_violation using message = ${literal(message)};
    end if;`;
  });
  return checks.join('\n');
}
