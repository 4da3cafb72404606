import { classify, JobError } from '@rowmill/core';

/** A folder that cannot be written to is no record's fault. A full disk stays an outage. */
export function asFileError(path: string, error: unknown): unknown {
  if (!(error instanceof Error) || !('syscall' in error) || classify(error) !== 'record') return error;
  return new JobError(`Cannot write ${path}: ${error.message}`, { cause: error });
}
