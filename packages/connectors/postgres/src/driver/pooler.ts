import type pg from 'pg';
import { connect, type FirstConnection } from './connect.ts';

/** On a busy pooler, other clients can make one round look like session mode by chance. */
const ROUNDS = 5;

/**
 * Whether a pooler passes the server's connections from client to client between transactions. It changes no setting.
 *
 * A pooler that takes its connections in turn gives one client two of them. One that takes the last to be used gives two
 * clients the same. Neither can happen in session mode.
 */
export async function sharesSessions({ client, config }: FirstConnection): Promise<boolean> {
  const own = await backendOf(client);
  // A pooler greets its clients with a process id that it has made up.
  if (own.pid === (client as pg.Client & { processID: number }).processID) return false;

  const second = await connect(config);
  try {
    let other: string | undefined;
    for (let round = 0; round < ROUNDS; round++) {
      const { id } = await backendOf(second);
      other ??= id;
      if (id === own.id || id !== other) return true;
      if ((await backendOf(client)).id !== own.id || (await backendOf(client)).id !== own.id) return true;
    }
    return false;
  } finally {
    await second.end();
  }
}

async function backendOf(client: pg.Client): Promise<{ pid: number; id: string }> {
  const { rows } = await client.query(
    `select pid, pid || ' ' || pg_catalog.pg_postmaster_start_time() as id from pg_catalog.pg_backend_pid() as pid`,
  );
  return rows[0];
}
