export type { Database } from './database.ts';
export { openPglite } from './pglite.ts';
export { openPostgres, type PostgresOptions } from './postgres.ts';
export { readElsewhere } from './read-elsewhere.ts';
export { setTimeZone } from './time-zone.ts';
