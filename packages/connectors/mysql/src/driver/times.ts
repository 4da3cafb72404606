import { offsetAt } from '@rowmill/sql';

const TIME =
  /^\s*(\d{4}-\d\d-\d\d)(?:[T ]\s*(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?)? ?(?:(Z|UTC|GMT)|([+-])(\d\d?)(?::?(\d\d))?)?\s*$/i;
const DAY = 86_400_000;

/** A time of the calendar, which a `Date` could not hold to the microsecond. */
export interface Time {
  /** The whole seconds on its clock, as if that were in UTC, in milliseconds. */
  clock: number;
  /** With its point, or empty. */
  fraction: string;
  /** In milliseconds. */
  offset: number | undefined;
}

/** Undefined unless the text is an ISO time that exists. */
export function readTime(text: string): Time | undefined {
  const [, day, hours = '0', minutes = '00', seconds = '00', fraction = '', utc, sign, ...size] = TIME.exec(text) ?? [];
  const clock = Date.parse(`${day}T${hours.padStart(2, '0')}:${minutes}:${seconds}Z`);
  if (Number.isNaN(clock) || new Date(clock).getUTCDate() !== Number(day?.slice(8))) return undefined;
  const minutesEast = sign && (Number(size[0]) * 60 + Number(size[1] ?? 0)) * Number(`${sign}1`);
  return {
    clock,
    fraction: fraction.replace(/\.?0*$/, ''),
    offset: utc ? 0 : sign ? Number(minutesEast) * 60_000 : undefined,
  };
}

export function timeText(clock: number, fraction: string): string {
  const iso = new Date(clock).toISOString();
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)}${fraction}`;
}

/** The instants that it can mean, earliest first. A zone's clocks show some times twice, and skip others. */
export function instantsOf({ clock, offset }: Time, zone: string): number[] {
  if (offset !== undefined || zone === 'UTC') return [clock - (offset ?? 0)];
  const offsets = new Set([offsetAt(zone, clock - DAY), offsetAt(zone, clock + DAY)]);
  return [...offsets].filter((each) => offsetAt(zone, clock - each) === each).map((each) => clock - each);
}

/** The time as the zone's clocks show it. One without an offset is taken to be so already. */
export function localText({ clock, fraction, offset }: Time, zone: string): string {
  if (offset === undefined) return timeText(clock, fraction);
  return timeText(clock - offset + (zone === 'UTC' ? 0 : offsetAt(zone, clock - offset)), fraction);
}
