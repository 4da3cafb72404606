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

/** For each name, whether this is its first use in the step. */
export async function insertNames(
  tx: Connection,
  runId: string,
  step: number,
  names: readonly string[],
): Promise<boolean[]> {
  // As bytes, because the database's encoding may lack a name's characters.
  const { rows } = await tx.queryExact<{ at: number }>(
    `with named as (
       select at, case getdatabaseencoding() when 'UTF8' then convert_from(bytes, 'UTF8') else encode(bytes, 'escape') end as name
       from unnest($1::bytea[]) with ordinality as given(bytes, at)
     ), granted as (insert into ${tableOf(runId, step)} select name from named on conflict do nothing returning name)
     select min(at)::int - 1 as at from named join granted using (name) group by name`,
    [names.map((name) => Buffer.from(name))],
  );
  const granted = new Set(rows.map(({ at }) => at));
  return names.map((_, at) => granted.has(at));
}
