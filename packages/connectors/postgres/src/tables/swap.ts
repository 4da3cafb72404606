import type { Table, Tables } from '@rowmill/core';
import { JobError } from '@rowmill/core';
import type { Connection } from '../driver/connection.ts';

/** Columns, quoted, that a foreign key with an ON DELETE rule refers to. */
interface GuardedKey {
  key: string[];
  /** The columns that an update can set. */
  settable: string[];
}

const GUARDED_KEY = `
  select to_json(array(select quote_ident(attname) from pg_attribute where attrelid = confrelid and attnum = any(confkey))) as key,
    to_json(array(select quote_ident(attname) from pg_attribute where attrelid = confrelid and attnum > 0
      and not attisdropped and attgenerated = '' and attidentity <> 'a' and attnum <> all(confkey))) as settable
  from pg_constraint where contype = 'f' and confrelid = to_regclass($1) and confdeltype <> 'a'
  order by conrelid = confrelid, oid limit 1`;

/**
 * Gives the table the stage's rows in place of its own. It uses DELETE, since TRUNCATE or a rename would block readers,
 * and show an older snapshot an empty table.
 *
 * ON DELETE rules act even if the key comes back: `restrict` would refuse, and a `cascade` within the table would take
 * new rows with it. So under such a rule, rows whose key stays are updated instead.
 */
export async function swap(
  connection: Connection,
  ...[target, { sql: stage }, approve]: Parameters<Tables['swap']>
): Promise<void> {
  await connection.exec(`lock table ${target.sql} in share row exclusive mode`);
  if (approve) approve(await countRows(connection, target, stage));
  const [guarded] = (await connection.query<GuardedKey>(GUARDED_KEY, [target.sql])).rows;
  const columns = target.columns.flatMap((column) => (column.generated ? [] : [column.sql])).join(', ');
  const sameKey = guarded?.key.map((column) => `staged.${column} = present.${column}`).join(' and ');
  const leaving = `${target.sql} as present ${guarded ? `where not exists (select from ${stage} as staged where ${sameKey})` : ''}`;

  // One statement, so that other tables' foreign keys are checked against the new rows. The count makes the delete go first.
  const { rows } = await connection.queryExact<{ remaining: string; written: string }>(
    `with deleted as (delete from ${leaving} returning 1),
     written as (
       insert into ${target.sql} (${columns}) overriding system value
       select ${columns} from ${stage} where (select count(*) from deleted) >= 0
       ${guarded ? updateInPlace(guarded) : ''} returning 1)
     select (select count(*) from ${leaving}) - (select count(*) from deleted) as remaining,
       (select count(*) from written) as written`,
  );
  const remaining = Number(rows[0]?.remaining);
  if (remaining > 0) {
    const cause = target.takesText
      ? 'Disable the trigger that keeps them'
      : 'Add a row-level security policy for DELETE that covers them';
    throw refusal(target, `${remaining.toLocaleString('en-US')} of the old ones cannot be deleted. ${cause}`);
  }
  if (guarded || !target.takesText) await refuseUnseenRows(connection, target, Number(rows[0]?.written));
}

async function countRows(
  connection: Connection,
  target: Table,
  stage: string,
): Promise<{ old: number; staged: number }> {
  const { rows } = await connection.queryExact<{ old: string; staged: string }>(
    `select (select count(*) from ${target.sql}) as old, (select count(*) from ${stage}) as staged`,
  );
  return { old: Number(rows[0]?.old), staged: Number(rows[0]?.staged) };
}

function updateInPlace({ key, settable }: GuardedKey): string {
  const changes = settable.map((column) => `${column} = excluded.${column}`).join(', ');
  return `on conflict (${key.join(', ')}) do ${changes ? `update set ${changes}` : 'nothing'}`;
}

/** Rows that this user cannot see may be there from an earlier run too, undeleted. */
async function refuseUnseenRows(connection: Connection, target: Table, written: number): Promise<void> {
  const { rows } = await connection.queryExact<{ count: string }>(`select count(*) from ${target.sql}`);
  const unseen = written - Number(rows[0]?.count);
  if (unseen <= 0) return;
  const cause = target.takesText
    ? 'would be deleted along with a row that they refer to. Add that row to the input'
    : 'would be hidden by row-level security, as old ones may be. Add SELECT and DELETE policies that cover them';
  throw refusal(target, `${unseen.toLocaleString('en-US')} of the new ones ${cause}`);
}

function refusal({ name }: Table, why: string): JobError {
  return new JobError(`Cannot replace the rows of table "${name}": ${why}, or use upsertInto.`);
}
