import { JobError, RecordError, RetryLater } from './errors.ts';
import { redact } from './redact.ts';
import { quote } from './wording.ts';

/**
 * Whose trouble a thrown value is. `record`: the record fails. `outage`: the step waits. `job`: the run pauses.
 * `contention`: another transaction holds the rows, so the record is tried again in a transaction of its own.
 */
export type Trouble = 'record' | 'outage' | 'job' | 'contention';

const LOST_CONNECTION =
  /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|EAI_AGAIN|E(HOST|NET)(UNREACH|DOWN)|ENOSPC|UND_ERR_(SOCKET|CONNECT_TIMEOUT))$/;
/** A refused sign-in, by the codes of nodemailer, mysql2 and mssql. Postgres's is among `SQL_JOB`. */
const REFUSED_SIGN_IN = /^(EAUTH|ENOAUTH|ER_(DB)?ACCESS_DENIED_(NO_PASSWORD_)?ERROR|ELOGIN)$/;
/** Redis's clients give no code, only the server's reply. */
const REFUSED_BY_REDIS = /^(WRONGPASS|NOAUTH) /;
const SQLSTATE = /^[0-9A-Z]{5}$/;
/** Lost connection, exhausted resources other than a statement's own limit, shutdown, I/O error, a standby, an ended session. */
const SQL_OUTAGE = /^(08(?!P01)|53(?!400)|57P0|58(?!P0)|25006|25P0[34]|72)/;
/** Lock timeout, deadlock, serialization failure. */
const SQL_CONTENTION = /^(55P03|40P01|40001)$/;
/**
 * Syntax, unknown names, permissions, sign-in, unsupported features, a wrong number of parameters, an object in the
 * wrong state, a missing file, a full sequence, a statement that a transaction cannot hold, a foreign server's set-up.
 */
const SQL_JOB = /^(42|3F|3D|28|0A|08P01|55|58P0|F0|2200H|25001|2D|HV)/;
/** A statement that was stopped, as a rule by `statement_timeout`. */
export const QUERY_CANCELED = '57014';
const MAX_CAUSES = 5;

const classified = new WeakMap<Error, Trouble>();

/** Says whose trouble an error is, where more is known than its code tells. */
export function classifyAs<Thrown extends Error>(error: Thrown, trouble: Trouble): Thrown {
  classified.set(error, trouble);
  return error;
}

export function classify(error: unknown, causesLeft = MAX_CAUSES): Trouble {
  if (error instanceof RecordError) return 'record';
  if (error instanceof RetryLater) return 'outage';
  if (error instanceof JobError) return 'job';
  if (!(error instanceof Error)) return 'record';
  const known = classified.get(error);
  if (known) return known;

  const code = codeOf(error) ?? '';
  if (LOST_CONNECTION.test(code)) return 'outage';
  if (REFUSED_SIGN_IN.test(code) || REFUSED_BY_REDIS.test(error.message)) return 'job';
  if (sqlStateOf(error)) {
    if (SQL_OUTAGE.test(code)) return 'outage';
    if (SQL_CONTENTION.test(code)) return 'contention';
    return SQL_JOB.test(code) ? 'job' : 'record';
  }
  if (causesLeft === 0) return 'record';

  // `fetch` hides a lost connection in `cause`, and `parallelForEach` gathers its items' errors.
  const inner = error instanceof AggregateError ? error.errors : [error.cause];
  return inner.map((cause) => classify(cause, causesLeft - 1)).find((trouble) => trouble !== 'record') ?? 'record';
}

/** The code of an error that came from Postgres. */
export function sqlStateOf(error: unknown): string | undefined {
  const code = error instanceof Error && 'severity' in error ? codeOf(error) : undefined;
  return code !== undefined && SQLSTATE.test(code) ? code : undefined;
}

/** Trouble that is nobody's fault, and may be gone at the next try. */
export function mayPass(error: unknown): boolean {
  return ['outage', 'contention'].includes(classify(error));
}

export interface ErrorSummary {
  type: string;
  message: string;
}

const MAX_TYPE_LENGTH = 200;
const MAX_MESSAGE_LENGTH = 2000;

/** What the ledger, the report and the logs keep of a thrown value. */
export function summarize(error: unknown): ErrorSummary {
  if (!(error instanceof Error)) {
    const message = (error as { message?: unknown } | null)?.message ?? error;
    return {
      type: 'Error',
      message: storable(typeof message === 'string' ? message : quote(message), MAX_MESSAGE_LENGTH),
    };
  }
  const type = error instanceof RecordError ? error.type : (codeOf(error) ?? error.name);
  // `fetch` has one message for every fault.
  const cause = error.message === 'fetch failed' && error.cause instanceof Error ? `: ${error.cause.message}` : '';
  const message = error.message + cause || type;
  return { type: storable(type, MAX_TYPE_LENGTH), message: storable(message, MAX_MESSAGE_LENGTH) };
}

function codeOf(error: Error): string | undefined {
  return 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Postgres text holds neither NUL nor half a surrogate pair. */
function storable(text: string, limit: number): string {
  return redact(String(text))
    .slice(0, limit)
    .replace(/\0|\p{Surrogate}/gu, '\uFFFD');
}

/** What the logs keep of where an error came from. A stack begins with the message, secrets and all. */
export function stackOf(error: unknown): string | undefined {
  return error instanceof Error && error.stack ? redact(error.stack) : undefined;
}
