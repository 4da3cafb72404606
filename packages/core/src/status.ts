const ENDINGS = [
  'completed',
  'completed_with_failures',
  'stopped',
  'rejected',
  'failed',
  'cancelled',
  'skipped',
] as const;
export const STATUSES = ['queued', 'loading', 'running', 'paused', 'completing', ...ENDINGS] as const;

export type Ending = (typeof ENDINGS)[number];
/** Where a run stands. One that is `paused`, `stopped` or `skipped` can be resumed. */
export type Status = (typeof STATUSES)[number];

/** Every legal change of a run's status. Each ending is reached through `completing`, where On Complete runs. */
const NEXT: Record<Status, readonly Status[]> = {
  // Its turn comes. A resumed run that has already loaded goes straight on.
  queued: ['loading', 'running', 'paused', 'completing'],
  loading: ['running', 'paused', 'completing'],
  running: ['paused', 'completing'],
  // A paused run keeps its turn, so it goes back to where it was.
  paused: ['queued', 'loading', 'running', 'completing'],
  // It pauses if its rows cannot be published.
  completing: [...ENDINGS, 'paused'],
  // A stopped run gave up its turn: it waits for a new one, or is cancelled.
  stopped: ['queued', 'completing'],
  skipped: ['queued'],
  // An On Complete that failed can be run again.
  completed: ['completing'],
  completed_with_failures: ['completing'],
  rejected: ['completing'],
  failed: ['completing'],
  cancelled: ['completing'],
};

export function statusesLeadingTo(status: Status): Status[] {
  return STATUSES.filter((from) => NEXT[from].includes(status));
}

export function hasEnded(status: Status): status is Ending {
  return (ENDINGS as readonly Status[]).includes(status);
}

/** The run ended within its failure limit. */
export function hasSucceeded(status: Status): boolean {
  return status === 'completed' || status === 'completed_with_failures';
}
