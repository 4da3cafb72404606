import type { Connection, SinkContext } from '@rowmill/core';
import { literal } from './statement.ts';
import type { Table } from './table.ts';

/** The name of a table in the schema `rowmill` that lasts as long as one step of one run. Run ids need no quoting. */
export function stageName({ run, position }: SinkContext): string {
  return `stage_${run.id}_${position}`;
}

export async function dropStage(context: SinkContext): Promise<void> {
  await context.connection.exec(`drop table if exists rowmill.${stageName(context)}`);
}

interface Shape {
  /** A digest of all that decides which rows the table takes. */
  wanted: string;
  /** The digest from which the stage was built; null if there is no stage. */
  built: string | null;
  /** The columns that both have, quoted. */
  shared: string[];
  foreignKeys: string[];
}

const SHAPE = `
  select obj_description(to_regclass($2), 'pg_class') as built,
    md5(concat(
      array(select (attname, atttypid, atttypmod, attnotnull, attgenerated)::text from pg_attribute
        where attrelid = target and attnum > 0 order by attnum),
      array(select oid from pg_attrdef where adrelid = target order by 1),
      array(select oid from pg_constraint where conrelid = target order by 1),
      array(select indexrelid from pg_index where indrelid = target and indisunique order by 1))) as wanted,
    to_json(array(select quote_ident(a.attname) from pg_attribute a join pg_attribute b using (attname)
      where a.attrelid = target and b.attrelid = to_regclass($2) and a.attnum > 0
        and not a.attisdropped and a.attgenerated = '')) as shared,
    to_json(array(select format('constraint %I %s', conname, pg_get_constraintdef(oid)) from pg_constraint
      where conrelid = target and contype = 'f' and confrelid <> target and conparentid = 0)) as "foreignKeys"
  from to_regclass($1) as target`;

/**
 * Makes sure of a stage with the table's columns, defaults and constraints, so that it refuses the rows that the
 * table would. If the table has been altered since, the stage is built again with its rows.
 */
export async function ensureStage(connection: Connection, table: Table, name: string): Promise<void> {
  const stage = `rowmill.${name}`;
  const readShape = async () => (await connection.query<Shape>(SHAPE, [table.sql, stage])).rows[0] as Shape;
  const isCurrent = ({ built, wanted }: Shape) => built === wanted;
  if (isCurrent(await readShape())) return;
  await connection.query('select pg_advisory_xact_lock(hashtext($1))', [stage]);
  const shape = await readShape();
  if (isCurrent(shape)) return;

  const shared = shape.shared.join(', ');
  const script = [
    `create table ${stage} (like ${table.sql} including all excluding identity excluding statistics excluding comments)`,
    `comment on table ${stage} is ${literal(shape.wanted)}`,
    // The table's own sequence, so that rows added to it later do not clash with these.
    ...table.columns
      .filter((column) => column.identity)
      .map((column) => `alter table ${stage} alter ${column.sql} set default ${column.fallback}`),
    ...shape.foreignKeys.map((foreignKey) => `alter table ${stage} add ${foreignKey}`),
  ];
  if (shape.built !== null) {
    script.unshift(
      `lock table ${stage}`,
      `create table ${stage}_old as select ${shared} from ${stage}`,
      `drop table ${stage}`,
    );
    script.push(`insert into ${stage} (${shared}) select ${shared} from ${stage}_old`, `drop table ${stage}_old`);
  }
  await connection.exec(script.join(';\n'));
}
