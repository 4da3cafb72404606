import { classify, classifyAs, UserError } from '@rowmill/core';
import pg from 'pg';
import { reasonOf } from './session.ts';
import { TLS_PARAMETER, tlsAttempts } from './tls.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const NO_TLS = /does not support SSL/;
const BAD_CERTIFICATE = /CERT|UNABLE_TO_VERIFY/;

/** On a pool, this timeout would also limit the wait for a free connection. */
export class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super({ ...config, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  }
}

export interface FirstConnection {
  /** It has run no statement. */
  client: Client;
  /** Connects again in the same way. */
  config: pg.ClientConfig;
  /** The server, for messages. */
  where: string;
}

/** Connects with or without TLS, as the URL asks and the server allows. */
export async function connectFirst(url: string): Promise<FirstConnection> {
  const { where, configs } = readUrl(url);
  let failure: unknown;
  for (const config of configs) {
    try {
      return { client: await connect(config), config, where };
    } catch (error) {
      if (!failure || NO_TLS.test(reasonOf(failure)) || (config.ssl && !NO_TLS.test(reasonOf(error)))) failure = error;
      // A server that is busy or away for a moment is no reason to go without TLS from then on.
      if (classify(error) === 'outage' || reasonOf(error) === 'timeout expired') break;
    }
  }
  throw explain(failure, where);
}

export async function connect(config: pg.ClientConfig): Promise<Client> {
  // A statement's own rejection reports a broken connection.
  const client = new Client(config).on('error', () => {});
  await client.connect().catch((error) => {
    client.connection.stream.destroy();
    throw error;
  });
  return client;
}

function readUrl(url: string): { where: string; configs: pg.ClientConfig[] } {
  try {
    if (!/^(postgres(ql)?|socket):|^\//.test(url)) throw new TypeError('not a Postgres URL');
    const query = /\?(.*)/.exec(url)?.[1] ?? '';
    const others = query.split('&').filter((part) => !TLS_PARAMETER.test(part));
    const connectionString = url.slice(0, url.length - query.length) + others.join('&');
    const parameters = new URLSearchParams(query);
    const { host, port } = new pg.Client({ connectionString, ssl: true });
    const configs = (host.startsWith('/') ? [false] : tlsAttempts(parameters)).map((ssl) => ({
      connectionString,
      ssl,
      sslnegotiation: (parameters.get('sslnegotiation') ?? undefined) as pg.ClientConfig['sslnegotiation'],
      pipeline: true,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    }));
    return { where: `Postgres at ${host}:${port}`, configs };
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof URIError)) {
      throw new UserError('invalid', `The database URL cannot be used: ${reasonOf(error)}`);
    }
    throw new UserError(
      'invalid',
      'The database URL must look like postgres://user:password@host:5432/database. ' +
        'In a password, write # as %23, / as %2F and ? as %3F.',
    );
  }
}

/** For an error in connecting. It classifies as an outage unless a setting is wrong. */
export function explain(error: unknown, where: string): UserError {
  const cause = (error as Error).cause ?? error;
  const refusal = describeRefusal(cause as NodeJS.ErrnoException, where);
  if (refusal) return new UserError('unavailable', refusal, { cause });
  const message = `Cannot reach ${where} (${reasonOf(cause)}). Check that it is running, and check the database URL.`;
  return classifyAs(new UserError('unavailable', message, { cause }), 'outage');
}

function describeRefusal(error: NodeJS.ErrnoException, where: string): string | undefined {
  const reason = reasonOf(error);
  if (error instanceof pg.DatabaseError) return `${where} refused the connection: ${reason}. Check the database URL.`;
  if (/password must be/.test(reason)) return `${where} asks for a password, and the database URL has none.`;
  if (NO_TLS.test(reason)) return `${where} does not offer TLS, which the database URL or PGSSLMODE requires.`;
  if (BAD_CERTIFICATE.test(error.code ?? '')) {
    return (
      `The certificate of ${where} cannot be trusted (${reason}). Give its authority's certificate as sslrootcert=FILE ` +
      'in the database URL, and for sslmode=verify-full use a host name that the certificate lists.'
    );
  }
  return undefined;
}
