// The kinds of server that can hold the jobs' tables.
import { setTimeout as sleep } from 'node:timers/promises';
import { createPool } from 'mysql2/promise';
import pg from 'pg';
import { FAST_MARIADB, startMariadb } from '../support/mariadb.ts';
import { FAST_POSTGRES, startPostgres } from '../support/servers.ts';

/** No table that is checked has a key, so that whatever is written twice shows twice. */
const TABLES = `
  create table starts (run text);
  create table loads (run text);
  create table tallies (run varchar(32), tens int);
  create index tallies_run on tallies (run);
  create table written (run text, n int, maps int, version text);
  create table grouped (run text, ns text);
  create table ordered (run text, n int, arrival serial);
  create table streamed (run text, ns text);
  create table spawned (run text, n int);
  create table endings (run text, status text, successful int, failed int, arrival serial);
  create table changes (id serial);
  create table copied (id int);
  create table latest (run varchar(32), slot int, n int, primary key (run, slot));
  create table parts (run text, n int, check (n % 41 <> 0));
  create table offers (run text, n int)`;

/** Triggers run this, so that each row that is upserted or published shows as it arrives. */
const NOTE = 'insert into ordered (run, n) values (new.run, new.n)';

export const DATABASES = {
  postgres: {
    start: () => startPostgres(FAST_POSTGRES),
    schema: `${TABLES};
      create function note() returns trigger language plpgsql as $$ begin ${NOTE}; return null; end $$;
      create trigger note after insert or update on latest for each row execute function note();
      create trigger note after insert on offers for each row execute function note()`,
    /** Every lock that Rowmill takes here is a transaction's. */
    lockHolders: `select pid || ' ' || xact_start as id, application_name, query from pg_stat_activity
      where datname = current_database() and xact_start is not null and backend_type = 'client backend' and pid <> pg_backend_pid()`,
    tableNames: `select tablename as name from pg_tables where schemaname = 'public'`,
  },
  mariadb: {
    // A commit must reach the operating system, or killing the server would undo it.
    start: () =>
      startMariadb({ ...FAST_MARIADB, innodb_flush_log_at_trx_commit: 2, plugin_load_add: 'metadata_lock_info' }),
    schema: `${TABLES};
      create trigger note_insert after insert on latest for each row ${NOTE};
      create trigger note_update after update on latest for each row ${NOTE};
      create trigger note_offer after insert on offers for each row ${NOTE}`,
    /** A transaction has a lock on each table that it has used. Named locks are listed here too. */
    lockHolders: `select concat_ws(' ', thread_id, lock_type, table_schema, table_name) as id
      from information_schema.metadata_lock_info`,
    tableNames: 'select table_name as name from information_schema.tables where table_schema = database()',
  },
};

export type DatabaseKind = keyof typeof DATABASES;

/** The harness's own connections to a database. They pass no proxy, and wait out a server that is away. */
export function observe(url: string) {
  const { query, isAnswer, end } = url.startsWith('mysql') ? mysqlPool(url) : postgresPool(url);
  let closed = false;
  return {
    async sql(text: string, values?: unknown[]) {
      for (;;) {
        try {
          return await query(text, values);
        } catch (error) {
          if (closed || isAnswer(error)) throw error;
          await sleep(200);
        }
      }
    },
    close() {
      closed = true;
      return end();
    },
  };
}

function postgresPool(url: string) {
  const pool = new pg.Pool({ connectionString: url, max: 3, application_name: 'observer' });
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  return {
    query: async (text: string, values?: unknown[]) => (await pool.query(text, values)).rows,
    isAnswer: (error) => error instanceof pg.DatabaseError && !error.code?.startsWith('57P'),
    end: () => pool.end(),
  };
}

function mysqlPool(uri: string) {
  const pool = createPool({ uri, connectionLimit: 3, multipleStatements: true });
  return {
    query: async (text: string, values?: unknown[]) => (await pool.query(text, values))[0],
    isAnswer: (error) => error.sqlState !== undefined && !error.fatal,
    end: () => pool.end().catch(() => {}),
  };
}
