import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openEngine } from '../../packages/app/src/open-engine.ts';
import { readSettings } from '../../packages/app/src/settings.ts';
import { failedRecords, submitRun, viewRun, waitForRun } from '../../packages/engine/src/index.ts';
import { type ClusterOptions, createCluster } from '../chaos/cluster.ts';
import { csvUpTo, upTo } from '../chaos/workload.ts';
import { createFolder } from '../support/processes.ts';

export const ALL_ROLES = 'dispatcher,worker,aggregator,tracker';
export const ALL_BUT_WORKER = 'dispatcher,aggregator,tracker';
/** These tests mostly wait for leases and restarts, and must pass on a crowded machine. */
export const PATIENT = { timeout: 180_000 };

export { csvUpTo, upTo };

/** A job file. `chain` follows `export default`. */
export const jobFile = (chain: string) => `
  import { appendFileSync, existsSync } from 'node:fs';
  import { setTimeout as sleep } from 'node:timers/promises';
  import { failuresCsv, insertInto, JobError, job, RecordError, sql, toCsv, upsertInto } from 'rowmill';
  const write = ({ index }, { db }) => db.query('insert into rows values ($1)', [index]);
  const writeAll = (records, { db }) => db.insert('rows', records.map(({ index }) => ({ n: index })));
  export default ${chain};`;

/** A cluster for these jobs, with a table `rows` that has no key, and a producer that no fault touches. */
export async function openBench(chains: string[], options: Omit<ClusterOptions, 'jobs'>) {
  const jobs = createFolder(Object.fromEntries(chains.map((chain, at) => [`${at}.js`, jobFile(chain)])));
  const cluster = await createCluster({ jobs, schema: 'create table rows (n int, arrival serial)', ...options });
  const env = { DATABASE_URL: cluster.databaseUrl, REDIS_URL: options.redisUrl, LOG_LEVEL: 'silent' };
  const engine = await openEngine(readSettings(env));

  return {
    ...cluster,
    engine,
    path: (name: string) => join(cluster.folder, name),
    /** What handlers have appended to a file so far. */
    lines: (name: string) =>
      readFileSync(join(cluster.folder, name), { encoding: 'utf8', flag: 'a+' }).split('\n').slice(0, -1),
    /** `input` is a number of records, or the bytes of a CSV file. */
    async submit(job: string, input?: number | AsyncIterable<Uint8Array>) {
      const bytes = typeof input === 'number' ? [Buffer.from(csvUpTo(input))] : input;
      return (await submitRun(engine, { job, input: bytes && { bytes, name: 'input.csv' } })).id;
    },
    view: (id: string) => viewRun(engine, id),
    wait: (id: string) => waitForRun(engine, id),
    rows: async (order = 'n') => (await cluster.sql(`select n from rows order by ${order}`)).map(({ n }) => n),
    async failures(id: string) {
      const found = [];
      for await (const { index, errors } of failedRecords(engine, id)) found.push([index, errors[0].type]);
      return found;
    },
    stop: () => cluster.stop().finally(engine.close),
  };
}
