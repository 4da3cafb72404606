import { offsetAt } from '@rowmill/sql';
import type { Session } from './session.ts';

/** How a job's time zone is put to a server, which knows zones by name only if someone has loaded their tables. */
export interface Clock {
  /** The zone of a time that has no offset, by a name that Node knows. */
  zone: string;
  /** The `time_zone` that has its rules. Without one, sessions get the offset that the zone has at the moment. */
  setting: string | undefined;
}

const OFFSET = /^[+-]\d\d?:\d\d$/;
const DAY = 86_400_000;
const PROBE_EVERY = 15 * DAY;

/** By the server, and the job's time zone. */
const known = new WeakMap<object, Map<string | undefined, Clock>>();

/** Puts the session in the job's time zone, or else in the server's. */
export async function setClock(session: Session, timeZone: string | undefined): Promise<Clock> {
  const clocks = known.get(session.server) ?? new Map<string | undefined, Clock>();
  known.set(session.server, clocks);
  const clock = clocks.get(timeZone) ?? (await findClock(session, timeZone));
  clocks.set(timeZone, clock);
  await session.setTimeZone(settingNow(clock));
  return clock;
}

export function settingNow({ zone, setting }: Clock): string {
  return setting ?? offsetText(offsetAt(zone, Date.now()));
}

/** Whether the session is at one offset all year, so that no time on its clock comes twice. */
export function isSteady({ timeZone = '' }: Session): boolean {
  return OFFSET.test(timeZone);
}

/** The zone in which the session shows and reads a `timestamp`, by a name that Node knows. */
export function zoneOfSession(session: Session, clock: Clock): string {
  return isSteady(session) ? zoneAt(session.timeZone as string) : clock.zone;
}

/**
 * Runs `work` with the session at the offset that it has now, which is given in seconds. So every instant can be written,
 * also one in the hour that comes twice, and `now()` stays what it was.
 */
export async function atSteadyOffset<T>(session: Session, work: (offset: number) => Promise<T>): Promise<T> {
  const before = session.timeZone as string;
  if (isSteady(session)) return work(offsetAt(zoneAt(before), 0) / 1000);
  const offset = Number((await session.run('select timestampdiff(second, utc_timestamp(), now())')).rows[0]?.[0]);
  await session.setTimeZone(offsetText(offset * 1000));
  try {
    return await work(offset);
  } finally {
    await session.setTimeZone(before).catch(() => {});
  }
}

async function findClock(session: Session, timeZone: string | undefined): Promise<Clock> {
  const own = session.server.timeZone === 'UTC' ? '+00:00' : session.server.timeZone;
  if (timeZone === undefined) {
    if (own !== 'SYSTEM') return { zone: OFFSET.test(own) ? zoneAt(own) : own, setting: own };
    // The server has only an abbreviation for its system's zone, so that is known by its offsets.
    const zones = [Intl.DateTimeFormat().resolvedOptions().timeZone, ...Intl.supportedValuesOf('timeZone')];
    return { zone: zones.find(await matcherFor(session, own)) ?? own, setting: own };
  }
  for (const setting of timeZone === 'UTC' ? [] : [timeZone, own]) {
    if ((await matcherFor(session, setting))(timeZone)) return { zone: timeZone, setting };
  }
  return { zone: timeZone, setting: undefined };
}

/** Makes a test of whether a zone has had the offsets that the server has for `setting`, at all times since 1970. */
async function matcherFor(session: Session, setting: string): Promise<(zone: string) => boolean> {
  const probes = Array.from({ length: Date.now() / PROBE_EVERY + 24 }, (_, at) => (at + 1) * PROBE_EVERY).reverse();
  const times = probes.map((instant) => `select ${instant / 1000} as s`).join(' union all ');
  const time = `timestampadd(second, s, timestamp '1970-01-01 00:00:00')`;
  const { rows } = await session.run(
    `select s, timestampdiff(second, ${time}, convert_tz(${time}, '+00:00', ${session.literal(setting)})) from (${times}) probes`,
  );
  return (zone) =>
    rows.every(([s, offset]) => offset !== null && offsetAt(zone, Number(s) * 1000) === Number(offset) * 1000);
}

/** As POSIX writes a fixed zone, with the opposite sign. */
function zoneAt(offset: string): string {
  return /^.0+:00$/.test(offset) ? 'UTC' : `UTC${offset.startsWith('-') ? '+' : '-'}${offset.slice(1)}`;
}

function offsetText(millis: number): string {
  return (millis < 0 ? '-' : '+') + new Date(Math.abs(millis)).toISOString().slice(11, 16);
}
