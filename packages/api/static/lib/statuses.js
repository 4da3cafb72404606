/** How each status of a run is shown. A `busy` run is being worked on. */
export const STATUSES = {
  queued: { label: 'Queued', tone: 'quiet' },
  loading: { label: 'Loading', tone: 'active', busy: true },
  running: { label: 'Running', tone: 'active', busy: true },
  paused: { label: 'Paused', tone: 'warn' },
  completing: { label: 'Completing', tone: 'active', busy: true },
  completed: { label: 'Completed', tone: 'good', ended: true },
  completed_with_failures: { label: 'Completed with failures', tone: 'warn', ended: true },
  stopped: { label: 'Stopped', tone: 'bad', ended: true },
  rejected: { label: 'Rejected', tone: 'bad', ended: true },
  failed: { label: 'Failed', tone: 'bad', ended: true },
  cancelled: { label: 'Cancelled', tone: 'quiet', ended: true },
  skipped: { label: 'Skipped', tone: 'warn', ended: true },
};
