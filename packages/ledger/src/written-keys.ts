import type { Connection } from '@rowmill/postgres';
import type { Identity } from './claims.ts';
import { joinBytes } from './packed.ts';

/** The keys that an upsert wrote for some records of one origin, each with the same columns. */
export interface WrittenKeys {
  originSeq: number;
  firstIndex: number;
  lastIndex: number;
  columns: readonly string[];
  entries: Uint8Array;
}

const PAGE_ROWS = 1000;
const PAGE_BYTES = 2 * 1024 * 1024;

export async function insertWrittenKeys(
  tx: Connection,
  job: string,
  target: string,
  rows: readonly WrittenKeys[],
): Promise<void> {
  if (rows.length === 0) return;
  const [bytes, starts, lengths] = joinBytes(rows.map(({ entries }) => entries));
  const described = rows.map(({ entries: _, ...row }, at) => ({ ...row, start: starts[at], length: lengths[at] }));
  await tx.query(
    `insert into rowmill.written_keys (job, target, origin_seq, first_index, last_index, columns, entries)
     select $1, $2, "originSeq", "firstIndex", "lastIndex", columns, substring($4::bytea from start for length)
     from json_to_recordset($3) as w(
       "originSeq" bigint, "firstIndex" bigint, "lastIndex" bigint, columns text[], start int, length int)`,
    [job, target, JSON.stringify(described), bytes],
  );
}

/** The rows that may have a record later than `after`. There are none for the newest run, if it writes in order. */
export async function* selectWrittenKeys(
  db: Connection,
  job: string,
  target: string,
  after: Identity,
): AsyncGenerator<WrittenKeys> {
  for (let from = [after.originSeq, after.originIndex, Number.MAX_SAFE_INTEGER]; ; ) {
    const { rows } = await db.query<WrittenKeys & { id: number }>(
      `select id, origin_seq as "originSeq", first_index as "firstIndex", last_index as "lastIndex", columns, entries
       from (
         select *, sum(octet_length(entries)) over (order by origin_seq, last_index, id) - octet_length(entries) as before
         from (select * from rowmill.written_keys where job = $1 and target = $2 and (origin_seq, last_index, id) > ($3, $4, $5)
               order by origin_seq, last_index, id limit ${PAGE_ROWS}) page) page
       where before < ${PAGE_BYTES} order by origin_seq, last_index, id`,
      [job, target, ...from],
    );
    const last = rows.at(-1);
    if (!last) return;
    yield* rows;
    from = [last.originSeq, last.lastIndex, last.id];
  }
}

export async function insertSuperseded(tx: Connection, runId: string, step: number, count: number): Promise<void> {
  await tx.query('insert into rowmill.superseded (run_id, step, count) values ($1, $2, $3)', [runId, step, count]);
}

/** Deletes a chunk of the keys that are older than every open or unprocessed record. False when there were no more. */
export async function deleteSpentKeys(db: Connection): Promise<boolean> {
  const { rowCount } = await db.query(
    `delete from rowmill.written_keys where id = any(array(
       select w.id from rowmill.jobs j
       cross join lateral (
         select min(coalesce(oldest_origin, seq)) as seq from rowmill.runs
         where job = j.name and exists (select from rowmill.written_keys where job = j.name)
           and (ended_at is null or status in ('stopped', 'skipped') or failed > resolved)) oldest
       cross join lateral (
         select id from rowmill.written_keys where job = j.name and (origin_seq < oldest.seq or oldest.seq is null)) w
       limit ${PAGE_ROWS}))`,
  );
  return rowCount === PAGE_ROWS;
}
