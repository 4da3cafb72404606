import { JobError } from '@rowmill/core';

const DAY = 86_400_000;
/** The calendar repeats after this many years, which lets a `Date` stand in for years that it cannot hold. */
const CYCLE = 400;

const DATE = String.raw`(\d{4,})-(\d\d)-(\d\d)`;
const OFFSET = String.raw`[+-]\d\d?(?::?\d\d){0,2}`;
const WRITTEN_BY_POSTGRES = new RegExp(String.raw`${DATE} (\d\d):(\d\d):(\d\d)(\.\d+)?(${OFFSET})( BC)?`, 'g');
const WITH_OFFSET = new RegExp(
  String.raw`^\s*${DATE}(?:[T ]\s*([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d|60)(\.\d+)?)?)? ?(Z|UTC|GMT|${OFFSET})( BC)?\s*$`,
  'i',
);
const WITHOUT_OFFSET = /^\s*(?:\d{4,}-\d\d-\d\d(?:[T\s]\s*\d[\d:.]*(?:\s*[ap]m)?)?(?: BC| AD)?|-?infinity)\s*$/i;
const STARTS_WITH_DATE = /^\s*\d{4,}-\d\d-\d\d/;
const UTC = /^(?:Etc\/)?(?:UTC|GMT)$/i;

/** Postgres's text for a `timestamptz`, or for a range of them, as it would be in a session in UTC. */
export function timesInUtc(text: string): string {
  if (text.endsWith('+00')) return text;
  return text.replace(WRITTEN_BY_POSTGRES, (...match: string[]) => {
    const { time, era } = move(match, () => 0);
    return `${time}+00${era}`;
  });
}

/** Whether a value might not be the same time once Postgres has dropped its offset. */
export function needsLocalTime(value: string | Date, timeZone: string): boolean {
  if (value instanceof Date) return !UTC.test(timeZone) || (isMidnightHere(value) && value.getTime() % DAY !== 0);
  if (!STARTS_WITH_DATE.test(value) || WITHOUT_OFFSET.test(value)) return false;
  return !(UTC.test(timeZone) && /\d(?:Z|\+00(?::00)?)$/.test(value));
}

/**
 * The text for a `timestamp` or a `date`, in which Postgres would drop an offset: the same moment on the clocks of
 * `timeZone`. `refuse` makes the error for a value that is unclear.
 */
export function toLocalTime(
  value: string | Date,
  { timeZone, dayOnly }: { timeZone: string; dayOnly: boolean },
  refuse: (wanted: string, remedy: string) => Error,
): string {
  const text = typeof value === 'string' ? value : value.toISOString();
  if (!needsLocalTime(value, timeZone)) return text;
  const match = WITH_OFFSET.exec(text);
  const moved = match && move(match, (instant) => offsetAt(timeZone, instant));
  if (!moved?.exists) throw refuse('a valid ISO time with no zone, or with an offset such as +02:00', '');

  // A day is often given as its midnight in some zone, which elsewhere is the day before.
  const [day = ''] = moved.time.split(' ');
  const isOtherDay = (dayOfMonth: number) => Number(day.slice(-2)) !== dayOfMonth;
  const unclear =
    dayOnly &&
    ((moved.fromMidnight && isOtherDay(Number(match?.[3]))) ||
      (value instanceof Date && isMidnightHere(value) && isOtherDay(value.getDate())));
  if (!unclear) return moved.time + moved.era;
  throw refuse(
    'a day',
    `That is midnight where it was made, but on ${day} in ${timeZone}. Give the day as text, with no time.`,
  );
}

/** One spelling for each moment: in UTC. A time with no offset is in `timeZone`. Other text stays as it is. */
export function standardTime(text: string, timeZone: string): string {
  const given = WITH_OFFSET.exec(text);
  const match = given ?? WITH_OFFSET.exec(`${text.trim()}Z`);
  if (!match) return text;
  const { time, era } = move(match, (clock) => (given ? 0 : -offsetOfClock(timeZone, clock)));
  return time.replace(/(\.\d*[1-9])0+$|\.0+$/, '$1') + era;
}

