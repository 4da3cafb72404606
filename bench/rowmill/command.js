import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
export const JOB = fileURLToPath(new URL('job.js', import.meta.url));

export const envFor = ({ job = 'insert', shapeName, format, rows, databaseUrl, ledgerUrl, redisUrl }) => ({
  ...process.env,
  ...(databaseUrl && { DATABASE_URL: databaseUrl }),
  ...(ledgerUrl && { ROWMILL_LEDGER_URL: ledgerUrl }),
  ...(redisUrl && { REDIS_URL: redisUrl }),
  BENCH_JOB: job,
  BENCH_SHAPE: shapeName,
  BENCH_FORMAT: format,
  BENCH_KEYS: String(rows / 10),
});

/** Runs the command to its end, and gives what it printed as JSON. */
export async function rowmill(task, ...args) {
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...args, '--json'], { env: envFor(task) });
  return JSON.parse(stdout);
}
