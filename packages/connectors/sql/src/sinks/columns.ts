import type { Table, TableColumn } from '@rowmill/core';
import { JobError, nameMatcher, suggestNearest } from '@rowmill/core';

const matchers = new WeakMap<Table, ReturnType<typeof nameMatcher>>();

/** The column that is spelled like the key, or else those that are most nearly so. */
export function columnsNamed(table: Table, key: string): TableColumn[] {
  const match = matchers.get(table) ?? nameMatcher(table.columns.map(({ name }) => name));
  matchers.set(table, match);
  return match(key).map((at) => table.columns[at] as TableColumn);
}

/** The one column that a payload's key names. */
export function columnFor(table: Table, key: string): TableColumn {
  const [column, rival] = columnsNamed(table, key);
  const subject = `Table "${table.name}"`;
  if (!column) {
    const names = table.columns.map(({ name }) => name);
    throw new JobError(`${subject} has no column for "${key}".${suggestNearest(key.toLowerCase(), names)}`);
  }
  if (rival) {
    throw new JobError(`${subject}: "${key}" could be "${column.name}" or "${rival.name}". Use the exact name.`);
  }
  if (column.generated) {
    throw new JobError(`${subject} computes its column "${column.name}" itself. Leave "${key}" out of the payload.`);
  }
  return column;
}
