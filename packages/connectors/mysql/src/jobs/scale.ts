import { type AddValue, BEGINNING, type Query, type Reader, type Scale, UserError } from '@rowmill/core';
import { firstRow, subquery, valuesAround } from '@rowmill/sql';
import mysql2, { type FieldPacket } from 'mysql2';
import { localText, readTime } from '../driver/times.ts';

const { Types } = mysql2;
const INTEGERS = [Types.TINY, Types.SHORT, Types.INT24, Types.LONG, Types.LONGLONG];
const EPOCH = `timestamp '1970-01-01 00:00:00'`;

const inZone = (utc: string, zone: string): string => `convert_tz(${utc}, '+00:00', ${zone})`;

/**
 * The earliest time without a zone that a writer can stamp from now on. Writers may use UTC, the server's zone or the
 * job's, and a zone's clock may be about to go back.
 */
const LOCAL_CLOCK = `least(utc_timestamp(6), ${['@@time_zone', '@@global.time_zone']
  .flatMap((zone) => [0, 2].map((h) => `${inZone(`utc_timestamp(6) + interval ${h} hour`, zone)} - interval ${h} hour`))
  .join(', ')})`;

/** A `timestamp` is compared on the session's clock, so reading must not start near a change of that. */
function beforeAnyChange(utc: string): string {
  const [before, after] = ['-', '+'].map((sign) => inZone(`${utc} ${sign} interval 2 hour`, '@@time_zone'));
  return `${utc} - interval if(timestampdiff(hour, ${before}, ${after}) = 4, 0, 4) hour`;
}

const secondsOf = (time: string): string => `timestampdiff(microsecond, ${EPOCH}, ${time}) * 0.000001`;

/** Values of a `timestamp` are kept and measured in UTC. */
export function scaleOf(
  reader: Reader,
  query: Query,
  name: string,
  { fields, zone }: { fields: FieldPacket[]; zone: string },
): Scale {
  const column = reader.identifier(name);
  const type = comparedType(fields, name);
  const isTime = type.startsWith('date') || type === 'timestamp';
  const isZoned = type === 'timestamp';
  const cast = (value: string): string => `cast(${value} as ${isZoned ? 'datetime(6)' : type})`;
  const position = (number: string): string =>
    `coalesce(cast(cast(${number} as ${isTime ? 'decimal(20, 6)' : type}) as char), 'NaN')`;

  function given(value: string, add: AddValue): string {
    const time = isTime ? readTime(value) : undefined;
    return cast(add(value === BEGINNING ? null : time ? localText(time, isZoned ? 'UTC' : zone) : value));
  }

  return {
    isTime,
    position: position(isZoned ? `nullif(unix_timestamp(${column}), 0)` : isTime ? secondsOf(column) : column),
    stored: (value, add) => (isZoned ? inZone(given(value, add), '@@time_zone') : given(value, add)),
    async positionOf(value) {
      const { values, add } = valuesAround(reader, { text: '', values: [] });
      const number = isTime ? secondsOf(given(value, add)) : given(value, add);
      return (await firstRow(reader, `select ${position(number)} as position`, values)).position;
    },
    async measure(current, overlap) {
      const { values, add } = valuesAround(reader, query);
      // A zero date has no position.
      const highest = `max(${column})`;
      const top = isZoned
        ? `${EPOCH} + interval nullif(unix_timestamp(${highest}), 0) second`
        : isTime
          ? `${highest} + interval 0 day`
          : highest;
      const behind = `least(top, ${isZoned ? 'utc_timestamp(6)' : LOCAL_CLOCK}) - interval ${Math.ceil(overlap * 1000)} microsecond`;
      const start = isZoned ? beforeAnyChange(`(${behind})`) : isTime ? behind : `${cast('top')} - ${overlap}`;
      const greater = (a: string, b: string): string => cast(`coalesce(greatest(${a}, ${b}), ${a}, ${b})`);
      const found = await firstRow(
        reader,
        `select ${greater(given(current.value, add), cast('top'))} as value, ${greater(given(current.since, add), cast(start))} as since
         from (select ${top} as top from ${subquery(query)}) as highest`,
        values,
      );
      const text = (value: string | null): string => (value === null ? BEGINNING : isZoned ? `${value}+00` : value);
      return { value: text(found.value), since: text(found.since) };
    },
  };
}

/** The type in which values are compared with the column. */
function comparedType(fields: readonly FieldPacket[], name: string): string {
  const field = fields.find((each) => each.name === name);
  if (!field) throw new UserError('input', `sql: the query has no column "${name}", which is to be its watermark.`);
  const { columnType = 0, decimals } = field;
  if (INTEGERS.includes(columnType)) return 'decimal(65, 0)';
  if (columnType === Types.NEWDECIMAL) return `decimal(65, ${decimals})`;
  if (columnType === Types.TIMESTAMP) return 'timestamp';
  if (columnType === Types.DATETIME) return 'datetime(6)';
  if (columnType === Types.DATE) return 'date';
  throw new UserError(
    'input',
    `sql: the watermark "${name}" must be a timestamp, datetime, date, integer or decimal column. Cast it in the query.`,
  );
}
