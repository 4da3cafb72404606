import {
  type AnyRow,
  attachOriginals,
  compileBuilder,
  parseExactJson,
  RecordError,
  type SqlColumn,
} from '@rowmill/core';
import { findOriginals } from '@rowmill/sql';
import mysql2, { type FieldPacket } from 'mysql2';
import { instantsOf, readTime, timeText } from './times.ts';

const { Types } = mysql2;

// biome-ignore lint/suspicious/noExplicitAny: each takes what the driver gives for its type
type Read = (value: any) => unknown;

export const isTimestamp = ({ columnType }: FieldPacket): boolean => columnType === Types.TIMESTAMP;
export const isGeometry = ({ columnType }: FieldPacket): boolean => columnType === Types.GEOMETRY;
/** MariaDB's JSON is text with a mark. */
const isJson = (field: FieldPacket): boolean => field.columnType === Types.JSON || field.extendedFormat === 'json';

/** Makes the function that turns the driver's cells into a row with exact values. */
export function rowReader(fields: readonly FieldPacket[], readTimestamp: Read): (cells: unknown[]) => AnyRow {
  const readers = fields.map((field): Read => {
    const read = isTimestamp(field) ? readTimestamp : readerFor(field);
    return read ? (value) => (value === null ? null : read(value)) : (value) => value;
  });
  const build = builderFor(fields.map(({ name }) => name));
  const json = fields.flatMap((field, at) => (isJson(field) ? at : []));
  const columns = json.map((at): SqlColumn => ({ name: fields[at]?.name ?? '', kind: 'json', array: false }));
  return (cells) => {
    const row = build(cells.map((cell, at) => (readers[at] as Read)(cell))) as AnyRow;
    const originals =
      json.length > 0 &&
      findOriginals(
        columns,
        json.map((at) => cells[at] as string | null),
        row,
      );
    if (originals) attachOriginals(row, originals, false);
    return row;
  };
}

const MAX_BUILDERS = 200;
const builders = new Map<string, ReturnType<typeof compileBuilder<unknown>>>();

function builderFor(names: string[]): ReturnType<typeof compileBuilder<unknown>> {
  if (builders.size >= MAX_BUILDERS) builders.clear();
  const key = names.join('\0');
  const build = builders.get(key) ?? compileBuilder<unknown>(names.map((name, at) => ({ name, at })));
  builders.set(key, build);
  return build;
}

function readerFor(field: FieldPacket): Read | undefined {
  if (isJson(field)) return parseExactJson;
  if (field.columnType === Types.FLOAT) return shortestFloat;
  if (field.columnType === Types.DATETIME) return (text: string) => text.replace(/(\.\d*[1-9])0+$|\.0+$/, '$1');
  if (field.columnType !== Types.BIT) return undefined;
  const wide = (field.columnLength ?? 0) > 53;
  return (bits: Buffer) => (wide ? String : Number)(BigInt(`0x0${bits.toString('hex')}`));
}

/** The number with the fewest digits that is stored as this `float`. */
function shortestFloat(stored: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const shorter = Number(stored.toPrecision(digits));
    if (Math.fround(shorter) === stored) return shorter;
  }
  return Number(stored.toPrecision(9));
}

/** Reads a `timestamp` that the session has shown in `zone` as one in UTC. A zero date stays as it is. */
export function timestampIn(zone: string): Read {
  return (text: string) => {
    const time = readTime(text);
    if (!time) return text;
    const [instant, rival] = instantsOf(time, zone);
    if (instant !== undefined && rival === undefined) return `${timeText(instant, time.fraction)}+00`;
    throw new RecordError(
      'AMBIGUOUS_TIME',
      `The timestamp ${text} comes twice in ${zone}. Select unix_timestamp() of it, or give the job timeZone: 'UTC'.`,
    );
  };
}

/** Reads what `unix_timestamp` gives for a `timestamp`. */
export function timestampFromSeconds(value: string | number): string {
  const [seconds = '', digits = ''] = String(value).split('.');
  if (Number(value) === 0) return '0000-00-00 00:00:00';
  return `${timeText(Number(seconds) * 1000, `.${digits}`.replace(/\.?0*$/, ''))}+00`;
}
