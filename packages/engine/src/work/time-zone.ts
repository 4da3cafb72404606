import { type Job, JobError } from '@rowmill/core';
import { deleteUtcJob, type Postgres, selectZoneIfUtcJob, type Task } from '@rowmill/ledger';
import { Interrupted } from './interrupted.ts';

/** The zone in which a task's statements run, or undefined for the database's. */
export type TimeZoneOf = (job: Job, task: Task) => Promise<string | undefined>;

/** Rowmill 0.1 ran every job in UTC. Where the database's zone is another, such a job pauses until it names one. */
export function createTimeZones({ housekeeping }: Postgres): TimeZoneOf {
  const checked = new WeakSet<Job>();
  return async (job, { kind }) => {
    const { name, timeZone } = job;
    const zone = checked.has(job) ? undefined : await selectZoneIfUtcJob(housekeeping, name);
    if (zone && (zone.likeUtc || zone.name.toLowerCase() === timeZone?.toLowerCase())) {
      await deleteUtcJob(housekeeping, name);
    } else if (zone && timeZone === undefined) {
      // A run that is ending cannot pause.
      if (kind === 'complete') return 'UTC';
      throw new Interrupted({ trouble: 'job', error: askForTimeZone(name, zone.name) });
    }
    checked.add(job);
    return timeZone;
  };
}

function askForTimeZone(job: string, zone: string): JobError {
  return new JobError(
    `Job "${job}" has so far read and written times in UTC, and would now use the database's zone, ${zone}. ` +
      "Times and keys would then differ from those that it has written. Give it timeZone: 'UTC' to go on as before, " +
      `or timeZone: '${zone}' to change. For an import, resume the run with --time-zone UTC or --time-zone ${zone}.`,
  );
}
