import { type AddValue, BEGINNING, type Query, type Reader, type Scale, UserError } from '@rowmill/core';
import { firstRow, subquery, valuesAround } from '@rowmill/sql';

const ZONED = 'timestamp with time zone';
const TIMES = [ZONED, 'timestamp without time zone', 'date'];
const INTEGERS = ['smallint', 'integer', 'bigint'];
const HAS_OFFSET = /:\d\d(\.\d+)?(Z|[+-][\d:]+)( BC)?$/;

/**
 * The earliest time without a zone that a writer can stamp from now on. Writers may use UTC, the database's zone or the
 * job's, and a zone's clock may be about to go back.
 */
const LOCAL_CLOCK = `(
  select min((now() + ahead) at time zone zone - ahead)
  from pg_catalog.pg_settings, unnest(array['UTC', reset_val, setting]) as zone,
    unnest(array[interval '0', interval '2 hours']) as ahead
  where name = 'TimeZone')`;

export async function scaleOf(reader: Reader, query: Query, name: string): Promise<Scale> {
  const column = reader.identifier(name);
  const type = await comparedType(reader, query, name);
  const isTime = TIMES.includes(type);
  const position = (value: string): string =>
    `coalesce(${isTime ? `extract(epoch from ${value})` : value}::numeric, 'NaN')::text`;

  /** For a column with a zone, a time without one is in UTC. */
  function stored(value: string, add: AddValue): string {
    const parameter = add(value === BEGINNING ? null : value);
    if (HAS_OFFSET.test(value)) return `${parameter}::timestamptz::${type}`;
    return type === ZONED ? `(${parameter}::timestamp at time zone 'UTC')` : `${parameter}::${type}`;
  }

  return {
    isTime,
    position: position(column),
    stored,
    positionOf: async (value) =>
      (await firstRow(reader, `select ${position(stored(value, () => '$1'))} as position`, [value])).position,
    async measure(current, overlap) {
      const { values, add } = valuesAround(reader, query);
      const [value, since] = [stored(current.value, add), stored(current.since, add)];
      const clock = type === ZONED ? 'now()' : LOCAL_CLOCK;
      const start = isTime
        ? `case when top is not null then least(top, ${clock}) - ${add(overlap)}::float8 * interval '1 millisecond' end`
        : `top - ${add(overlap)}::numeric`;
      // NaN and infinity sort above every number, and would hide them all.
      const finite = type === 'numeric' ? `where ${column} < 'infinity'` : '';
      const found = await firstRow(
        reader,
        `select greatest(${value}, top) as value, greatest(${since}, (${start})::${type}) as since
         from (select max(${column}) as top from ${subquery(query)} ${finite}) as highest`,
        values,
      );
      return { value: found.value ?? BEGINNING, since: found.since ?? BEGINNING };
    },
  };
}

/** The type in which values are compared with the column. */
async function comparedType(reader: Reader, query: Query, name: string): Promise<string> {
  // `coalesce` looks through a domain.
  const typeOf = `pg_typeof(coalesce((select ${reader.identifier(name)} from ${subquery(query)} limit 0), null))`;
  const { type } = await firstRow(reader, `select ${typeOf}::text as type`, query.values);
  if (TIMES.includes(type) || type === 'numeric') return type;
  if (INTEGERS.includes(type)) return 'bigint';
  throw new UserError(
    'input',
    `sql: the watermark "${name}" must be a timestamp, date, integer or numeric column, but is ${type}. Cast it in the query.`,
  );
}
