import { quote, RecordError } from '@rowmill/core';
import { hasDecimalPoint, needsLocalTime, toLocalTime, toMoneyText } from '@rowmill/sql';
import type { BaseType } from './catalog.ts';
import { OID } from './values.ts';

/** The settings that are the database's to choose, although they change how it reads and writes values. */
export interface Conventions {
  timeZone: string;
  /** Null for a currency that has no cents. */
  moneyMark: string | null;
  moneyScale: number;
}

export const SELECT_CONVENTIONS = `
  select current_setting('TimeZone') as "timeZone", substring(0.5::money::text from '0(\\D)5') as "moneyMark",
    scale(0::money::numeric) as "moneyScale"`;

/** Whether Postgres would misread this parameter as some type, so that its type has to be asked for. */
export function mayBeMisread(value: unknown, conventions: Conventions): boolean {
  if (Array.isArray(value)) return value.some((item) => mayBeMisread(item, conventions));
  if (value instanceof Date) return needsLocalTime(value, conventions.timeZone);
  if (typeof value !== 'string' && typeof value !== 'number') return false;
  if (conventions.moneyMark !== '.' && hasDecimalPoint(String(value))) return true;
  return typeof value === 'string' && needsLocalTime(value, conventions.timeZone);
}

/** The parameters, written so that Postgres reads each as it was meant. */
export function fitParameters(values: readonly unknown[], types: BaseType[], conventions: Conventions): unknown[] {
  function fit(value: unknown, place: number): unknown {
    if (!mayBeMisread(value, conventions)) return value;
    if (Array.isArray(value)) return value.map((item) => fit(item, place));
    const oid = types[place]?.oid;
    if (oid === OID.money) return toMoneyText(String(value), conventions.moneyMark);
    if (typeof value === 'number' || (oid !== OID.date && oid !== OID.timestamp)) return value;
    return toLocalTime(value as string | Date, { ...conventions, dayOnly: oid === OID.date }, (wanted, remedy) => {
      const message = `Parameter $${place + 1} takes ${wanted}, but the value is ${quote(value)}. ${remedy}`;
      return new RecordError('INVALID_VALUE', message.trimEnd());
    });
  }
  return values.map(fit);
}
