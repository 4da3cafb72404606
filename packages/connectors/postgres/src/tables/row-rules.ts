import { literal } from './statement.ts';

/** What decides which rows a table takes, beyond what `create table … (like …)` copies. */
export interface RowRules {
  /** Those to other tables, where this user sees every row. */
  foreignKeys: ForeignKey[];
  /** What row-level security asks of a new row, if it is in force and lets any in. */
  policy: string | null;
  /** The condition that a row has a partition, if it needs one. */
  partitions: string | null;
  /** The checks that only some partitions have, each as a constraint of the whole table. */
  partitionChecks: string[];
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
  'partitionChecks', array(
    select format('constraint %I check (not %s or %s)', format('%s of %s', conname, relid),
      coalesce(pg_get_partition_constraintdef(relid), 'true'), pg_get_expr(conbin, conrelid))
    from pg_partition_tree(target) join pg_constraint c on conrelid = relid
    where level > 0 and contype = 'c' and coninhcount = 0 order by c.oid),
  'policy', (
    select '(' || string_agg(rule, ' or ' order by polname) filter (where polpermissive) || ')'
      || coalesce(' and ' || string_agg(rule, ' and ' order by polname) filter (where not polpermissive), '')
    from pg_policy, pg_get_expr(coalesce(polwithcheck, polqual), polrelid) as rule
    where polrelid = target and polcmd in ('a', '*') and row_security_active(target)
      and exists (select from unnest(polroles) as role where case when role = 0 then true else pg_has_role(role, 'usage') end)),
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
 * PL/pgSQL that refuses the record `row` as the policy and the foreign keys would. Real keys would keep people from deleting the
 * parents' rows for as long as a run is stopped, and dropping them would block the parents' readers.
 */
export function checkRow({ foreignKeys, policy }: RowRules, row: string, tableName: string): string {
  const checks = foreignKeys.map(({ name, parent, pairs, matchFull }) => {
    const values = pairs.map(([own]) => `${row}.${own}`).join(', ');
    const matches = pairs.map(([own, other]) => `parent.${other} = ${row}.${own}`).join(' and ');
    const message = `insert or update on table "${tableName}" violates foreign key constraint "${name}"`;
    return `if ${matchFull ? `num_nonnulls(${values}) > 0` : `num_nulls(${values}) = 0`}
        and not exists (select from ${parent} as parent where ${matches}) then
      raise foreign_key_violation using message = ${literal(message)};
    end if;`;
  });
  if (policy) {
    const message = `new row violates row-level security policy for table "${tableName}"`;
    checks.unshift(`if not exists (select from (select ${row}.*) as "${tableName.replaceAll('"', '""')}" where ${policy}) then
      raise check_violation using message = ${literal(message)};
    end if;`);
  }
  return checks.join('\n');
}
