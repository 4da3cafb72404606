import { UserError } from '@rowmill/core';
import type { Postgres } from '@rowmill/postgres';
import { type Connection, inTransaction } from '@rowmill/postgres';
import { MIGRATIONS } from './migrations/index.ts';

/** Brings the ledger up to date. Any number of processes may do this at once. */
export async function migrate(database: Postgres): Promise<void> {
  try {
    if ((await storedVersion(database)) < MIGRATIONS.length) await inTransaction(database, applyMigrations);
  } catch (error) {
    if ((error as { code?: string }).code !== '42501') throw error;
    const remedy = 'Its database user needs to own the schema "rowmill" and its tables, or to create it.';
    throw new UserError('unavailable', `Cannot set up the ledger: ${(error as Error).message}. ${remedy}`);
  }
}

/** Changes nothing. */
export async function ledgerState(db: Connection): Promise<'missing' | 'outdated' | 'current'> {
  const version = await storedVersion(db);
  return version === 0 ? 'missing' : version < MIGRATIONS.length ? 'outdated' : 'current';
}

async function applyMigrations(tx: Connection): Promise<void> {
  await tx.exec(`
    set local statement_timeout = 0; set local lock_timeout = 0;
    select pg_advisory_xact_lock(hashtext('rowmill.migrate'));
    do $$ begin
      if not exists (select from pg_namespace where nspname = 'rowmill') then create schema rowmill; end if;
    end $$;
    create table if not exists rowmill.migrations (
      version integer primary key,
      applied_at timestamptz not null default now()
    )`);
  const stored = await storedVersion(tx);
  for (const [at, script] of MIGRATIONS.entries()) {
    if (at >= stored) await tx.exec(`${script}; insert into rowmill.migrations (version) values (${at + 1})`);
  }
}

async function storedVersion(db: Connection): Promise<number> {
  const table = await db.query(`select from pg_tables where schemaname = 'rowmill' and tablename = 'migrations'`);
  if (table.rowCount === 0) return 0;
  const { rows } = await db.query<{ version: number | null }>('select max(version) as version from rowmill.migrations');
  const version = rows[0]?.version ?? 0;
  if (version <= MIGRATIONS.length) return version;
  throw new UserError(
    'unavailable',
    `The ledger has version ${version}, and this Rowmill knows versions up to ${MIGRATIONS.length}. Upgrade Rowmill.`,
  );
}
