import { EventEmitter } from 'node:events';
import { UserError } from '@rowmill/core';
import type { Connection, PgTransaction } from '@rowmill/postgres';
import {
  assertSchemaCompatibility,
  LATEST_SCHEMA_VERSION,
  type PgPool,
  type PgQueryable,
  PostgresConnection,
  type PostgresConnectionOptions,
  PostgresQueueBackend,
  type QueueBaseOptions,
  runMigrations,
  SchemaMigrationRequiredError,
} from 'bullmq';
import type { QueueServer } from './server.ts';

/** What the queues need of the ledger's `Database`. */
export interface QueueDatabase {
  readonly embedded: boolean;
  housekeepingIn(schema: string): Connection;
  begin(): Promise<PgTransaction>;
  listen(channel: string, hear: (payload: string) => void, reconnected?: () => void): Promise<() => Promise<void>>;
}

/** Not BullMQ's default schema, which another application in the database may use with another version of BullMQ. */
const SCHEMA = 'rowmill_queue';
const CHANNEL = 'bullmq_jobs';

class Backend extends PostgresQueueBackend {
  /** BullMQ's `addJobs` creates two temporary tables on each call. `addFlow` adds the same jobs without them. */
  override async addJobs(entries: Parameters<PostgresQueueBackend['addJobs']>[0]): Promise<string[]> {
    const queueName = this.qualifiedName;
    const results = await this.addFlow(
      entries.map(({ job, jobId }) => ({ jobData: job, jobId, queueName, prefix: '', parentKeyOpts: {} })),
    );
    return results.map(([error, id]) => {
      if (error) throw error;
      return String(id);
    });
  }
}

/** All queues share the database's housekeeping connections and its one LISTEN, so they open none of their own. */
export async function connectPostgres(database: QueueDatabase): Promise<QueueServer> {
  const connection = database.housekeepingIn(SCHEMA);
  await migrate(database, connection).catch((error) => {
    if (error.code !== '42501') throw error;
    const remedy = `Without Redis, the ledger's database user needs to own the schema "${SCHEMA}", or to create it.`;
    throw new UserError('unavailable', `Cannot set up the queues: ${error.message}. ${remedy}`);
  });

  const names = new Set<string>();
  // Stands in for BullMQ's listening client. BullMQ only sends it a LISTEN, which `database.listen` replaces.
  const listener = Object.assign(new EventEmitter().setMaxListeners(0), { query: async () => ({ rows: [] }) });
  const notify = (payload: string) => listener.emit('notification', { channel: CHANNEL, payload });
  const unlisten = await database.listen(CHANNEL, notify, () => names.forEach(notify));

  const pool = { query: connection.query, connect: async () => listener, on() {}, async end() {} };
  const shared = new PostgresConnection(pool as unknown as PgPool);
  // BullMQ's readiness check would look for its tables in the default schema.
  shared.waitUntilReady = async () => {};

  function backend(name: string, options: QueueBaseOptions<PostgresConnectionOptions>): Backend {
    names.add(name);
    return new Backend(shared, name, options, false);
  }

  return {
    name: database.embedded ? 'the embedded database' : 'Postgres',
    options: { connection: {} },
    backend: backend as unknown as QueueServer['backend'],
    // In the embedded database a call waits for the open transaction, however long that is.
    timeoutMs: database.embedded ? undefined : 5000,
    idleSeconds: 60,
    assertConnected() {},
    ping: () => connection.query('select 1'),
    close: unlisten,
  };
}

async function migrate(database: QueueDatabase, connection: Connection): Promise<void> {
  const version = await assertSchemaCompatibility(asClient(connection), SCHEMA).catch((error) => {
    if (error instanceof SchemaMigrationRequiredError) return 0;
    throw error;
  });
  if (version >= LATEST_SCHEMA_VERSION) return;

  // The transaction only reserves a session. BullMQ takes a lock in it, migrates and commits.
  const transaction = await database.begin();
  await runMigrations(asClient(transaction), SCHEMA).finally(transaction.rollback);
}

function portable(script: string): string {
  return (
    script
      // BullMQ's SQL comments have dashes and arrows that an encoding such as LATIN1 refuses.
      .replace(/\P{ASCII}/gu, '?')
      // CREATE SCHEMA IF NOT EXISTS needs the right to create schemas even when the schema exists.
      .replace(
        `CREATE SCHEMA IF NOT EXISTS "${SCHEMA}"`,
        (create) => `do $$ begin if to_regnamespace('${SCHEMA}') is null then ${create}; end if; end $$`,
      )
  );
}

function asClient(connection: Connection): PgQueryable {
  return {
    query: (text, values) =>
      values || text.startsWith('SELECT')
        ? connection.queryExact(text, values)
        : connection.exec(portable(text)).then(() => ({ rows: [] })),
  };
}
