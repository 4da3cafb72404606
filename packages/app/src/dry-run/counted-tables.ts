import {
  type CellRows,
  type Destination,
  type DrySession,
  type Refusals,
  type Tables,
  textAsCells,
} from '@rowmill/core';
import { findKnownKeys, keysOf } from './known-keys.ts';
import type { Writes } from './writes.ts';

export interface Counting {
  session: DrySession;
  writes: Writes;
  /** Whether the limit has cut the input. */
  isCut(): boolean;
  /** By their names, how to drop the stages that a rollback would leave. */
  stages: Map<string, () => Promise<void>>;
}

/** The same bulk writes, which also count their rows. A stage's rows count only when they reach their table. */
export function countedTables(tables: Tables, { session, writes, isCut, stages }: Counting): Tables {
  async function count(destination: Destination, cells: CellRows, write: () => Promise<Refusals | undefined>) {
    const { table, key } = destination;
    if (table.stage) return write();
    const known = key.length > 0 ? await findKnownKeys(session, destination, cells) : [];
    const refusals = await write();
    const met = new Set<string>();
    for (const [row, parts] of refusals ? keysOf(destination, cells).entries() : []) {
      if (refusals?.has(row)) continue;
      const repeats = key.length > 0 && !parts.includes(null) && met.size === met.add(JSON.stringify(parts)).size;
      writes.addRows({ table: table.sql, [known[row] || repeats ? 'updated' : 'inserted']: 1 });
    }
    return refusals;
  }
  const noRefusals = (): Refusals => new Map();

  return {
    ...tables,
    async writeText(destination, rows) {
      await count(destination, textAsCells(rows), () => tables.writeText(destination, rows).then(noRefusals));
    },
    async writeCells(destination, rows) {
      await count(destination, rows, () => tables.writeCells(destination, rows).then(noRefusals));
    },
    writeTextAround: (table, rows, total) =>
      count({ table, key: [] }, textAsCells(rows), () => tables.writeTextAround(table, rows, total)),
    writeEach: (destination, rows, suspect) =>
      count(destination, rows, () => tables.writeEach(destination, rows, suspect)) as Promise<Refusals>,

    openStage(table, name, ...rest) {
      if (!session.undoesDdl) stages.set(name, () => tables.dropStage(name));
      return tables.openStage(table, name, ...rest);
    },
    // Dropping a stage from outside would wait for the session, which has written it.
    dropStage: async (name) => (session.undoesDdl ? tables.dropStage(name) : undefined),
    async swap(table, stage, approve) {
      const [counts] = await session.peek(
        `select (select count(*) from ${table.sql}) as old_rows, (select count(*) from ${stage.sql}) as new_rows`,
        [],
      );
      // Part of an input would look like a table that shrinks, and lack rows that other tables refer to.
      if (!isCut()) await tables.swap(table, stage, approve);
      writes.addRows({ table: table.sql, deleted: Number(counts?.old_rows), inserted: Number(counts?.new_rows) });
    },
  };
}
