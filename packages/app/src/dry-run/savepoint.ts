import type { QueryResult, Savepoint } from '@rowmill/core';
import { insertRows } from '@rowmill/sql';
import { type Counting, countedTables } from './counted-tables.ts';
import { Writes } from './writes.ts';

export interface SavepointSetting extends Omit<Counting, 'writes'> {
  /** The transaction's, which get the savepoint's if it is kept. */
  kept: Writes;
  allowsDdl: boolean;
  /** Gets every error of the database, and throws it on. */
  onError(error: unknown): never;
}

/** The same savepoint, which also notes what it writes. */
export function countedSavepoint(real: Savepoint, setting: SavepointSetting): Savepoint {
  const { session, kept, allowsDdl, onError } = setting;
  const writes = new Writes();
  const tables = new Proxy(countedTables(real.tables, { ...setting, writes }), {
    get:
      (counted, name) =>
      (...given: unknown[]) =>
        Reflect.get(counted, name)(...given).catch(onError),
  });

  async function query<Row>(text: string, values?: readonly unknown[]): Promise<QueryResult<Row>> {
    if (real.failure || typeof text !== 'string') return real.query(text, values);
    let result: QueryResult<Row> = { rows: [], rowCount: 0 };
    const run = async (): Promise<QueryResult<Row>> => {
      result = await real.query<Row>(text, values);
      return result;
    };
    if (session.isDdl(text)) {
      // A step's DDL is sent all the same, so that it is refused as in a real run.
      if (session.undoesDdl || !allowsDdl) await run();
      writes.addStatement({ text: text.trim(), tried: session.undoesDdl });
    } else {
      for (const rows of await session.measure(text, run)) writes.addRows(rows);
    }
    return result;
  }

  return {
    query: <Row>(text: string, values?: readonly unknown[]) => query<Row>(text, values).catch(onError),
    insert: (...rows) => insertRows(tables, ...rows),
    tables,
    get failure() {
      return real.failure;
    },
    check: (options) => real.check(options).catch(onError),
    release: () => real.release().then(() => kept.add(writes)),
    interrupt: () => real.interrupt(),
    rollback: (options) => real.rollback(options),
  };
}