/** As Postgres reads them: a time that comes twice is the later, and one that is skipped has the earlier offset. */
function offsetOfClock(timeZone: string, clock: number): number {
  const after = offsetAt(timeZone, clock + DAY);
  return offsetAt(timeZone, clock - after) === after ? after : offsetAt(timeZone, clock - DAY);
}

function isMidnightHere(date: Date): boolean {
  return (date.getTime() - date.getTimezoneOffset() * 60_000) % DAY === 0;
}

/** Takes a time from its own offset to the one that `offsetFor` gives, keeping every digit of its fraction. */
function move(match: readonly (string | undefined)[], offsetFor: (instant: number) => number) {
  const [, years, month, day, hours = 0, minutes = 0, seconds = 0, fraction = '', offset = '', bc] = match;
  const year = bc ? 1 - Number(years) : Number(years);
  // Both stand-ins lie outside all changes to the zones' rules.
  const standIn = year < 1000 ? 1200 + (year % CYCLE) : year > 9000 ? 2400 + (year % CYCLE) : year;
  const midnight = Date.UTC(standIn, Number(month) - 1, Number(day));
  const clock = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
  const instant = midnight + clock - millisOf(offset);
  const moved = new Date(instant + offsetFor(instant)).toISOString();
  const movedYear = Number(moved.slice(0, 4)) + year - standIn;
  const yearText = String(movedYear < 1 ? 1 - movedYear : movedYear).padStart(4, '0');
  return {
    time: `${yearText}${moved.slice(4, 10)} ${moved.slice(11, 19)}${fraction}`,
    era: movedYear < 1 ? ' BC' : '',
    exists: new Date(midnight).getUTCMonth() === Number(month) - 1 && clock <= DAY && Number(years) > 0,
    fromMidnight: clock + Number(fraction) === 0,
  };
}

/** Of an offset such as `+09`, `-0330` or `GMT+09:18:59`. Without one, 0. */
function millisOf(text: string): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /([+-])(\d\d??)(?::?(\d\d))?(?::?(\d\d))?$/.exec(text) ?? [];
  return ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * (sign === '-' ? -1000 : 1000);
}

const MAX_REMEMBERED_DAYS = 100_000;
const zones = new Map<string, { ask(instant: number): number; days: Map<number, number | null> }>();

/** Asking `Intl` takes longer than all else that happens to a row, so it is asked by the day where it can be. */
export function offsetAt(timeZone: string, instant: number): number {
  const zone = zones.get(timeZone) ?? { ask: rulesOf(timeZone), days: new Map() };
  zones.set(timeZone, zone);
  const { ask, days } = zone;
  const start = Math.floor(instant / DAY) * DAY;
  if (!days.has(start)) {
    if (days.size >= MAX_REMEMBERED_DAYS) days.clear();
    const offset = ask(start);
    days.set(start, offset === ask(start + DAY - 1) ? offset : null);
  }
  return days.get(start) ?? ask(instant);
}

function rulesOf(timeZone: string): (instant: number) => number {
  // Postgres also takes fixed zones as POSIX writes them, in which UTC+3 is west of Greenwich.
  const [, sign, size] = /^(?:<.*>|[a-z]*)([+-]?)(\d\d?(?::\d\d){0,2})$/i.exec(timeZone) ?? [];
  if (size) return () => -millisOf(`${sign || '+'}${size}`);
  try {
    const { format } = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
    return (instant) => millisOf(format(instant));
  } catch {
    throw new JobError(
      `The database's time zone, "${timeZone}", is not one that Node knows, so a time with an offset cannot be ` +
        "converted to it. Give the job an IANA name, such as timeZone: 'Europe/Paris'.",
    );
  }
}
