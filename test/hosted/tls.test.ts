import { execFile, execFileSync } from 'node:child_process';
import { chownSync, copyFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { openPostgres } from '../../packages/connectors/postgres/src/index.ts';
import { findProgram } from '../../scripts/programs.js';
import { createDatabase, FAST_POSTGRES, type Server, startPostgres } from '../support/servers.ts';

const HBA = `
  hostssl tls_only all all scram-sha-256
  hostnossl plain_only all all scram-sha-256
  hostssl by_certificate all all cert
  host postgres all all scram-sha-256`;
const USES_TLS = `select case when ssl then 'tls' else 'plain' end as way from pg_stat_ssl where pid = pg_backend_pid()`;

let server: Server;
let withoutTls: string;
const file = (name) => join(server.directory, name);

function certify(name, subject, ...options) {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2'.split(' ');
  const files = ['-keyout', `${name}.key`, '-out', `${name}.crt`, '-subj', `/CN=${subject}`];
  execFileSync('openssl', [...request, ...files, ...options], { cwd: server.directory, stdio: 'pipe' });
}

beforeAll(async () => {
  [server, withoutTls] = await Promise.all([startPostgres(FAST_POSTGRES), createDatabase()]);
  certify('ours', 'Our authority');
  certify('theirs', 'Another authority');
  const signed = ['-CA', 'ours.crt', '-CAkey', 'ours.key'];
  certify('data/server', 'database', ...signed, '-addext', 'subjectAltName=DNS:localhost');
  certify('client', 'postgres', ...signed);
  const { uid, gid } = statSync(file('data'));
  chownSync(file('data/server.key'), uid, gid);
  writeFileSync(file('data/pg_hba.conf'), HBA);
  writeFileSync(file('data/postgresql.auto.conf'), `ssl = on\nssl_ca_file = '${file('ours.crt')}'\n`);
  await server.restart();
  const database = await openPostgres(server.url, { name: 'setup', connections: 1 });
  for (const name of ['tls_only', 'plain_only', 'by_certificate']) await database.exec(`create database ${name}`);
  await database.close();
});
afterAll(() => server.remove());
beforeEach(() => void vi.stubEnv('HOME', server.directory));
afterEach(() => void vi.unstubAllEnvs());

/** The certificate names `localhost`, and not `127.0.0.1`. */
function urlOf(where) {
  const [, host, database, query = ''] = /^([^/]+)\/(\w+)(\?.*)?$/.exec(where);
  const url = host === 'no-tls' ? withoutTls : Object.assign(new URL(`/${database}`, server.url), { hostname: host });
  return url + query.replace(/\w+\.(crt|key)/g, file);
}

async function rowmill(where) {
  const database = await openPostgres(urlOf(where), { name: 'test', connections: 1 });
  return (await database.query(USES_TLS).finally(database.close)).rows[0].way;
}

const psql = (where) =>
  promisify(execFile)(findProgram('psql'), ['-XAtwc', USES_TLS, urlOf(where)]).then(({ stdout }) => stdout.trim());
const both = (where) => Promise.all([rowmill, psql].map((client) => client(where).catch(() => 'refused')));

test.each([
  ['127.0.0.1/postgres', 'tls'],
  ['no-tls/postgres', 'plain'],
  ['127.0.0.1/postgres?sslmode=disable', 'plain'],
  ['127.0.0.1/tls_only?sslmode=disable', 'refused'],
  ['127.0.0.1/postgres?sslmode=allow', 'plain'],
  ['127.0.0.1/tls_only?sslmode=allow', 'tls'],
  ['127.0.0.1/postgres?sslmode=prefer', 'tls'],
  ['127.0.0.1/plain_only?sslmode=prefer', 'plain'],
  ['127.0.0.1/postgres?sslmode=prefer&sslrootcert=theirs.crt', 'plain'],
  ['127.0.0.1/postgres?sslmode=require', 'tls'],
  ['127.0.0.1/plain_only?sslmode=require', 'refused'],
  ['no-tls/postgres?sslmode=require', 'refused'],
  ['127.0.0.1/postgres?sslmode=require&sslrootcert=ours.crt', 'tls'],
  ['127.0.0.1/postgres?sslmode=require&sslrootcert=theirs.crt', 'refused'],
  ['127.0.0.1/postgres?sslmode=verify-ca&sslrootcert=ours.crt', 'tls'],
  ['localhost/postgres?sslmode=verify-ca&sslrootcert=theirs.crt', 'refused'],
  ['localhost/postgres?sslmode=verify-ca', 'refused'],
  ['localhost/postgres?sslmode=verify-full&sslrootcert=ours.crt', 'tls'],
  ['127.0.0.1/postgres?sslmode=verify-full&sslrootcert=ours.crt', 'refused'],
  ['localhost/postgres?sslmode=verify-full', 'refused'],
  ['localhost/postgres?sslmode=required', 'refused'],
  ['localhost/by_certificate?sslmode=require', 'refused'],
  ['localhost/by_certificate?sslmode=require&sslcert=client.crt&sslkey=client.key', 'tls'],
])('%s is %s, as it is for psql', async (where, way) => {
  expect(await both(where)).toEqual([way, way]);
});

test('the variables count as they do for psql, and the URL wins over them', async () => {
  vi.stubEnv('PGSSLMODE', 'require');
  expect(await both('127.0.0.1/postgres')).toEqual(['tls', 'tls']);
  expect(await both('no-tls/postgres')).toEqual(['refused', 'refused']);
  expect(await both('127.0.0.1/postgres?sslmode=disable')).toEqual(['plain', 'plain']);
  vi.stubEnv('PGSSLROOTCERT', file('theirs.crt'));
  expect(await both('127.0.0.1/postgres')).toEqual(['refused', 'refused']);
});

test("a root certificate in psql's own folder is used", async () => {
  mkdirSync(file('home/.postgresql'), { recursive: true });
  copyFileSync(file('theirs.crt'), file('home/.postgresql/root.crt'));
  vi.stubEnv('HOME', file('home'));
  await expect(rowmill('127.0.0.1/postgres?sslmode=require')).rejects.toThrow(/cannot be trusted/);
});

test("sslrootcert=system trusts the system's authorities, checks the name, and takes no weaker mode", async () => {
  await expect(rowmill('localhost/postgres?sslrootcert=system')).rejects.toThrow(/cannot be trusted/);
  vi.stubEnv('SSL_CERT_FILE', file('ours.crt'));
  expect(await rowmill('localhost/postgres?sslrootcert=system')).toBe('tls');
  await expect(rowmill('127.0.0.1/postgres?sslrootcert=system')).rejects.toThrow(/cannot be trusted/);
  await expect(rowmill('localhost/postgres?sslrootcert=system&sslmode=require')).rejects.toThrow(
    'sslrootcert=system needs sslmode=verify-full, but sslmode is "require".',
  );
});

test.each(['ssl=true', 'sslrootcert=ours.crt', 'sslmode=require&channel_binding=require'])(
  '%s checks the certificate and its name',
  async (query) => {
    vi.stubEnv('SSL_CERT_FILE', file('ours.crt'));
    expect(await rowmill(`localhost/postgres?${query}`)).toBe('tls');
    await expect(rowmill(`127.0.0.1/postgres?${query}`)).rejects.toThrow(/cannot be trusted/);
  },
);

test.each([
  ['no-tls/postgres?sslmode=require', /does not offer TLS/],
  ['localhost/postgres?sslmode=require&sslrootcert=missing.crt', /cannot be used: ENOENT.*missing\.crt/],
  ['localhost/tls_only?password=wrong', /password authentication failed/],
  ['localhost/tls_only?password=wrong&sslmode=allow', /password authentication failed/],
])('%s says what is wrong', async (where, message) => {
  await expect(rowmill(where)).rejects.toThrow(message);
});
