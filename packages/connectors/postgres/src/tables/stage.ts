import { createHash } from 'node:crypto';
import type { Table } from '@rowmill/core';
import { JobError, RecordError } from '@rowmill/core';
import type { Connection } from '../driver/connection.ts';
import { rehearsingStage, triggerOn } from './rehearsal.ts';
import { checkRow, ROW_RULES, type RowRules } from './row-rules.ts';

/** In the ledger's database, stages are in the schema `rowmill`. Elsewhere their names start with that word. */
export type StagePrefix = 'rowmill.' | 'rowmill_';

export async function openStage(
  connection: Connection,
  table: Table,
  name: string,
  prefix: StagePrefix,
): Promise<Table> {
  await refuseCascades(connection, table);
  await ensureStage(connection, table, prefix + name);
  return { ...table, sql: prefix + name, takesText: true, stage: name };
}

export async function dropStage(connection: Connection, stage: string): Promise<void> {
  await connection.exec(dropping(stage));
}

async function refuseCascades(connection: Connection, target: Table): Promise<void> {
  const { rows } = await connection.query<{ child: string }>(
    `select conrelid::regclass::text as child from pg_constraint
     where contype = 'f' and confrelid = to_regclass($1) and conrelid <> confrelid and confdeltype in ('c', 'n', 'd')`,
    [target.sql],
  );
  if (!rows[0]) return;
  throw new JobError(
    `Replacing table "${target.name}" would delete or change rows of "${rows[0].child}", whose foreign key has an ` +
      'ON DELETE action. Use upsertInto instead.',
  );
}

function tablesOf(stage: string): string[] {
  return [stage, `${stage}_probe`, `${stage}_checked`];
}

function dropping(stage: string): string {
  return `drop table if exists ${tablesOf(stage).join(', ')}; drop function if exists ${stage}()`;
}

interface Shape {
  /** The table's columns, defaults and constraints, as text that changes when they do. */
  outline: string;
  rules: RowRules;
  /** The digest of those two from which the stage was built; null if there is no stage. */
  built: string | null;
  /** The columns that both have, quoted. */
  shared: string[];
}

const SHAPE = `
  select obj_description(to_regclass($2), 'pg_class') as built, ${ROW_RULES} as rules,
    concat(
      array(select (attname, atttypid, atttypmod, attnotnull, attgenerated)::text from pg_attribute
        where attrelid = target and attnum > 0 order by attnum),
      array(select oid from pg_attrdef where adrelid = target order by 1),
      array(select oid from pg_constraint where conrelid = target order by 1),
      array(select indexrelid from pg_index where indrelid = target and indisunique order by 1)) as outline,
    to_json(array(select quote_ident(a.attname) from pg_attribute a join pg_attribute b using (attname)
      where a.attrelid = target and b.attrelid = to_regclass($2) and a.attnum > 0
        and not a.attisdropped and a.attgenerated = '')) as shared
  from to_regclass($1) as target`;

const HAS_PARTITION = 'rowmill_has_partition';

/**
 * Makes sure of a stage with the table's columns, defaults and constraints, so that it refuses the rows that the
 * table would. If the table has been altered since, the stage is built again with its rows.
 */
async function ensureStage(connection: Connection, table: Table, stage: string): Promise<void> {
  const readShape = async () => (await connection.query<Shape>(SHAPE, [table.sql, stage])).rows[0] as Shape;
  const isCurrent = (shape: Shape) => shape.built === digestOf(shape);
  if (isCurrent(await readShape())) return;
  await connection.query('select pg_advisory_xact_lock(hashtext($1))', [stage]);
  const shape = await readShape();
  if (isCurrent(shape)) return;

  if (!stage.includes('.')) await requireCreating(connection, table);
  const shared = shape.shared.join(', ');
  const script = [
    ...creating(table, stage, shape.rules),
    // Under a publication for all tables, a table with no key would refuse updates and deletes.
    ...tablesOf(stage).map((name) => `alter table if exists ${name} replica identity full`),
    `comment on table ${stage} is '${digestOf(shape)}'`,
  ];
  if (shape.built !== null) {
    script.unshift(
      `lock table ${stage}`,
      `create table ${stage}_old as select ${shared} from ${stage}`,
      dropping(stage),
    );
    script.push(`insert into ${stage} (${shared}) select ${shared} from ${stage}_old`, `drop table ${stage}_old`);
  }
  await connection.exec(script.join(';\n'));
}

async function requireCreating(connection: Connection, table: Table): Promise<void> {
  const { rows } = await connection.query<{ schema: string; user: string }>(
    `select quote_ident(current_schema()) as schema, quote_ident(current_user) as user
     where not has_schema_privilege(current_schema(), 'create')`,
  );
  if (!rows[0]) return;
  throw new JobError(
    `Replacing table "${table.name}" needs a staging table, which this user may not make. Use upsertInto instead, ` +
      `or have someone run: grant create on schema ${rows[0].schema} to ${rows[0].user}`,
  );
}

function digestOf({ outline, rules }: Shape): string {
  return createHash('sha256')
    .update(JSON.stringify([outline, rules]))
    .digest('hex');
}

function creating(table: Table, stage: string, rules: RowRules): string[] {
  if (rules.triggers.length > 0) {
    return [...strictCopy(table, `${stage}_checked`, rules), ...rehearsingStage(table, stage, rules)];
  }
  const checks = checkRow(rules, 'new', table.bareName);
  const body = `#variable_conflict use_column\nbegin ${checks} return null; end`;
  // After the insert, when generated columns have their values.
  return [...strictCopy(table, stage, rules), ...(checks ? triggerOn(stage, 'after', body) : [])];
}

function strictCopy(table: Table, copy: string, { partitions, partitionChecks }: RowRules): string[] {
  return [
    `create table ${copy} (like ${table.sql} including all excluding identity excluding statistics excluding comments)`,
    // The table's own sequence, so that rows added to it later do not clash with these.
    ...table.columns
      .filter((column) => column.identity)
      .map((column) => `alter table ${copy} alter ${column.sql} set default ${column.fallback}`),
    ...(partitions ? [`alter table ${copy} add constraint ${HAS_PARTITION} check (${partitions})`] : []),
    ...partitionChecks.map((check) => `alter table ${copy} add ${check}`),
  ];
}

/** A stage's refusal of a row, as the table would have put it. */
export function asTablesRefusal({ type, message }: RecordError, name: string, { bareName }: Table): RecordError {
  if (message.includes(HAS_PARTITION))
    return new RecordError(type, `no partition of relation "${bareName}" found for row`);
  return new RecordError(
    type,
    message.replace(new RegExp(`(rowmill_)?${name}(_checked)?`, 'g'), () => bareName),
  );
}
