import { createHash } from 'node:crypto';
import { type Decoder, jsonText, type Rows } from '@rowmill/core';

export const FIRST_RECORDS = 16;

/** Short digests of an input's first records as they were read, which a corrected copy of the input mostly shares. */
export function digestFirstRecords(rows: Rows, decoder: Decoder): string[] {
  return rows.payloads.slice(0, FIRST_RECORDS).map((_, at) => digestRecord(decoder.input(rows.raw(at))));
}

export function digestRecord(input: unknown): string {
  return createHash('sha256').update(jsonText(input)).digest('base64').slice(0, 12);
}
