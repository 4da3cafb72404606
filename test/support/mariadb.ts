import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createConnection } from 'mysql2/promise';
import { findMariadb, findProgram } from '../../scripts/programs.js';
import { runServer, type Server } from './server-process.ts';
import { installed, type Settings, shared } from './servers.ts';

/** For tests that never crash the server. */
export const FAST_MARIADB: Settings = {
  innodb_flush_log_at_trx_commit: 0,
  innodb_flush_method: 'nosync',
  innodb_doublewrite: 0,
  innodb_file_per_table: 0,
  sync_frm: 0,
  max_connections: 300,
};

/** The URL of a new, empty database: on the test run's MariaDB, unless another server's URL is given. */
export async function createMysqlDatabase(serverUrl = shared('ROWMILL_TEST_MARIADB')): Promise<string> {
  const name = `test_${randomBytes(6).toString('hex')}`;
  const connection = await createConnection(serverUrl);
  try {
    await connection.query(`create database ${name} character set utf8mb4`);
  } finally {
    await connection.end();
  }
  return new URL(`/${name}`, serverUrl).href;
}

/** A private MariaDB with its default settings apart from those given. Its `url` has a user with every privilege. */
export async function startMariadb(settings: Settings = {}, env: Record<string, string> = {}): Promise<Server> {
  const directory = mkdtempSync(join(tmpdir(), 'rowmill-mariadb-'));
  const password = randomBytes(12).toString('hex');
  const setup = [
    'create database if not exists main character set utf8mb4',
    `create user if not exists admin@'127.0.0.1' identified by '${password}'`,
    `grant all on *.* to admin@'127.0.0.1' with grant option`,
  ];
  writeFileSync(join(directory, 'setup.sql'), `${setup.join(';\n')};\n`);
  // A server that starts deletes the temporary tables in its folder, also another server's.
  mkdirSync(join(directory, 'tmp'));
  const common = [
    '--no-defaults',
    `--datadir=${join(directory, 'data')}`,
    `--tmpdir=${join(directory, 'tmp')}`,
    ...(process.getuid?.() === 0 ? ['--user=root'] : []),
  ];
  const install = installed(findProgram('mariadb-install-db'), 'MariaDB');
  const quickly = ['--skip-test-db', '--skip-name-resolve', '--innodb-flush-method=nosync', '--skip-sync-frm'];
  await promisify(execFile)(install, [...common, ...quickly], { cwd: directory });

  return runServer({
    command: installed(findMariadb(), 'MariaDB'),
    args: (port) => [
      ...common,
      ...Object.entries({
        port,
        bind_address: '127.0.0.1',
        socket: 'socket',
        skip_name_resolve: 1,
        init_file: join(directory, 'setup.sql'),
        default_time_zone: '+00:00',
        ...settings,
      }).map(([name, value]) => `--${name}=${value}`),
    ],
    url: (port) => `mysql://admin:${password}@127.0.0.1:${port}/main`,
    directory,
    env,
    ready: /ready for connections/,
    signals: { stop: 'SIGTERM', kill: 'SIGKILL' },
  });
}
