import type { TableColumn } from '@rowmill/core';
import { hexText, isWhole, jsonText, quote, RecordError } from '@rowmill/core';
import { toMoneyText } from '../values/money.ts';
import { toLocalTime } from '../values/time-zones.ts';

const INTEGER = /^\s*[+-]?\d+\s*$/;
const INTEGER_WITH_ZEROS = /^\s*([+-]?\d+)\.0*\s*$/;
const DECIMAL = /^\s*[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)\s*$/;
const NON_FINITE = /^\s*(?:nan|[+-]?inf(?:inity)?)\s*$/i;
const ISO_DATE = /^\s*(?:\d{4,}-\d\d-\d\d(?:$|[T\s])|-?infinity$)/i;

/** A payload's value with the text that its source had for it, which the database is to read as it is. */
export class Verbatim {
  readonly value: unknown;
  readonly text: string;

  constructor(value: unknown, text: string) {
    this.value = value;
    this.text = text;
  }
}

/** The value as the database reads it for this column. Throws a `RecordError` rather than let it round or guess. */
export function toCell(value: unknown, column: TableColumn): string | null {
  if (value instanceof Verbatim) return value.text;
  if (column.refine) return column.refine(scalar(value, column), column, value);
  if (!column.array) return scalar(value, column);
  if (Array.isArray(value)) return arrayLiteral(value, column);
  if (value === null || value === '') return null;
  if (typeof value === 'string' && column.kind !== 'date' && column.kind !== 'money') return storable(value, column);
  throw misfit(column, 'an array', value);
}

function scalar(value: unknown, column: TableColumn): string | null {
  if (typeof value === 'string') return fromText(value, column);
  if (value === null || value === undefined) return null;
  if (typeof value === 'number') return fromNumber(value, column);
  if (column.kind === 'json') return jsonText(value);
  if (value instanceof Date) {
    if (Number.isNaN(value.getTime())) throw misfit(column, 'a valid date', value);
    return column.kind === 'date' ? fromTime(value, column) : fromText(value.toISOString(), column);
  }
  if (value instanceof Uint8Array) {
    if (column.kind !== 'bytes')
      throw misfit(column, column.type, value, 'Bytes need a column for bytes, such as bytea or blob.');
    return hexText(value);
  }
  return fromText(typeof value === 'object' ? objectText(value, column) : String(value), column);
}

/** XML's mixed content goes into a text column as its words, unless an attribute would be lost. */
function objectText(value: object, { kind }: TableColumn): string {
  const words = Reflect.get(value, '#text');
  const isProse = kind === 'text' && typeof words === 'string' && !Object.keys(value).some((key) => key[0] === '@');
  return isProse ? words : jsonText(value);
}

function fromText(text: string, column: TableColumn): string | null {
  const { kind } = column;
  if (kind === 'text') return storable(text, column);
  if (text === '') return null;
  if (kind === 'integer') {
    const whole = INTEGER.test(text) ? text : INTEGER_WITH_ZEROS.exec(text)?.[1];
    if (whole !== undefined) return whole.trim();
    if (column.type.startsWith('numeric') && NON_FINITE.test(text)) return text;
    throw misfit(column, 'a whole number', text, 'For thousands marks, read it with integer().');
  }
  if (kind === 'decimal' || kind === 'money') {
    if (DECIMAL.test(text) || NON_FINITE.test(text))
      return kind === 'money' ? toMoneyText(text, column.moneyMark) : text.trim();
    throw misfit(column, 'a number with a decimal point', text, 'For other forms, read it with decimal().');
  }
  if (kind === 'date') {
    if (ISO_DATE.test(text)) return fromTime(text, column);
    throw misfit(
      column,
      'an ISO date such as 2030-04-03',
      text,
      'For other forms, read it with date() or timestamp().',
    );
  }
  return storable(text, column);
}

function fromNumber(value: number, column: TableColumn): string {
  if (column.kind === 'integer' && !Number.isSafeInteger(value)) {
    const remedy = Number.isInteger(value) ? 'Beyond 2^53 a number has lost digits: use a bigint or a string.' : '';
    throw misfit(column, 'a whole number', value, remedy);
  }
  if (column.kind === 'date') throw misfit(column, 'a Date or an ISO date', value);
  return column.kind === 'money' ? toMoneyText(String(value), column.moneyMark) : String(value);
}

function fromTime(value: string | Date, column: TableColumn): string {
  if (!column.local) return typeof value === 'string' ? value : value.toISOString();
  return toLocalTime(value, column.local, (wanted, remedy) => misfit(column, wanted, value, remedy));
}

function storable(text: string, column: TableColumn): string {
  if (!text.includes('\0') && isWhole(text)) return text;
  throw misfit(column, 'text without NUL or half a surrogate pair', text);
}

function arrayLiteral(items: unknown[], column: TableColumn): string {
  const elements = Array.from(items, (item) => {
    if (Array.isArray(item) && column.kind !== 'json') return arrayLiteral(item, column);
    const cell = scalar(item, column);
    return cell === null ? 'NULL' : `"${cell.replace(/["\\]/g, '\\$&')}"`;
  });
  return `{${elements.join(',')}}`;
}

/** `import` has no job in which to call `date()`. It reads such forms in CSV, which is what a rejects file is. */
export function withImportAdvice(error: RecordError): RecordError {
  const advice = 'For other forms, save the failed records with "rowmill failures", and import that file with --force.';
  const message = error.message.replace(/For [a-z ]+, read it with [a-z() ]+\.$/, advice);
  return message === error.message ? error : new RecordError('INVALID_VALUE', message);
}

export function misfit(column: TableColumn, wanted: string, value: unknown, remedy = ''): RecordError {
  const message = `Column "${column.name}" takes ${wanted}, but the value is ${quote(value)}. ${remedy}`;
  return new RecordError('INVALID_VALUE', message.trimEnd());
}
