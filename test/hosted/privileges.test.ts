import { readFileSync } from 'node:fs';
import { job } from 'rowmill';
import { expect, test } from 'vitest';
import { errorsOf } from '../engine/support.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase } from '../support/servers.ts';
import { replaceJob, runScript, syncJob, TABLES, useEveryFeature } from './every-feature.ts';

/** A database that grants nothing to everyone, and a user who may connect to it. `ME` in a script is that user. */
async function lockedDown(script) {
  const admin = await createDatabase();
  const name = new URL(admin).pathname.slice(1);
  await runScript(
    admin,
    `revoke all on database ${name} from public; revoke all on schema public from public;
     create role ME login password 'secret'; grant connect on database ${name} to ME; ${script}`.replace(
      /\bME\b/g,
      name,
    ),
  );
  return { env: { DATABASE_URL: Object.assign(new URL(admin), { username: name, password: 'secret' }).href } };
}

const SCHEMAS = 'create schema rowmill authorization ME; create schema rowmill_queue authorization ME';

test("owning the two schemas, with rights on the job's own tables, is enough", async () => {
  const options = await lockedDown(`${SCHEMAS}; ${TABLES};
    grant usage on schema public to ME;
    grant select on changes to ME;
    grant select, insert on notes to ME;
    grant select, insert, update on latest to ME;
    grant select, insert, delete on snapshot to ME;
    grant usage on sequence snapshot_serial_seq to ME`);
  const mended = new Set();
  const sleeper = job('sleep').step('s', { timeout: '500ms' }, (s) =>
    s.tap((_, { db }) => db.query('select pg_sleep(3600)')),
  );
  const rowmill = await startRowmill('postgres', [syncJob(mended), replaceJob, sleeper], options);
  await useEveryFeature(rowmill, mended);
  expect(await errorsOf(rowmill, await rowmill.run('sleep', [1]))).toEqual([[1, 's', 'TIMEOUT']]);
});

test("it is also enough to upgrade 0.1's ledger", async () => {
  const { env } = await lockedDown(SCHEMAS);
  const stored = readFileSync(new URL('../fixtures/stored/ledger-3.sql', import.meta.url), 'utf8');
  await runScript(env.DATABASE_URL, stored.replace('CREATE SCHEMA rowmill;', ''));
  const rowmill = await startRowmill('postgres', [], { env, roles: [] });
  expect(await rowmill.sql('select from rowmill.migrations where version = 4')).toHaveLength(1);
});

test.each([
  ['', /^Cannot set up the ledger: permission denied .* own the schema "rowmill"/],
  ['create schema rowmill; create table rowmill.migrations ()', /^Cannot set up the ledger: permission denied/],
  ['create schema rowmill authorization ME', /^Cannot set up the queues: .* own the schema "rowmill_queue"/],
  [
    `${SCHEMAS}; revoke select on pg_stat_activity from public; revoke all on function pg_cancel_backend from public`,
    /run: grant execute on function pg_cancel_backend\(integer\) to \w+; grant select on pg_stat_activity to \w+;$/,
  ],
])('a missing right is named at the start: %s', async (script, message) => {
  await expect(startRowmill('postgres', [], await lockedDown(script))).rejects.toThrow(message);
});
