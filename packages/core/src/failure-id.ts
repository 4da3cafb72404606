import { createHash } from 'node:crypto';

/** Which record of which run failed. */
export interface FailurePlace {
  runId: string;
  index: number;
}

const CHECK_LETTERS = 'bcdfghjkmnpqrstx';
const FAILURE_ID = /^(\w+)-([1-9]\d{0,14})-[a-z]{8}$/;

/**
 * A failed record's id in a rejects file, such as `r0123456789abcde-17-kqcxbnht`. A spreadsheet takes it for text, and
 * the checksum at its end no longer fits once the id has been mistyped or counted up by dragging.
 */
export function failureId({ runId, index }: FailurePlace): string {
  const place = `${runId}-${index}`;
  const digest = createHash('sha256').update(place).digest().subarray(0, 8);
  return `${place}-${Array.from(digest, (byte) => CHECK_LETTERS[byte % CHECK_LETTERS.length]).join('')}`;
}

/** Undoes `failureId`. Any other text gives undefined. */
export function parseFailureId(text: string): FailurePlace | undefined {
  const [, runId, index] = FAILURE_ID.exec(text) ?? [];
  const place = runId ? { runId, index: Number(index) } : undefined;
  return place && failureId(place) === text ? place : undefined;
}
