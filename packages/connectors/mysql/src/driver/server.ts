import { classify, classifyAs, UserError } from '@rowmill/core';
import type { ConnectionOptions, RowDataPacket } from 'mysql2';
import { createConnection } from 'mysql2/promise';
import { classified, type MysqlError } from './errors.ts';
import { readUrl } from './url.ts';

/** What all connections to one database share. */
export interface Server {
  where: string;
  options: ConnectionOptions;
  isMariadb: boolean;
  /** A backslash in a string escapes the next character. */
  backslashes: boolean;
  /** The most that one statement may hold. */
  maxBytes: number;
  /** It allows `LOAD DATA LOCAL`. */
  loads: boolean;
  /** Its `time_zone`, which is `UTC` here if the system's is. */
  timeZone: string;
  /** How long a statement waits for a row's lock, in seconds. */
  rowWait: number;
  /** The statement that puts a session's settings right. It must need no privilege, and work inside a transaction. */
  settings: string;
}

const EXACT: ConnectionOptions = {
  supportBigNumbers: true,
  bigNumberStrings: true,
  dateStrings: true,
  jsonStrings: true,
  rowsAsArray: true,
  trace: false,
  // The server's own limit is for all of its connections together.
  maxPreparedStatements: 50,
  keepAliveInitialDelay: 10_000,
};

const STRICT_MODES = [
  'STRICT_ALL_TABLES',
  'NO_ZERO_DATE',
  'NO_ZERO_IN_DATE',
  'ERROR_FOR_DIVISION_BY_ZERO',
  'NO_AUTO_VALUE_ON_ZERO',
];
const LOSSY_MODES = ['ALLOW_INVALID_DATES', 'EMPTY_STRING_IS_NULL'];
/** A handler or a slow load may leave its connection idle for this many seconds. */
const PATIENCE = 7 * 86_400;
const ROOM_FOR_HEADERS = 1024;

const FACTS = `show variables where variable_name in ('version', 'sql_mode', 'max_allowed_packet', 'local_infile',
  'time_zone', 'system_time_zone', 'innodb_lock_wait_timeout', 'lock_wait_timeout', 'max_statement_time')`;

/** Connects once, with or without TLS as the URL asks and the server allows. */
export async function findServer(url: string): Promise<Server> {
  const { where, attempts } = readUrl(url);
  let failure: MysqlError | undefined;
  for (const attempt of attempts) {
    const options = { ...attempt, ...EXACT };
    try {
      const connection = await createConnection(options);
      const [facts] = await connection.query<RowDataPacket[][]>(FACTS).finally(() => connection.end());
      return describeServer(where, options, Object.fromEntries(facts));
    } catch (error) {
      failure = error as MysqlError;
      if (failure.code !== 'HANDSHAKE_NO_SSL_SUPPORT') break;
    }
  }
  throw explain(failure as MysqlError, where);
}

function describeServer(where: string, options: ConnectionOptions, facts: Record<string, string>): Server {
  const modes = (facts.sql_mode ?? '').split(',').filter((mode) => mode && !LOSSY_MODES.includes(mode));
  // A wait for a lock must end before the statement's time does, or it would pass for a slow record.
  const longestWait = Number(facts.max_statement_time) / 2 || Number.POSITIVE_INFINITY;
  const wait = (name: string): number => Math.floor(Math.min(Number(facts[name]), longestWait));
  const rowWait = wait('innodb_lock_wait_timeout');
  return {
    where,
    options,
    isMariadb: /mariadb/i.test(facts.version ?? ''),
    backslashes: !modes.includes('NO_BACKSLASH_ESCAPES'),
    maxBytes: Number(facts.max_allowed_packet) - ROOM_FOR_HEADERS,
    loads: facts.local_infile === 'ON',
    timeZone: facts.time_zone === 'SYSTEM' && facts.system_time_zone === 'UTC' ? 'UTC' : String(facts.time_zone),
    rowWait,
    settings: `set names utf8mb4, sql_mode = '${[...new Set([...modes, ...STRICT_MODES])]}', sql_notes = 1,
      sql_select_limit = 18446744073709551615, completion_type = 'NO_CHAIN',
      wait_timeout = ${PATIENCE}, net_write_timeout = ${PATIENCE},
      innodb_lock_wait_timeout = ${rowWait}, lock_wait_timeout = ${wait('lock_wait_timeout')}`,
  };
}

/** For an error in connecting. It classifies as an outage unless a setting is wrong. */
export function explain(cause: MysqlError, where: string): UserError {
  const reason = cause.message || cause.code;
  const refusal = describeRefusal(cause, where);
  const message = refusal ?? `Cannot reach ${where} (${reason}). Check that it is running, and check the database URL.`;
  return classifyAs(new UserError('unavailable', message, { cause }), refusal ? 'job' : 'outage');
}

function describeRefusal(error: MysqlError, where: string): string | undefined {
  const { code = '', message, sqlState } = error;
  if (code === 'HANDSHAKE_NO_SSL_SUPPORT') return `${where} does not offer TLS, which the database URL requires.`;
  if (code === 'PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED') {
    return (
      `${where} takes this user's password only over TLS or under its public key. Use TLS, or on a network that ` +
      'you trust, add get-server-public-key=true to the database URL.'
    );
  }
  if (/certificate|altnames/i.test(message)) {
    return (
      `The certificate of ${where} cannot be trusted (${message}). Give its authority's certificate as ssl-ca=FILE in ` +
      'the database URL, and for ssl-mode=VERIFY_IDENTITY use a host name that the certificate lists.'
    );
  }
  error.fatal = false;
  const isRefusal = sqlState ? classify(classified(error, false)) !== 'outage' : /AUTH|NOT_PRIV/.test(code);
  return isRefusal ? `${where} refused the connection: ${message}. Check the database URL.` : undefined;
}
