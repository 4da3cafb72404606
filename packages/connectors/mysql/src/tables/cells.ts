// What MySQL would change without a warning is refused here. The rest is refused by the server's own word.
import { hexText, quote, type TableColumn } from '@rowmill/core';
import { misfit } from '@rowmill/sql';
import { instantsOf, localText, readTime, type Time, timeText } from '../driver/times.ts';

export interface MysqlColumn extends TableColumn {
  /** MySQL's own name for the type, without a length. */
  dataType: string;
  /** How many decimals it keeps, or for `binary` how many bytes. Null where that is not fixed. */
  size: number | null;
  /** For `enum` and `set`. */
  members: string[];
  /** The job's zone. */
  timeZone: string;
  /** An INSERT without a list of columns passes it over. */
  hidden: boolean;
}

type Rule = (cell: string, column: MysqlColumn, value: unknown) => string | null;

const HEX = /^\\x([\da-f]{2})*$/i;
const TRUTH = /^(?:(t|true|y|yes|on)|f|false|n|no|off)$/i;
const DAY = 86_400_000;

const RULES: Record<string, Rule> = {
  date(cell, column, value) {
    const time = validTime(cell, column);
    // An instant is on some day, as in Postgres. Text with a time of day would lose that.
    const isInstant = value instanceof Date || readTime(String(value))?.offset !== undefined;
    if (!isInstant && (time.clock % DAY !== 0 || time.fraction)) throw misfit(column, 'a day with no time', value);
    return timeText(time.clock, '').slice(0, 10);
  },
  datetime(cell, column, value) {
    const { clock, fraction } = validTime(cell, column);
    return timeText(clock, keptFraction(fraction, column, value));
  },
  /** Its cell is in UTC. Of a time that comes twice the later counts, as in Postgres. */
  timestamp(cell, column, value) {
    const time = validTime(cell, column);
    const instant = instantsOf(time, column.timeZone).at(-1);
    if (instant === undefined) throw misfit(column, `a time that exists in ${column.timeZone}`, value);
    return timeText(instant, keptFraction(time.fraction, column, value));
  },
  time(cell, column, value) {
    const [, time, fraction = ''] = /^\s*(-?\d+:\d\d(?::\d\d)?)((?<=:\d\d:\d\d)\.\d+)?\s*$/.exec(cell) ?? [];
    if (time === undefined) throw misfit(column, 'a time such as 14:30:00', value);
    return time + keptFraction(fraction.replace(/\.?0*$/, ''), column, value);
  },
  year(cell, column, value) {
    if (/^(0000|[1-9]\d{3})$/.test(cell)) return cell;
    throw misfit(column, 'a year of four digits', value);
  },
  float: fixedFloat,
  double: fixedFloat,
  boolean: wholeOrTruth,
  bit: wholeOrTruth,
  /** The server would take a number for a member's place, and another letter case for the member. */
  enum: (cell, column) => (cell === '' && !column.members.includes('') ? null : member(cell, column)),
  set(cell, column) {
    for (const item of cell ? cell.split(',') : []) member(item, column);
    return cell;
  },
  bytes(cell, column, value) {
    const hex = HEX.test(cell) ? cell : hexText(Buffer.from(cell));
    if (column.size === null || hex.length === 2 + 2 * column.size) return hex;
    throw misfit(column, `exactly ${column.size} bytes`, value);
  },
};

function ruleFor({ kind, dataType, size }: MysqlColumn): Rule | undefined {
  if (kind === 'decimal' && size === null) return undefined;
  return RULES[kind === 'bytes' ? kind : dataType];
}

/** The column with its `refine`, if it needs one. */
export function withRules(column: MysqlColumn): MysqlColumn {
  return ruleFor(column) ? { ...column, refine } : column;
}

