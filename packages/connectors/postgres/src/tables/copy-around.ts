import { RecordError, type Refusals, type Table, type TextRows } from '@rowmill/core';
import type { Connection } from '../driver/connection.ts';
import { writeText } from './write-all.ts';
import { isRefusal } from './write-each.ts';

const LF = 10;

/** A connection that can undo a piece of work and stay usable. */
export interface Attempting extends Connection {
  attempt<T>(work: () => Promise<T>): Promise<T>;
}

/** Each refusal costs another COPY. With more than this many in a group, going row by row is quicker. */
const MAX_REFUSALS = 10;

/**
 * COPY, leaving out the few rows that Postgres refuses. Gives their errors by place, or nothing, with no row written,
 * if there are many or an error names no line, as a foreign key's does not.
 */
export async function copyAroundRefusals(
  connection: Attempting,
  table: Table,
  data: TextRows,
  count: number,
): Promise<Refusals | undefined> {
  const refusals = new Map<number, RecordError>();
  const positions = Array.from({ length: count }, (_, position) => position);
  let { bytes } = data;
  while (positions.length > 0) {
    try {
      await connection.attempt(() => writeText(connection, { table, key: [] }, { ...data, bytes }));
      break;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const { code, message, where = '' } = error as Error & { code: string; where?: string };
      const line = Number(/^COPY .*?, line (\d+)/m.exec(where)?.[1]);
      const position = positions[line - 1];
      if (position === undefined || (refusals.size + 1) * count > MAX_REFUSALS * (position + 1)) return undefined;
      refusals.set(position, new RecordError(code, message));
      positions.splice(line - 1, 1);
      bytes = withoutLine(bytes, line);
    }
  }
  return refusals;
}

function withoutLine(bytes: Uint8Array, line: number): Uint8Array {
  let start = 0;
  for (let passed = 1; passed < line; passed++) start = bytes.indexOf(LF, start) + 1;
  return Buffer.concat([bytes.subarray(0, start), bytes.subarray(bytes.indexOf(LF, start) + 1)]);
}
