import { type CellRows, RecordError } from '@rowmill/core';
import type { Session } from '../driver/session.ts';
import { identifier } from '../tokens.ts';
import { valueSql } from './cells.ts';

export interface ForeignKey {
  name: string;
  /** Both tables are quoted for SQL, with their databases. */
  child: string;
  parent: string;
  columns: string[];
  parentColumns: string[];
  onDelete: string;
}

type Part = Record<
  'name' | 'childSchema' | 'child' | 'parentSchema' | 'parent' | 'part' | 'parentPart' | 'onDelete',
  string
>;

/** Those of the table, or those that refer to it. */
export async function readForeignKeys(
  session: Session,
  { schema, bareName }: { schema: string; bareName: string },
  side: 'child' | 'parent',
): Promise<ForeignKey[]> {
  const prefix = side === 'parent' ? 'referenced_' : '';
  const parts = await session.ask<Part>(
    `select constraint_name as name, table_schema as childSchema, table_name as child, column_name as part,
       referenced_table_schema as parentSchema, referenced_table_name as parent, referenced_column_name as parentPart
     from information_schema.key_column_usage
     where ${prefix}table_schema = ${session.literal(schema)} and ${prefix}table_name = ${session.literal(bareName)}
       and referenced_table_name is not null
     order by table_schema, table_name, constraint_name, ordinal_position`,
  );
  const keys = new Map<string, ForeignKey>();
  for (const part of parts) {
    const { name } = part;
    const child = `${identifier(part.childSchema)}.${identifier(part.child)}`;
    const parent = `${identifier(part.parentSchema)}.${identifier(part.parent)}`;
    const onDelete = side === 'parent' ? await readOnDelete(session, part) : '';
    const key = keys.get(child + name) ?? { name, child, parent, columns: [], parentColumns: [], onDelete };
    key.columns.push(part.part);
    key.parentColumns.push(part.parentPart);
    keys.set(child + name, key);
  }
  return [...keys.values()];
}

async function readOnDelete(session: Session, { name, childSchema, child }: Part): Promise<string> {
  const { rows } = await session.run(
    `select delete_rule from information_schema.referential_constraints where constraint_name = ${session.literal(name)}
       and constraint_schema = ${session.literal(childSchema)} and table_name = ${session.literal(child)}`,
  );
  return String(rows[0]?.[0]);
}

/**
 * Rejects if one of the rows may have no parent. A stage has no foreign keys, which would keep users from deleting
 * parents. Two spellings of one key count as a missing parent, until the rows are tried apart.
 */
export async function refuseOrphans(session: Session, key: ForeignKey, cells: CellRows, offset: number): Promise<void> {
  const slots = key.columns.map((name) => cells.columns.findIndex((column) => column.name === name));
  const tuples = new Set<string>();
  for (const row of cells.rows) {
    if (slots.some((slot) => row[slot] == null)) continue;
    const values = slots.map((slot) =>
      valueSql(session.literal(row[slot] as string), cells.columns[slot] as never, offset),
    );
    tuples.add(`(${values.join(', ')})`);
  }
  if (tuples.size === 0) return;
  const columns = key.parentColumns.map(identifier).join(', ');
  const { rows } = await session.run(
    `select count(distinct ${columns}) from ${key.parent} where (${columns}) in (${[...tuples].join(', ')})`,
  );
  if (Number(rows[0]?.[0]) >= tuples.size) return;
  throw new RecordError(
    'ER_NO_REFERENCED_ROW_2',
    `The foreign key "${key.name}" fails: ${key.parent} has no row with (${columns}) = ${[...tuples][0]}.`,
  );
}
