// DDL would commit a job's transaction, so stages are made and dropped on a connection of their own.
import { createHash } from 'node:crypto';
import { JobError } from '@rowmill/core';
import { ERRNO, errnoOf, refuseChanges } from '../driver/errors.ts';
import { takeLock } from '../driver/locks.ts';
import type { Session } from '../driver/session.ts';
import { identifier } from '../tokens.ts';
import { describeTable, type MysqlTable } from './describe.ts';
import { readForeignKeys } from './foreign-keys.ts';

const nameOf = (name: string): string => `rowmill_${name}`;

/**
 * Makes sure of a stage with the table's columns, defaults, indexes and checks, so that it refuses the rows that the
 * table would. If the table has been altered since, the stage is built again with its rows.
 */
export async function openStage(session: Session, table: MysqlTable, name: string): Promise<MysqlTable> {
  const stage = nameOf(name);
  const digest = createHash('sha256').update(table.definition).digest('hex');
  const isReady = (found: Map<string, string>): boolean => found.get(stage) === digest && found.size === 1;
  if (!isReady(await findStages(session, stage))) {
    await refuseCascades(session, table);
    session.spoiled = true;
    await takeLock(session, stage);
    const found = await findStages(session, stage);
    if (found.has(`${stage}_old`)) await moveOldRows(session, stage);
    if (found.get(stage) !== digest)
      await build(session, table, stage, digest, found.has(stage)).catch((error) =>
        explainDenial(error, session, table),
      );
    await session.run(`drop table if exists ${identifier(`${stage}_new`)}`);
  }
  const parents = (await readForeignKeys(session, table, 'child')).filter(({ child, parent }) => child !== parent);
  return { ...table, sql: identifier(stage), stage, parents };
}

export async function dropStage(session: Session, name: string): Promise<void> {
  // DROP needs the privilege even for a table that is not there.
  const found = [...(await findStages(session, nameOf(name))).keys()];
  if (found.length > 0) await session.run(`drop table if exists ${found.map(identifier).join(', ')}`);
}

export async function refuseCascades(session: Session, table: MysqlTable): Promise<void> {
  const keys = await readForeignKeys(session, table, 'parent');
  const cascade = keys.find(({ child, parent, onDelete }) => child !== parent && /^(CASCADE|SET)/.test(onDelete));
  if (!cascade) return;
  throw new JobError(
    `Replacing table "${table.name}" would delete or change rows of ${cascade.child}, whose foreign key has an ` +
      'ON DELETE action. Use upsertInto instead.',
  );
}

function namesOf(stage: string): string[] {
  return [stage, `${stage}_new`, `${stage}_old`];
}

/** The comments of the stage, and of what a rebuilding has left. */
async function findStages(session: Session, stage: string): Promise<Map<string, string>> {
  const { rows } = await session.run(
    `select table_name, table_comment from information_schema.tables
     where table_schema = database() and table_name in (${namesOf(stage).map((name) => session.literal(name))})`,
  );
  return new Map(rows.map(([name, comment]) => [String(name), String(comment)]));
}

/** Each statement leaves what the next call can go on from. Other writers meet the old stage or the new, and never none. */
async function build(
  session: Session,
  table: MysqlTable,
  stage: string,
  digest: string,
  exists: boolean,
): Promise<void> {
  const [current, fresh, old] = namesOf(stage).map(identifier);
  // Older tables have a zero date as a default, which the usual modes refuse to copy. The session is not used again.
  await session.run(`set sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'`);
  await session.run(`drop table if exists ${fresh}`);
  await session.run(`create table ${fresh} like ${table.sql}`);
  // New numbers go on from the table's own, as they would there.
  const numbers = [await nextNumber(session, table.sql), exists ? await nextNumber(session, current as string) : 1n];
  await session.run(
    `alter table ${fresh} comment '${digest}', auto_increment ${numbers.reduce((a, b) => (a > b ? a : b))}`,
  );
  await session.run(`rename table ${exists ? `${current} to ${old}, ` : ''}${fresh} to ${current}`);
  if (exists) await moveOldRows(session, stage);
}

function explainDenial(error: Error, { server }: Session, table: MysqlTable): never {
  if (errnoOf(error) !== ERRNO.deniedOnTable) throw error;
  throw new JobError(
    `Replacing table "${table.name}" needs a staging table, which this user may not make. Have someone grant it ` +
      `select, insert, delete, create, alter, drop on ${identifier(String(server.options.database))}.*, or use upsertInto instead.`,
    { cause: error },
  );
}

async function nextNumber(session: Session, table: string): Promise<bigint> {
  const definition = String((await session.run(`show create table ${table}`)).rows[0]?.[1]);
  return BigInt(/^\).*? AUTO_INCREMENT=(\d+)/m.exec(definition)?.[1] ?? 1);
}

async function moveOldRows(session: Session, stage: string): Promise<void> {
  const [current, old] = [
    await describeTable(session, stage, 'UTC'),
    await describeTable(session, `${stage}_old`, 'UTC'),
  ];
  const shared = current.columns.filter(
    ({ name, generated }) => !generated && old.columns.some((each) => each.name === name),
  );
  const columns = shared.map(({ sql }) => sql).join(', ');
  await session.run('start transaction');
  refuseChanges(
    await session.warningsOf(
      await session.run(`insert into ${current.sql} (${columns}) select ${columns} from ${old.sql}`),
    ),
  );
  await session.run(`delete from ${old.sql}`);
  await session.run('commit');
  await session.run(`drop table ${old.sql}`);
}
