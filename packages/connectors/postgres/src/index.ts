export type { Database } from './driver/database.ts';
export { openPglite } from './driver/pglite.ts';
export { openPostgres, type PostgresOptions } from './driver/postgres.ts';
export { readElsewhere } from './driver/read-elsewhere.ts';
export { setTimeZone } from './driver/time-zone.ts';
