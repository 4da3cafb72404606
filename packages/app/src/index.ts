export { connectors } from './connectors.ts';
export { type DryRunOptions, dryRun } from './dry-run/dry-run.ts';
export type { RealEngine } from './dry-run/real-ledger.ts';
export type { DryRunResult } from './dry-run/result.ts';
export { loadJobs } from './load-jobs.ts';
export { openEngine, otherDatabaseOf } from './open-engine.ts';
export { readSettings, type Settings } from './settings.ts';
export { DEFAULT_CONCURRENCY, ROLES, type Role, type StartOptions, start } from './start.ts';
export { checkReadable, type InputOptions, readFile, toSubmission } from './submission.ts';
