import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { PGlite } from '@electric-sql/pglite';
import { UserError } from '@rowmill/core';
import { declareCursor, fetchPages } from './cursor.ts';
import type { Postgres } from './database.ts';
import { lockDirectory } from './directory-lock.ts';
import { createListeners } from './listeners.ts';
import { streamTo } from './pglite-stream.ts';
import { syncFolder, syncing, syncTree } from './pglite-sync.ts';
import { startUpkeep, upkeep } from './pglite-upkeep.ts';
import { connectionOf, createPool, inSchema, reserve } from './pool.ts';
import { reasonOf, settingsFor } from './session.ts';
import { begin } from './transaction.ts';

/** The embedded database in `directory`, created if need be; without a directory, in memory. */
export async function openPglite(directory: string | undefined): Promise<Postgres> {
  if (directory === undefined) {
    const pglite = await startPglite();
    return databaseOn(pglite, () => pglite.close());
  }
  let unlock: (() => Promise<void>) | undefined;
  try {
    await mkdir(directory, { recursive: true, mode: 0o700 });
    unlock = await lockDirectory(directory);
    const pglite = await startIn(directory);
    return await databaseOn(pglite, () => tidyAndClose(pglite).finally(unlock));
  } catch (error) {
    await unlock?.();
    if (error instanceof UserError) throw error;
    const message = `Cannot open the embedded database in ${directory}: ${reasonOf(error)}`;
    throw new UserError('unavailable', message, { cause: error });
  }
}

async function startPglite(dataDir?: string): Promise<PGlite> {
  const { PGlite } = await import('@electric-sql/pglite');
  const startParams = [...PGlite.defaultStartParams, '-c', 'timezone=UTC', '-c', 'max_wal_size=128MB'];
  return PGlite.create(dataDir === undefined ? { startParams } : { dataDir, ...syncing(startParams) });
}

/**
 * PGlite takes half-created files for a database, so one mark stands beside them until they are whole. Another says that
 * they have been synced: Postgres syncs only what it changes, and neither creation nor Rowmill 0.1 synced anything.
 */
async function startIn(directory: string): Promise<PGlite> {
  const data = resolve(directory, 'pgdata');
  const [incomplete, synced] = [`${data}.incomplete`, `${data}.synced`];
  if (existsSync(incomplete)) await rm(data, { recursive: true, force: true });
  if (!existsSync(data)) {
    await rm(synced, { force: true });
    await writeFile(incomplete, '');
    syncFolder(directory);
  }
  const pglite = await startPglite(data);
  if (!existsSync(synced)) {
    syncTree(data);
    syncFolder(dirname(resolve(directory)));
    await rm(incomplete, { force: true });
    syncFolder(directory);
    await writeFile(synced, '');
  }
  return pglite;
}

async function tidyAndClose(pglite: PGlite): Promise<void> {
  await pglite.exec('rollback');
  await upkeep(pglite);
  await pglite.close();
}

/** Nobody has signed in to PGlite, so RESET has no user to go back to. */
const SETTINGS = `set session authorization postgres; ${settingsFor('session')}`;

/** The one session also holds the cursors of the loads that are under way. */
const CLOSE_JOBS_CURSORS = `do $$ begin
  execute (select coalesce(string_agg(format('close %I', name), ';'), '') from pg_cursors where name !~ '^pages_\\d+$');
end $$`;

async function databaseOn(pglite: PGlite, release: () => Promise<void>): Promise<Postgres> {
  // A pool of one is the queue in which statements and transactions wait for the only session.
  const pool = createPool(
    {
      stream: () => streamTo(pglite),
      max: 1,
      idleTimeoutMillis: 0,
      // Everything that pg would otherwise take from PG* variables.
      ...{ user: 'postgres', database: 'postgres', ssl: false, options: ' ', application_name: 'rowmill' },
    },
    { settings: SETTINGS, closeCursors: CLOSE_JOBS_CURSORS, listen: (): string => listeners.script() },
  );
  const main = inSchema(pool, undefined);
  const connection = connectionOf(main);
  const listeners = createListeners(connection.exec);
  const session = await pool.take();
  session.client.on('notification', listeners.deliver);
  pool.give(session);

  const stopUpkeep = startUpkeep(connection);
  let cursors = 0;
  let closing: Promise<void> | undefined;
  return {
    ...connection,
    embedded: true,
    housekeeping: connection,
    housekeepingIn: (schema) => connectionOf(inSchema(pool, schema)),
    reserve: (work) => reserve(main, work),
    begin: (setup) => begin(main, setup),
    async *cursor(query, way) {
      const only = way?.only ?? connection;
      // A cursor with hold needs no open transaction, which would keep everything else waiting.
      const name = `pages_${cursors++}`;
      await declareCursor(only, `${name} no scroll cursor with hold`, query);
      try {
        yield* fetchPages(only, name, query);
      } finally {
        // In a transaction that has failed, the rollback closes it.
        await only.exec(`close ${name}`).catch(() => {});
      }
    },
    listen: listeners.listen,
    close() {
      stopUpkeep();
      closing ??= pool.close().then(release);
      return closing;
    },
  };
}
