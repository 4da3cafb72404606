import { inspect } from 'node:util';
import { ConsentNeeded, classify, JobError, redact, summarize, UserError } from '@rowmill/core';
import { harmless, note, painterFor } from './terminal.ts';

export interface CallError {
  message: string;
  status: number;
}

const WRONG_CALL = 2;

/** Only an error that may be a bug in Rowmill gets a stack trace. */
export function explain(error: unknown): CallError {
  if (error instanceof ConsentNeeded) {
    return { message: redact([...error.risks, 'To go ahead anyway, add --force.'].join('\n')), status: 1 };
  }
  if (error instanceof UserError) {
    return { message: redact(error.message), status: ['invalid', 'not-found'].includes(error.kind) ? WRONG_CALL : 1 };
  }
  const isFromOutside = error instanceof Error && ('severity' in error || 'syscall' in error);
  const isExpected = isFromOutside || error instanceof JobError || classify(error) === 'outage';
  return { message: isExpected ? summarize(error).message : redact(inspect(error)), status: 1 };
}

export function printError({ message, status }: CallError): void {
  note(`${painterFor(process.stderr)('red', 'error:')} ${harmless(message)}`);
  process.exitCode = status;
}
