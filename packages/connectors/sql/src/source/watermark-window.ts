import { type AnyRow, BEGINNING, UserError, type Watermark } from '@rowmill/core';

/** A job's query, and the database that it is for. */
export interface Query {
  text: string;
  values: readonly unknown[];
  cursor(text: string, values: readonly unknown[]): AsyncIterable<AnyRow[]>;
}

export interface Tracking {
  column: string;
  key: string[];
  overlap: number | undefined;
}

/** The watermark column in SQL. All arithmetic on it happens in Postgres, which keeps every digit. */
export interface Scale {
  column: string;
  /** The type in which values are compared with it. */
  type: string;
  isTime: boolean;
}

const DEFAULT_OVERLAP = 60_000;

const ZONED = 'timestamp with time zone';
const TIMES = [ZONED, 'timestamp without time zone', 'date'];
const INTEGERS = ['smallint', 'integer', 'bigint'];

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** The query as something to select from. It may end in a comment. */
export function subquery(query: Query): string {
  return `(${query.text}\n) as source`;
}

/** Gives `$n` for each further value of a statement around the query. */
export function parameters(query: Query): { values: unknown[]; add(value: unknown): string } {
  const values = [...query.values];
  return { values, add: (value) => `$${values.push(value)}` };
}

export function positionOf({ isTime }: Scale, expression: string): string {
  return `coalesce(${isTime ? `extract(epoch from ${expression})` : expression}::numeric, 'NaN')::text`;
}

export async function findScale(query: Query, tracking: Tracking): Promise<Scale> {
  const column = identifier(tracking.column);
  // `coalesce` looks through a domain.
  const typeOf = `pg_typeof(coalesce((select ${column} from ${subquery(query)} limit 0), null))`;
  const { type } = await firstRow(query, `select ${typeOf}::text as type`, query.values);
  if (TIMES.includes(type) || type === 'numeric') return { column, type, isTime: type !== 'numeric' };
  if (INTEGERS.includes(type)) return { column, type: 'bigint', isTime: false };
  throw new UserError(
    'input',
    `sql: the watermark "${tracking.column}" must be a timestamp, date, integer or numeric column, but is ${type}. ` +
      'Cast it in the query.',
  );
}

const HAS_OFFSET = /:\d\d(\.\d+)?(Z|[+-][\d:]+)( BC)?$/;

/** SQL for a stored value, which a person may have typed. For a column with a zone, a time without one is in UTC. */
export function storedValue({ type }: Scale, value: string, add: (value: unknown) => string): string {
  const parameter = add(value === BEGINNING ? null : value);
  if (HAS_OFFSET.test(value)) return `${parameter}::timestamptz::${type}`;
  return type === ZONED ? `(${parameter}::timestamp at time zone 'UTC')` : `${parameter}::${type}`;
}

/**
 * The earliest time without a zone that a writer can stamp from now on. Writers may use UTC, the database's zone or the
 * job's, and a zone's clock may be about to go back.
 */
const LOCAL_CLOCK = `(
  select min((now() + ahead) at time zone zone - ahead)
  from pg_catalog.pg_settings, unnest(array['UTC', reset_val, setting]) as zone,
    unnest(array[interval '0', interval '2 hours']) as ahead
  where name = 'TimeZone')`;

/**
 * The highest value so far, and where the next run could start: `overlap` before that. The start never passes the
 * clock, or one row stamped with next year would hide every change until then.
 */
export async function measure(
  query: Query,
  tracking: Tracking,
  scale: Scale,
  current: Watermark,
): Promise<{ value: string; since: string }> {
  const { column, type, isTime } = scale;
  const { values, add } = parameters(query);
  const [value, since] = [current.value, current.since].map((stored) => storedValue(scale, stored, add));
  const overlap = add(tracking.overlap ?? DEFAULT_OVERLAP);
  const clock = type === ZONED ? 'now()' : LOCAL_CLOCK;
  const start = isTime
    ? `case when top is not null then least(top, ${clock}) - ${overlap}::float8 * interval '1 millisecond' end`
    : `top - ${overlap}::numeric`;
  // NaN and infinity sort above every number, and would hide them all.
  const finite = type === 'numeric' ? `where ${column} < 'infinity'` : '';

  const found = await firstRow(
    query,
    `select greatest(${value}, top) as value, greatest(${since}, (${start})::${type}) as since
     from (select max(${column}) as top from ${subquery(query)} ${finite}) as highest`,
    values,
  );
  return { value: found.value ?? BEGINNING, since: found.since ?? BEGINNING };
}

export async function findPosition(query: Query, scale: Scale, value: string): Promise<string> {
  if (value === BEGINNING) return BEGINNING;
  const position = positionOf(
    scale,
    storedValue(scale, value, () => '$1'),
  );
  return (await firstRow(query, `select ${position} as position`, [value])).position;
}

export async function firstRow(query: Query, text: string, values: readonly unknown[]): Promise<AnyRow> {
  const rows: AnyRow[] = [];
  for await (const page of query.cursor(text, values)) rows.push(...page);
  return rows[0] as AnyRow;
}
