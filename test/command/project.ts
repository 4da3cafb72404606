import pg from 'pg';
import { createFolder, spawnCommand } from '../support/command.ts';
import { createLedger } from '../support/ledgers.ts';
import { createDatabase } from '../support/servers.ts';

export const NUMBERS_JOB = `
import { existsSync } from 'node:fs';
import { csv, insertInto, integer, job, RecordError } from 'rowmill';

export default job('numbers')
  .onStart(async ({ db }) => void (await db.query('create table if not exists numbers (n integer, tag text)')))
  .from(csv({ columns: { n: integer() } }))
  .step('save', (s) => s
    .tap(async ({ payload: { n } }, { params }) => {
      if (n < 0 && !existsSync('fixed')) throw new RecordError('NEGATIVE', n + ' is \\x1b[31mnegative');
      if (n === Number(params.exitAt)) process.exit(7);
      if (n === Number(params.sayAt)) console.log('at record', n, 'in process', process.pid);
      if (n >= Number(params.sayAt) && !existsSync('fixed')) await new Promise((done) => setTimeout(done, 50));
    })
    .map(({ payload }, { params }) => ({ n: payload.n, tag: params.tag }))
    .aggregate(insertInto('numbers')));
`;

export const csvOf = (numbers: unknown[]) => `n\n${numbers.join('\n')}\n`;
export const upTo = (last: number) => Array.from({ length: last }, (_, at) => at + 1);

/** A folder with the numbers job and these files, and the command as a user would call it there. */
export async function createProject(
  files: Record<string, string | Uint8Array> = {},
  { embedded = false, migrated = true } = {},
) {
  const cwd = createFolder({ 'numbers.ts': NUMBERS_JOB, ...files });
  const env = embedded ? {} : { DATABASE_URL: await (migrated ? createLedger('postgres') : createDatabase()) };
  const spawn = (...args: string[]) => spawnCommand(args, { cwd, env });
  const run = (...args: string[]) => spawn(...args).ended;

  async function json(...args: string[]) {
    const { stdout, stderr } = await run(...args, '--json');
    if (stdout === '') throw new Error(stderr);
    return JSON.parse(stdout);
  }

  async function query(text: string) {
    if (!env.DATABASE_URL) return json('sql', text);
    const client = new pg.Client(env.DATABASE_URL);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }

  return { cwd, env, run, json, query, spawn };
}
