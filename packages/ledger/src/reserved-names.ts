import type { Connection } from '@rowmill/postgres';

/** Each step has its own table, so one DROP removes its names. Run ids need no quoting. */
function tableOf(runId: string, step: number): string {
  return `rowmill.stage_${runId}_${step}`;
}

export async function createNames(tx: Connection, runId: string, step: number): Promise<void> {
  await tx.exec(`create table if not exists ${tableOf(runId, step)} (name text primary key)`);
}

export async function dropNames(tx: Connection, runId: string, step: number): Promise<void> {
  await tx.exec(`drop table if exists ${tableOf(runId, step)}`);
}

/** SQL: the names in `$1` with their places. They travel as bytes, because the database's encoding may lack a character. */
const NAMED = `named as (
  select at, case getdatabaseencoding() when 'UTF8' then convert_from(bytes, 'UTF8') else encode(bytes, 'escape') end as name
  from unnest($1::bytea[]) with ordinality as given(bytes, at))`;

/** As `insertNames`, without inserting. */
export function findFreeNames(
  db: Connection,
  runId: string,
  step: number,
  names: readonly string[],
): Promise<boolean[]> {
  return grant(
    db,
    names,
    `select name from named where not exists (select from ${tableOf(runId, step)} where name = named.name)`,
  );
}

/** For each name, whether this is its first use in the step. */
export function insertNames(tx: Connection, runId: string, step: number, names: readonly string[]): Promise<boolean[]> {
  return grant(
    tx,
    names,
    `insert into ${tableOf(runId, step)} select name from named on conflict do nothing returning name`,
  );
}

async function grant(db: Connection, names: readonly string[], granting: string): Promise<boolean[]> {
  const { rows } = await db.queryExact<{ at: number }>(
    `with ${NAMED}, granted as (${granting}) select min(at)::int - 1 as at from named join granted using (name) group by name`,
    [names.map((name) => Buffer.from(name))],
  );
  const granted = new Set(rows.map(({ at }) => at));
  return names.map((_, at) => granted.has(at));
}
