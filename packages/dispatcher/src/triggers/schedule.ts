import type { Trigger } from '@rowmill/core';
import { submitRun } from '@rowmill/engine';
import { hasWaitingRun, moveSchedule, readSchedule } from '@rowmill/ledger';
import type { Look, TriggerHost } from './trigger.ts';

type Schedule = Exclude<Trigger, { kind: 'onFile' }>;

/**
 * A firing submits the run first and moves the schedule on second. Its idempotency key is the time that was due, so
 * a second replica, or this one after a crash between the two, finds the same run.
 */
export function followSchedule({ engine, job, log }: TriggerHost, schedule: Schedule): Look {
  const { database } = engine;
  const name = nameOf(schedule);
  const keyPrefix = `schedule ${name} at `;

  return async () => {
    const { due, now } = await readSchedule(database, job, name);
    if (due === null) {
      await moveSchedule(
        database,
        job,
        name,
        null,
        schedule.kind === 'every' ? now : await nextTime(job, schedule, now, now),
      );
      return 0;
    }
    if (due > now) return due.getTime() - now.getTime();

    if (await hasWaitingRun(database, job, keyPrefix)) {
      log.debug(`Schedule ${name} starts no run: its last one is still waiting.`);
    } else {
      await submitRun(engine, { job, idempotencyKey: keyPrefix + due.toISOString() });
    }
    await moveSchedule(database, job, name, due, await nextTime(job, schedule, due, now));
    return 0;
  };
}

function nameOf(schedule: Schedule): string {
  if (schedule.kind === 'every') return `every ${schedule.interval}ms`;
  return `cron ${schedule.pattern} ${schedule.timeZone ?? 'UTC'}`;
}

/** The first time after `now`. However many were missed since `due`, they make one run. */
async function nextTime(job: string, schedule: Schedule, due: Date, now: Date): Promise<Date> {
  if (schedule.kind === 'every') {
    const interval = Math.ceil(schedule.interval);
    return new Date(now.getTime() + interval - ((now.getTime() - due.getTime()) % interval));
  }
  const { CronExpressionParser } = await import('cron-parser');
  // Replicas must agree, whatever their machines' zones. Without a seed, `H` would be another time at each call.
  const options = { currentDate: now, tz: schedule.timeZone ?? 'UTC', hashSeed: job };
  return CronExpressionParser.parse(schedule.pattern, options).next().toDate();
}