function refine(cell: string | null, given: TableColumn, value: unknown): string | null {
  const column = given as MysqlColumn;
  if (cell !== null) return (ruleFor(column) as Rule)(cell, column, value);
  // It would become the present time.
  if (column.dataType === 'timestamp' && column.notNull) throw misfit(column, 'a time', value ?? null);
  return null;
}

/** For a value of `db.query` that goes straight into the column. `zone` is the one in which the session reads a time. */
export function fitParameter(value: unknown, column: MysqlColumn, zone: string): unknown {
  if (value === null || value === undefined) return column.refine ? refine(null, column, value) : null;
  const { kind, dataType } = column;
  if (kind === 'integer' || dataType === 'boolean' || dataType === 'bit') {
    const hasFraction = !Number.isInteger(Number(value)) || /\.\d*[1-9]\d*\s*$/.test(String(value));
    if (hasFraction) throw misfit(column, 'a whole number', value);
    if (dataType === 'bit') return BigInt(wholeOrTruth(String(value), column, value));
    if (dataType !== 'year') return typeof value === 'string' ? value.trim() : value;
  }
  if (kind === 'text' && value instanceof Date) return value.toJSON();
  if (!column.refine) return value;
  if (kind === 'bytes') {
    const bytes = value instanceof Uint8Array ? value : Buffer.from(String(value));
    return refine(hexText(bytes), column, value) && bytes;
  }
  if (kind !== 'date') return refine(String(value), column, value);
  const time = validTime(value instanceof Date ? (value.toJSON() ?? '') : String(value), column);
  if (dataType !== 'timestamp') return refine(localText(time, column.timeZone), column, value);
  const utc = refine(value instanceof Date ? value.toJSON() : String(value), column, value);
  return localText(validTime(`${utc}Z`, column), zone);
}

/** The SQL that turns a cell's text into the column's value. `offset` is the session's, in seconds. */
export function valueSql(text: string, column: TableColumn, offset: number): string {
  const { kind, dataType } = column as MysqlColumn;
  if (kind === 'bytes') return `unhex(substring(${text}, 3))`;
  if (dataType === 'bit') return `cast(${text} as unsigned)`;
  return dataType === 'timestamp' && offset !== 0 ? `cast(${text} as datetime(6)) + interval ${offset} second` : text;
}

function validTime(cell: string, column: MysqlColumn): Time {
  const time = readTime(cell);
  if (time) return time;
  throw misfit(column, 'a valid ISO time such as 2030-04-03 14:30:00', cell);
}

function keptFraction(fraction: string, column: MysqlColumn, value: unknown): string {
  const { size, dataType } = column;
  if (fraction.length - 1 <= (size ?? 0)) return fraction;
  const remedy = `Leave the rest out, or make the column ${dataType}(${Math.min(6, fraction.length - 1)}).`;
  throw misfit(column, size ? `seconds with ${size} decimals` : 'whole seconds', value, remedy);
}

/** For a `float(7,2)` and the like. */
function fixedFloat(cell: string, column: MysqlColumn, value: unknown): string {
  if (Number(Number(cell).toFixed(column.size ?? 0)) === Number(cell)) return cell;
  throw misfit(column, `a number with ${column.size} decimals`, value);
}

function wholeOrTruth(cell: string, column: MysqlColumn, value: unknown): string {
  const text = cell.trim();
  const truth = TRUTH.exec(text);
  if (truth) return truth[1] ? '1' : '0';
  if ((column.dataType === 'bit' ? /^\d+$/ : /^-?\d+$/).test(text)) return text;
  throw misfit(column, 'true, false or a whole number', value);
}

/** The catalog shows a question mark in place of an emoji. */
function member(text: string, column: MysqlColumn): string {
  const { members } = column;
  if (members.includes(text) || members.includes(text.replace(/[\u{10000}-\u{10ffff}]/gu, '?'))) return text;
  throw misfit(
    column,
    `one of ${members
      .slice(0, 20)
      .map((each) => quote(each))
      .join(', ')}`,
    text,
  );
}
