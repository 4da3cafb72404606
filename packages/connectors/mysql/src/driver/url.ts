import { readFileSync } from 'node:fs';
import { UserError } from '@rowmill/core';
import type { ConnectionOptions, SslOptions } from 'mysql2';

const MODES = ['DISABLED', 'PREFERRED', 'REQUIRED', 'VERIFY_CA', 'VERIFY_IDENTITY'];
const PARAMETERS = ['ssl-mode', 'ssl-ca', 'ssl-cert', 'ssl-key', 'socket', 'get-server-public-key', 'charset'];

export interface Address {
  /** The server, for messages. */
  where: string;
  /** The ways in which to connect, in the order in which the `mysql` command tries them. */
  attempts: ConnectionOptions[];
}

export function readUrl(text: string): Address {
  const { url, ...account } = parse(text.trim());
  const given = new Map(Array.from(url.searchParams, ([name, value]) => [parameterNamed(name), value]));
  if (!/^utf8(mb4)?$/i.test(given.get('charset') ?? 'utf8')) {
    throw invalid('Rowmill always speaks utf8mb4 to MySQL, whatever the tables hold. Take charset out of the URL.');
  }
  const socketPath = given.get('socket');
  const host = url.hostname.replace(/^\[|\]$/g, '') || 'localhost';
  const port = Number(url.port || 3306);
  const options = {
    ...account,
    ...(socketPath ? { socketPath } : { host, port }),
    allowPublicKeyRetrieval: given.get('get-server-public-key') === 'true',
  };
  return {
    where: `MySQL at ${socketPath ?? `${host}:${port}`}`,
    attempts: tlsAttempts(given, socketPath ? 'DISABLED' : 'PREFERRED').map((ssl) => ({ ...options, ssl })),
  };
}

function parse(text: string): { url: URL; user: string; password: string; database: string } {
  try {
    const url = new URL(text);
    const [user = '', password = '', database] = [url.username, url.password, url.pathname.slice(1)].map(
      decodeURIComponent,
    );
    if (/^(mysql|mariadb):$/.test(url.protocol) && database && !url.hash) return { url, user, password, database };
  } catch {}
  throw invalid(
    'The database URL must look like mysql://user:password@host:3306/database. ' +
      'In a password, write # as %23, / as %2F and ? as %3F.',
  );
}

/** Other clients' parameters are refused, since one that asks for TLS must not be passed over. */
function parameterNamed(name: string): string {
  const bare = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');
  const known = PARAMETERS.find((parameter) => bare(parameter) === bare(name));
  if (known) return known;
  throw invalid(`The MySQL URL has the parameter "${name}", but can have only these: ${PARAMETERS.join(', ')}.`);
}

function tlsAttempts(given: Map<string, string>, usual: string): (SslOptions | undefined)[] {
  const implied = given.has('ssl-ca') ? 'VERIFY_CA' : given.has('ssl-cert') ? 'REQUIRED' : usual;
  const mode = given.get('ssl-mode')?.toUpperCase().replace('-', '_') ?? implied;
  if (!MODES.includes(mode)) throw invalid(`ssl-mode must be one of ${MODES.join(', ')}, but is "${mode}".`);
  if (mode === 'DISABLED') return [undefined];

  const [ca, cert, key] = ['ssl-ca', 'ssl-cert', 'ssl-key'].map((name) => readIfNamed(given.get(name)));
  const rejectUnauthorized = mode.startsWith('VERIFY') || ca !== undefined;
  // Anybody can get a certificate from a public authority, so with those the name is always checked.
  const tls = { ca, cert, key, rejectUnauthorized, verifyIdentity: mode === 'VERIFY_IDENTITY' || ca === undefined };
  return mode === 'PREFERRED' && !rejectUnauthorized ? [tls, undefined] : [tls];
}

function readIfNamed(path: string | undefined): string | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path, 'utf8');
  } catch (error) {
    throw invalid(`The database URL cannot be used: ${(error as Error).message}`);
  }
}

function invalid(message: string): UserError {
  return new UserError('invalid', message);
}
