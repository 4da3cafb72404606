/** A type, seen through its domains. */
export interface BaseType {
  /** For an array, that of its items. */
  oid: number;
  array: boolean;
}

const BASE_TYPES = `
  with recursive layers(asked, oid, is_array, depth) as (
    select oid, oid, false, 0 from pg_catalog.unnest($1::oid[]) as oid
    union all
    select asked, coalesce(item.oid, t.typbasetype), is_array or item.oid is not null, depth + 1
    from layers join pg_catalog.pg_type t using (oid)
    left join pg_catalog.pg_type item on item.typarray = t.oid and item.oid = t.typelem and item.typdelim = ','
    where t.typtype = 'd' or (item.oid is not null and not is_array)
  ) select distinct on (asked) asked, oid, is_array from layers order by asked, depth desc`;

/** Enums and domains have oids of their own in each database, and so have arrays of them. `ask` gives rows of text. */
export function createCatalog(
  plain: readonly number[],
  ask: (text: string, values: unknown[]) => Promise<Record<string, string>[]>,
): (oids: number[]) => Promise<BaseType[]> {
  const known = new Map(plain.map((oid) => [oid, { oid, array: false }]));
  return async (oids) => {
    const unknown = oids.filter((oid) => !known.has(oid));
    for (const row of unknown.length > 0 ? await ask(BASE_TYPES, [unknown]) : []) {
      known.set(Number(row.asked), { oid: Number(row.oid), array: row.is_array === 't' });
    }
    return oids.map((oid) => known.get(oid) as BaseType);
  };
}
