import {
  aText,
  columnNames,
  type Destination,
  type GroupSink,
  JobError,
  readOptions,
  type Tables,
} from '@rowmill/core';
import { columnFor } from './columns.ts';
import { upsertLatest } from './latest-wins.ts';
import type { RegularRows } from './regular-rows.ts';
import { TableWriter } from './table-writer.ts';

export interface UpsertOptions {
  /** The column or columns that identify a row. The table needs a primary key or unique index on just these. */
  key: string | readonly string[];
}

/** Each new version of a row slows the next update of it, until the transaction ends. */
const MAX_REPEATS = 64;

/**
 * Adds each payload to `table`, or updates the row that has its key. Of two records with one key, the later in the
 * input wins, also if the earlier is retried or corrected afterwards. An update leaves the columns that the payload lacks as they are.
 */
export function upsertInto(table: string, options: UpsertOptions): GroupSink<object> {
  aText(table, 'upsertInto: the table');
  const call = `upsertInto("${table}")`;
  const names = columnNames(readOptions(call, options, { key: columnNames }).key, `${call}: key`);

  async function find(tables: Pick<Tables, 'describeTable'>): Promise<Destination> {
    const description = await tables.describeTable(table);
    // In the table's order, so that the key log knows the key however the job lists it.
    const named = names.map((name) => columnFor(description, name));
    const key = description.columns.filter((column) => named.includes(column));
    const isKey = (unique: string[]) => unique.length === key.length && key.every(({ name }) => unique.includes(name));
    if (!description.uniqueKeys.some(isKey)) {
      const columns = key.map(({ sql }) => sql).join(', ');
      throw new JobError(
        `Table "${table}" has no primary key or unique index on (${columns}), which an upsert needs. ` +
          `Add one with: alter table ${description.sql} add unique (${columns})`,
      );
    }
    return { table: description, key };
  }
  const writer = new TableWriter(table, ({ connection }) => find(connection));
  return {
    kind: 'sink',
    takes: 'groups',
    ordered: true,
    transactional: true,
    repeatable: true,
    keyedBy: names
      .map((name) => name.toLowerCase())
      .sort()
      .join(),
    write: (records, context, encoded) => upsertLatest(writer, records, context, encoded as RegularRows | undefined),
    async encode(records, context) {
      const rows = await writer.encode(records, context, () => find(context));
      if (!rows || rows.repeats > MAX_REPEATS) context.commitSoon();
      return rows;
    },
  };
}
