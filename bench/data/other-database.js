import { createConnection } from 'mysql2/promise';
import pg from 'pg';

/** A database for the target table, on a server of its own with default settings. */
export async function startOther(kind, { startMariadb, startPostgres }) {
  if (kind === 'postgres') {
    const server = await startPostgres();
    const client = new pg.Client(server.url);
    await client.connect();
    const stop = () => client.end().then(server.remove);
    return { url: server.url, pid: server.pid(), sql: async (text) => (await client.query(text)).rows, stop };
  }
  const server = await startMariadb();
  const connection = await createConnection({ uri: server.url, multipleStatements: true });
  const inDialect = (text) =>
    text
      .replace(/ numeric\b/g, ' decimal(12, 2)')
      .replace(/to_char\((\w+), 'YYYYMMDD'\)::int/g, '$1 + 0')
      .replaceAll('::bigint', '');
  const sql = async (text) => (await connection.query(inDialect(text)))[0];
  return { url: server.url, pid: server.pid(), sql, stop: () => connection.end().then(server.remove) };
}
