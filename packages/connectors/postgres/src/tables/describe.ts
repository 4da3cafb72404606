import { JobError, suggestNearest, type Table } from '@rowmill/core';
import type { Connection } from '../driver/connection.ts';

/** `offset 0` keeps the planner from scanning all types for each column. */
const DESCRIBE = `
  select format('%s.%I', c.relnamespace::regnamespace, c.relname) as sql, c.relname as "bareName",
    not row_security_active(c.oid) as "takesText",
    (select coalesce(json_agg(array(
        select attname from pg_attribute where attrelid = c.oid and attnum = any(i.indkey[0:i.indnkeyatts - 1])
      )), '[]') from pg_index i where i.indrelid = c.oid and i.indisunique and i.indexprs is null) as "uniqueKeys",
    (select coalesce(json_agg(json_build_object(
        'name', a.attname, 'sql', quote_ident(a.attname), 'type', base.type, 'array', base.is_array,
        'notNull', a.attnotnull, 'identity', a.attidentity <> '', 'generated', a.attgenerated <> '',
        'local', case when base.name in ('date', 'timestamp')
          then json_build_object('timeZone', current_setting('TimeZone'), 'dayOnly', base.name = 'date') end,
        'zone', case when base.name = 'timestamptz' then current_setting('TimeZone') end,
        'moneyMark', money.mark,
        'fallback', case
          when a.attidentity <> '' then format('nextval(%L)', pg_get_serial_sequence(c.oid::regclass::text, a.attname))
          else coalesce(
            (select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = c.oid and adnum = a.attnum),
            (select pg_get_expr(typdefaultbin, 0) from pg_type where oid = a.atttypid)) end,
        'kind', case
          when base.category = 'S' then 'text'
          when base.name in ('int2', 'int4', 'int8') then 'integer'
          when base.name = 'numeric' and base.typmod >= 4 and (base.typmod - 4) & 65535 = 0 then 'integer'
          when base.name = 'money' and money.mark is distinct from '.' then 'money'
          when base.name in ('numeric', 'float4', 'float8', 'money') then 'decimal'
          when base.name in ('date', 'timestamp', 'timestamptz') then 'date'
          when base.name in ('json', 'jsonb') then 'json'
          when base.name = 'bytea' then 'bytes'
          else 'other' end
      ) order by a.attnum), '[]')
      from pg_attribute a, lateral (
        with recursive layers(id, typmod, array_type, depth) as (
          select a.atttypid, a.atttypmod, null::oid, 0
          union all
          select case t.typtype when 'd' then t.typbasetype else t.typelem end, greatest(typmod, t.typtypmod),
            coalesce(array_type, case when t.typtype <> 'd' then t.oid end), depth + 1
          from layers, lateral (select * from pg_type where oid = id offset 0) t
          where t.typtype = 'd' or t.typinput = 'pg_catalog.array_in'::regproc
        )
        select t.typname as name, t.typcategory as category, typmod, array_type is not null as is_array,
          format_type(coalesce(array_type, id), -1) as type
        from (select * from layers order by depth desc limit 1) deepest join pg_type t on t.oid = id
      ) base
      where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped) as columns
  from pg_class c, substring(0.5::money::text from '0([^0-9])5') as money(mark)
  where c.oid = coalesce(to_regclass($1), to_regclass($2)) and c.relkind in ('r', 'p', 'f')`;

const QUALIFIED_NAME = /^(?:("(?:[^"\0]|"")+"|[^."\0]+)\.)?("(?:[^"\0]|"")+"|[^."\0]+)$/;

/** Finds `table` or `schema.table` as written, or else in lower case, as SQL would read it. */
export async function describeTable(connection: Connection, name: string): Promise<Table> {
  const parts = QUALIFIED_NAME.exec(name)?.slice(1).filter(Boolean) ?? [];
  if (parts.length > 0) {
    const spell = (fold: (part: string) => string) =>
      parts.map((part) => (part.startsWith('"') ? part : `"${fold(part)}"`)).join('.');
    const { rows } = await connection.query<Omit<Table, 'name'>>(DESCRIBE, [
      spell((part) => part),
      spell((part) => part.toLowerCase()),
    ]);
    if (rows[0]) return { ...rows[0], name };
  }
  throw new JobError(`There is no table "${name}".${suggestNearest(name, await listTables(connection))}`);
}

async function listTables(connection: Connection): Promise<string[]> {
  const { rows } = await connection.query<{ name: string }>(
    `select case when pg_table_is_visible(c.oid) then c.relname::text else n.nspname || '.' || c.relname end as name
     from pg_class c join pg_namespace n on n.oid = c.relnamespace
     where c.relkind in ('r', 'p', 'f') and n.nspname !~ '^(pg_|information_schema$|rowmill)'`,
  );
  return rows.map((row) => row.name);
}
