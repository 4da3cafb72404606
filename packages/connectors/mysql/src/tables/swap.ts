import type { Tables } from '@rowmill/core';
import { refuseChanges } from '../driver/errors.ts';
import { takeLock } from '../driver/locks.ts';
import type { Session } from '../driver/session.ts';
import { identifier } from '../tokens.ts';
import type { MysqlTable } from './describe.ts';
import { readForeignKeys } from './foreign-keys.ts';
import { refuseCascades } from './stage.ts';

/**
 * Gives the table the stage's rows in place of its own. It uses DELETE, since TRUNCATE or a rename would commit.
 * Foreign keys are checked row by row, so where one refers to the table, rows whose key stays are updated instead.
 */
export async function swap(
  session: Session,
  ...[table, { sql: stage }, approve]: Parameters<Tables['swap']>
): Promise<void> {
  const target = table as MysqlTable;
  // The lock keeps another replacement out until the connection closes. LOCK TABLES would commit.
  session.spoiled = true;
  await takeLock(session, `table ${target.schema}.${target.bareName}`);
  await refuseCascades(session, target);
  if (approve) {
    const { rows } = await session.run(`select (select count(*) from ${target.sql}), (select count(*) from ${stage})`);
    approve({ old: Number(rows[0]?.[0]), staged: Number(rows[0]?.[1]) });
  }
  const key = (await readForeignKeys(session, target, 'parent'))[0]?.parentColumns.map(identifier);
  const columns = target.columns.flatMap(({ sql, generated }) => (generated ? [] : sql));
  const insert = `insert into ${target.sql} (${columns.join(', ')}) select ${columns.map((column) => `${stage}.${column}`).join(', ')} from ${stage}`;
  const sameKey = key?.map((column) => `${stage}.${column} = ${target.sql}.${column}`).join(' and ');
  const statements = sameKey
    ? [
        `delete from ${target.sql} where not exists (select 1 from ${stage} where ${sameKey})`,
        `update ${target.sql} join ${stage} on ${sameKey}
         set ${columns.map((column) => `${target.sql}.${column} = ${stage}.${column}`).join(', ')}`,
        `${insert} left join ${target.sql} on ${sameKey} where ${target.sql}.${key?.[0]} is null`,
      ]
    : [`delete from ${target.sql}`, insert];
  for (const statement of statements) refuseChanges(await session.warningsOf(await session.run(statement)));
}
