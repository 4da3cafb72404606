import { inspect } from 'node:util';
import { ConsentNeeded, classify, JobError, redact, summarize, UserError } from '@rowmill/core';
import { harmless, note, painterFor } from './terminal.ts';

export interface Failure {
  message: string;
  status: number;
}

const WRONG_CALL = 2;

/** Only what may be a fault of Rowmill's own gets a stack trace. */
export function explain(error: unknown): Failure {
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

export function printFailure({ message, status }: Failure): void {
  note(`${painterFor(process.stderr)('red', 'error:')} ${harmless(message)}`);
  process.exitCode = status;
}
