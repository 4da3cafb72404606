import type { WriteOptions } from '@rowmill/core';
import type { Staged } from '@rowmill/ledger';

/** Describes staged rows. Their body is `TextRows`' bytes, or with `sparse` their packed cells. Part of the stored format. */
export interface RowsHead {
  /** As the job wrote it. */
  table: string;
  /** They go to this stage of the table. */
  stage?: string | undefined;
  key: string[];
  columns: string[];
  sparse?: string[] | undefined;
  /** Each row's record. If they are `shared`, a handler has made the rows from all of these together. */
  indexes: number[];
  shared?: true;
}

/** Part of the stored format. */
export interface FileHead {
  options: WriteOptions;
  /** The target of its earlier chunks. */
  chunks?: string;
}

/** Joins the rows that follow each other into one table, as those of a `db.insert` for each record do. */
export function joinStaged(items: readonly Staged[]): Staged[] {
  const joined: { item: Staged; shape?: string; parts: Staged[] }[] = [];
  const open = new Map<string, (typeof joined)[number]>();
  for (const item of items) {
    const place = `${item.kind} ${item.step} ${item.target}`;
    const shape = shapeOf(item);
    const last = open.get(place);
    if (shape !== undefined && last?.shape === shape) last.parts.push(item);
    else open.set(place, joined[joined.push({ item, shape, parts: [item] }) - 1] as (typeof joined)[number]);
  }
  return joined.map(({ item, parts }) => {
    if (parts.length === 1) return item;
    const indexes = parts.flatMap(({ head }) => (head as RowsHead).indexes);
    return {
      ...item,
      head: { ...(item.head as RowsHead), indexes },
      body: Buffer.concat(parts.map(({ body }) => body)),
    };
  });
}

/** Undefined for what cannot be joined. One statement cannot upsert a key twice. */
function shapeOf({ kind, head }: Staged): string | undefined {
  if (kind !== 'rows') return undefined;
  const { stage, key, columns, sparse, shared } = head as RowsHead;
  return key.length > 0 || sparse || shared ? undefined : [stage, ...columns].join('\0');
}
