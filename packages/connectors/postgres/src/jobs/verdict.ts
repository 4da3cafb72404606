import { classify, QUERY_CANCELED, sqlStateOf, type Trouble } from '@rowmill/core';

/** How a statement ended when it was tried again. `same`: with the error in question. `locked`: waiting for a lock. */
export type Finding = 'passed' | 'same' | 'locked' | 'duplicate' | 'unclear';

/** Ways to try a failed statement again, each of which is rolled back. */
export interface Controls {
  again(): Promise<Finding>;
  withNoRows(): Promise<Finding>;
  withNulls(): Promise<Finding>;
  /** With the input that last succeeded. */
  withEarlierInput(): Promise<Finding>;
}

/** The fields of Postgres's errors that say where one arose. */
export interface SqlError extends Error {
  code: string;
  /** In the statement's own text. */
  position?: string;
  /** A function's statement, if that could not be parsed. */
  internalQuery?: string;
  where?: string;
  file?: string;
  routine?: string;
}

/** What is known of the statement apart from its controls. */
export interface Circumstances {
  /** It adds rows that are made of its input. */
  inserts: boolean;
  /** The error's message quotes one of its values. */
  quotesValue: boolean;
}

/** A bad value or a broken constraint is always the row's, and the state of the server or of a lock never is. */
const BEYOND_DOUBT = /^(2[123]|44|25|40|55P03|53[13]00|57P|58(?!P0))/;
const SYNTAX_ERROR = '42601';

export function isInDoubt(error: unknown): error is SqlError {
  const code = sqlStateOf(error);
  if (code === undefined) return false;
  return !BEYOND_DOUBT.test(code) || (isRaised(error as SqlError) && classify(error) !== 'record');
}

/**
 * Whose trouble an error is. It is the job's or an outage if the statement also fails with no rows, or with input that
 * has succeeded before. Gives nothing where the evidence does not tell.
 */
export async function weigh(error: SqlError, controls: Controls, known: Circumstances): Promise<Trouble | undefined> {
  if (error.code === QUERY_CANCELED) return weighTimeout(controls);
  const presumed = classify(error);
  const withNoRows = await controls.withNoRows();
  if (withNoRows === 'same') return presumed === 'record' ? 'job' : presumed;

  if (presumed === 'record') {
    // A rule such as "only once" or "while stocks last" refuses earlier input too, because that has succeeded.
    if (isRaised(error) && !(known.inserts && (await controls.withNulls()) === 'same')) return 'record';
    return (await controls.withEarlierInput()) === 'same' ? 'job' : 'record';
  }

  const earlier = await controls.withEarlierInput();
  if (earlier === 'same') return presumed;
  if (withNoRows === 'locked') return 'contention';
  if (isRefusedByPolicy(error)) return 'record';
  if (known.quotesValue || isRaised(error) || isSyntaxOfValue(error)) {
    return earlier !== 'passed' && (await controls.withNulls()) === 'same' ? presumed : 'record';
  }
  // A function's own mistake may be in a branch that other input does not reach.
  if (isInFunction(error) && error.code.startsWith('42')) return presumed;
  // Keys are checked after all else, except for triggers.
  return earlier === 'passed' || (earlier === 'duplicate' && !isInFunction(error)) ? 'record' : undefined;
}

async function weighTimeout(controls: Controls): Promise<Trouble> {
  const again = await controls.again();
  if (again === 'locked') return 'outage';
  if (again === 'passed') return 'contention';
  return (await controls.withEarlierInput()) === 'same' ? 'outage' : 'record';
}

/** By `RAISE`, with whatever code its author chose. */
function isRaised({ routine }: SqlError): boolean {
  return routine === 'exec_stmt_raise';
}

/** Row-level security checks a row as a constraint does, but has the code of a missing permission. */
function isRefusedByPolicy({ routine }: SqlError): boolean {
  return routine === 'ExecWithCheckOptions';
}

/** The context is translated, but names the language in every translation. */
function isInFunction({ where = '' }: SqlError): boolean {
  return /^(?!COPY ).*SQL/m.test(where);
}

/** Types such as `ltree` and `tsquery` refuse a value with the code of SQL's own syntax errors. */
function isSyntaxOfValue({ code, position, internalQuery, file = '' }: SqlError): boolean {
  return code === SYNTAX_ERROR && position === undefined && internalQuery === undefined && !file.startsWith('pl_');
}
