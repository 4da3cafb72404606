import { createRequire } from 'node:module';
import type { Duration } from '../duration.ts';
import type { Trigger } from '../job.ts';
import { quote } from '../wording.ts';
import { aBoolean, aPeriod, aTimeout, aTimeZone, mistake, mustBe, readOptions, someText } from './options.ts';

export interface OnFileOptions {
  /** The folder that a file moves to once it has loaded. A move never overwrites. */
  moveTo?: string;
  /** Deletes a file once it has loaded. */
  delete?: boolean;
  /** The folder for a file that could not be loaded. */
  failedTo?: string;
  /** How often to look. Default one second. */
  pollInterval?: Duration;
}

/** Starts a run for each file that matches `glob`, once it has stopped changing, and once only. */
export function onFile(glob: string, options?: OnFileOptions): Trigger {
  const where = `onFile(${quote(someText(glob, 'onFile: the pattern'))})`;
  const given = readOptions(where, options, {
    moveTo: someText,
    delete: aBoolean,
    failedTo: someText,
    pollInterval: aTimeout,
  });
  const { moveTo, failedTo, pollInterval = 1000 } = given;
  if (moveTo !== undefined && given.delete) throw mistake(`${where}: moveTo and delete are both set. Choose one.`);
  return { kind: 'onFile', glob, moveTo, delete: given.delete ?? false, failedTo, pollInterval };
}

/** Starts a run at a fixed interval, such as `'15m'`. At most one run waits. */
export function every(interval: Duration): Trigger {
  return { kind: 'every', interval: aPeriod(interval, 'every: the interval') };
}

/** cron-parser would fill in missing fields, and so read `'0 3'` as something that nobody meant. */
const aPattern = mustBe<string>(
  `five fields, such as '30 2 * * *', or six with seconds first`,
  (value) => typeof value === 'string' && /^(@\w+|\S+(\s+\S+){4,5})$/.test(value.trim()),
);

/** Starts a run at the times of a cron pattern, such as `'30 2 * * *'`. At most one run waits. */
export function cron(pattern: string, options?: { /** For example `'Europe/Paris'`. */ timeZone?: string }): Trigger {
  const trimmed = aPattern(pattern, 'cron: the pattern').trim();
  const where = `cron(${quote(pattern)})`;
  const { timeZone } = readOptions(where, options, { timeZone: aTimeZone });

  // Loaded here, so that only jobs with a cron trigger pay for it.
  const { CronExpressionParser }: typeof import('cron-parser') = createRequire(import.meta.url)('cron-parser');
  try {
    CronExpressionParser.parse(trimmed, { tz: timeZone }).next();
  } catch (error) {
    throw mistake(`${where}: the pattern cannot be used. ${(error as Error).message}.`);
  }
  return { kind: 'cron', pattern: trimmed, timeZone };
}
