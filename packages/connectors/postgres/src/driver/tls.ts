import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ConnectionOptions, createSecureContext, rootCertificates } from 'node:tls';
import { UserError } from '@rowmill/core';

/** The URL's parameters that are read here. pg gives several of them another meaning than psql does. */
export const TLS_PARAMETER = /^(ssl\w*|uselibpqcompat)=/;

/** `no-verify` is pg's own. */
const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'];
const MODE_OF_SSL: Record<string, string> = { 0: 'disable', false: 'disable', 'no-verify': 'no-verify' };

/** Where Linux distributions and macOS keep their authorities. Node has a list of its own, and reads none of these. */
const SYSTEM_ROOTS = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

/** The ways in which to connect, in the order in which psql tries them. False is without TLS. */
export function tlsAttempts(parameters: URLSearchParams): (ConnectionOptions | false)[] {
  const setting = (name: string) => parameters.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
  const file = (name: string, fallback: string) =>
    readIfNamed(setting(name) ?? [join(homedir(), '.postgresql', fallback)].find(existsSync));

  const system = setting('sslrootcert') === 'system';
  const mode = modeOf(parameters, system);
  if (mode === 'disable') return [false];

  const ownRoots = system || mode === 'no-verify' ? undefined : file('sslrootcert', 'root.crt');
  // Channel binding is another proof of the server's identity, which pg cannot insist on.
  const mustVerify = mode.startsWith('verify') || parameters.get('channel_binding') === 'require';
  const ca = ownRoots ?? (mustVerify ? systemRoots() : undefined);
  const tls: ConnectionOptions = {
    secureContext: createSecureContext({
      ca: ca ?? [],
      crl: ownRoots && file('sslcrl', 'root.crl'),
      cert: file('sslcert', 'postgresql.crt'),
      key: file('sslkey', 'postgresql.key'),
      passphrase: parameters.get('sslpassword') ?? undefined,
    }),
    rejectUnauthorized: ca !== undefined,
    // Anybody can get a certificate from a public authority, so with those the name is always checked.
    ...(ownRoots !== undefined && mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  if (mustVerify) return [tls];
  return mode === 'allow' ? [false, tls] : mode === 'prefer' ? [tls, false] : [tls];
}

function modeOf(parameters: URLSearchParams, system: boolean): string {
  const ssl = parameters.get('ssl');
  // A URL that asks for TLS without naming a mode never falls back to clear text.
  const asksForTls = system || ['sslrootcert', 'sslcert', 'sslnegotiation'].some((name) => parameters.has(name));
  const mode =
    parameters.get('sslmode') ||
    (ssl && (MODE_OF_SSL[ssl] ?? 'verify-full')) ||
    process.env.PGSSLMODE ||
    (asksForTls ? 'verify-full' : 'prefer');
  if (!MODES.includes(mode)) {
    throw new UserError('invalid', `sslmode must be one of ${MODES.slice(0, -1).join(', ')}, but is "${mode}".`);
  }
  if (system && mode !== 'verify-full') {
    throw new UserError('invalid', `sslrootcert=system needs sslmode=verify-full, but sslmode is "${mode}".`);
  }
  return mode;
}

function systemRoots(): string[] {
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
  const paths = [SSL_CERT_FILE ?? SYSTEM_ROOTS.find(existsSync), NODE_EXTRA_CA_CERTS];
  return [...rootCertificates, ...paths.flatMap((path) => (path && existsSync(path) && readIfNamed(path)) || [])];
}

function readIfNamed(path: string | undefined): string | undefined {
  return path === undefined ? undefined : readFileSync(path, 'utf8');
}
