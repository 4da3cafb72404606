export { connectors } from './connectors.ts';
export { loadJobs } from './load-jobs.ts';
export { openEngine, otherDatabaseOf } from './open-engine.ts';
export { readSettings, type Settings } from './settings.ts';
export { DEFAULT_CONCURRENCY, ROLES, type Role, type StartOptions, start } from './start.ts';
export { checkReadable, type InputOptions, readFile, toSubmission } from './submission.ts';
