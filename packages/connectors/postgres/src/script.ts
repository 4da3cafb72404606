import type { QueryResult } from '@rowmill/core';
import type { Connection } from './driver/connection.ts';

type Run = <T>(use: (connection: Connection) => Promise<T>) => Promise<T>;

/** One statement gives its rows. Several run as one transaction, and give a `rowCount` of -1. */
export async function runScript<Row>(run: Run, script: string): Promise<QueryResult<Row>> {
  try {
    return await run((connection) => connection.queryExact<Row>(script));
  } catch (error) {
    // Postgres rejects several statements before it runs any. The routine's name, unlike the message, is never translated.
    if ((error as { routine?: string }).routine !== 'exec_parse_message') throw error;
    await run((connection) => connection.exec(script));
    return { rows: [], rowCount: -1 };
  }
}
