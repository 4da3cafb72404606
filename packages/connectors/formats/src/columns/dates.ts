import type { CellRules, DateOrder } from './declare.ts';

type DateRules = Pick<CellRules, 'order' | 'century' | 'year'>;

const MAX_LENGTH = 80;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/i;
const YEAR_FIRST = /^(\d{4})([-/.]?)(\d\d|(?<=\D)\d(?=\D))\2(\d\d|(?<=\D)\d)$/;
const NUMERIC = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d\d?|\d{4})$/;
const DAY_NAME_YEAR = /^(\d\d?|\d{4})(?:st|nd|rd|th|\.)?[-/ ]*([a-z]{3,9})\.?[-/, ]*(\d\d|\d{4})$/i;
const NAME_DAY_YEAR = /^([a-z]{3,9})\.?[-/ ]*(\d\d?)(?:st|nd|rd|th)?[-/, ]+(\d\d|\d{4})$/i;
const TIME =
  /(?:T|,?\s+)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*(?:([ap])\.?m\.?)?\s*(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
const ISO_TIMESTAMP =
  /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|[+-](?:0\d|1[0-5]):[0-5]\d)?$/;

/** The date as ISO text. A time is taken only if it is midnight, so that nothing is dropped. */
export function readDate(text: string, rules: DateRules): string | undefined {
  if (!text.includes(':')) return readDay(text, rules);
  return /^(.{10})T00:00:00(?:\.0+)?Z?$/.exec(readTimestamp(text, (day) => readDay(day, rules)) ?? '')?.[1];
}

/** The date and time as ISO text, with every digit of the fraction and the offset as given. */
export function readTimestamp(text: string, dayOf: (day: string) => string | undefined): string | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  if (ISO_TIMESTAMP.test(text)) {
    const day = dayOf(text.slice(0, 10));
    return day && `${day}T${text.slice(11)}`;
  }
  const match = TIME.exec(text);
  const day = dayOf(match ? text.slice(0, match.index) : text);
  if (!day || !match) return day && `${day}T00:00:00`;

  const [, hours, minutes, seconds = '00', fraction, half, zone] = match;
  if (half && (Number(hours) < 1 || Number(hours) > 12)) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const offset = !zone
    ? ''
    : /^[+-]/.test(zone)
      ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`
      : 'Z';
  const iso = `${day}T${twoDigits(hour)}:${minutes}:${seconds}${fraction ? `.${fraction}` : ''}${offset}`;
  return ISO_TIMESTAMP.test(iso) ? iso : undefined;
}

/** While `order` is unknown, a numeric date is taken only if it is the same in every order that fits. */
export function readDay(written: string, rules: DateRules): string | undefined {
  if (written.length > MAX_LENGTH) return undefined;
  const { order } = rules;
  const text = withoutWeekday(written);
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return isoDate(rules, yearFirst[1], yearFirst[3], yearFirst[4]);

  const numeric = NUMERIC.exec(text);
  if (numeric) {
    const { DMY, MDY, YMD } = fieldsByOrder(numeric);
    if (order) return isoDate(rules, ...{ DMY, MDY, YMD }[order]);
    const rivals = rules.year !== undefined && inRange(YMD) ? [MDY, YMD] : [MDY];
    return rivals.every((fields) => meaningOf(fields) === meaningOf(DMY)) ? isoDate(rules, ...DMY) : undefined;
  }

  const dayFirst = DAY_NAME_YEAR.exec(text);
  if (dayFirst) {
    const [, first = '', name, third = ''] = dayFirst;
    const yearLeads = first.length === 4 || (order === 'YMD' && third.length === 2);
    const [year, day] = yearLeads ? [first, third] : [third, first];
    return isoDate(rules, year, monthNumber(name), day);
  }
  const nameFirst = NAME_DAY_YEAR.exec(text);
  return nameFirst ? isoDate(rules, nameFirst[3], monthNumber(nameFirst[1]), nameFirst[2]) : undefined;
}

function withoutWeekday(text: string): string {
  return text.replace(WEEKDAY, '').replace(/\s+/g, ' ');
}

type Fields = [year: string, month: string, day: string];

function fieldsByOrder([, first = '', , second = '', third = '']: RegExpExecArray): Record<DateOrder, Fields> {
  return { DMY: [third, second, first], MDY: [third, first, second], YMD: [first, second, third] };
}

function inRange([year, month, day]: Fields): boolean {
  return year.length >= 2 && day.length <= 2 && +month >= 1 && +month <= 12 && +day >= 1 && +day <= 31;
}

function meaningOf(fields: Fields): string {
  return fields.map(Number).join('-');
}

/**
 * Which day a numeric date names in each order that fits it. A mistake such as 31/04/24 or 32/01/24 must not show that
 * a file has the year first, so the length of a month counts for nothing, and neither does a year from 32 to 68.
 */
export function daysByOrder(text: string): Partial<Record<DateOrder, string>> {
  const numeric = text.length > MAX_LENGTH ? null : NUMERIC.exec(withoutWeekday(text.replace(TIME, '')));
  if (!numeric || (Number(numeric[1]) > 31 && Number(numeric[1]) < USUAL_CENTURY % 100)) return {};
  const fitting = Object.entries(fieldsByOrder(numeric)).filter(([, fields]) => inRange(fields));
  return Object.fromEntries(fitting.map(([order, fields]) => [order, meaningOf(fields)]));
}

function monthNumber(name = ''): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

/** Two-digit years are 1969 to 2068, as in POSIX. */
const USUAL_CENTURY = 1969;
/** A two-digit year that is further ahead than this is as likely to be a birth year. */
const MAX_YEARS_AHEAD = 20;

/** The year that two digits stand for, or 0 if that is in doubt. */
function fullYear(digits: number, { century, year: now }: DateRules): number {
  const first = century ?? USUAL_CENTURY;
  const year = first + ((digits + 100 - (first % 100)) % 100);
  return century === undefined && now !== undefined && year > now + MAX_YEARS_AHEAD ? 0 : year;
}

function isoDate(rules: DateRules, yearText = '', monthText: string | number = '', dayText = ''): string | undefined {
  const [written, month, day] = [Number(yearText), Number(monthText), Number(dayText)];
  const year = yearText.length === 2 ? fullYear(written, rules) : written;
  if (yearText.length < 2 || year < 1 || month < 1 || month > 12 || day < 1) return undefined;
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = month === 2 ? (leap ? 29 : 28) : [4, 6, 9, 11].includes(month) ? 30 : 31;
  return day > days ? undefined : [String(year).padStart(4, '0'), twoDigits(month), twoDigits(day)].join('-');
}

function twoDigits(value: number): string {
  return String(value).padStart(2, '0');
}
