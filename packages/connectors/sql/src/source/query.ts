import type { AddValue, AnyRow, Query, Reader } from '@rowmill/core';

/** The query as something to select from. It may end in a comment. */
export function subquery(query: Query): string {
  return `(${query.text}\n) as source`;
}

/** The values of a statement around the query, which start with the query's own. */
export function valuesAround(reader: Reader, query: Query): { values: unknown[]; add: AddValue } {
  const values = [...query.values];
  return { values, add: (value) => reader.placeholder(values.push(value)) };
}

export async function firstRow(reader: Reader, text: string, values: readonly unknown[]): Promise<AnyRow> {
  const rows: AnyRow[] = [];
  for await (const page of reader.cursor({ text, values })) rows.push(...page);
  return rows[0] as AnyRow;
}
