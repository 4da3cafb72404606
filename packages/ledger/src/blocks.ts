import type { Connection } from '@rowmill/core';
import type { Block, NextBlock } from '@rowmill/steps';
import { selectInput } from './inputs.ts';
import { joinBytes } from './packed.ts';

export interface StoredBlock extends Block {
  id: number;
}

/** What the tasks of new blocks take over from the task that made them. */
export interface Inheritance {
  suspect?: boolean;
  expiries?: number;
}

/** Stores blocks, each with its task unless it is held. */
export async function insertBlocks(
  db: Connection,
  runId: string,
  blocks: readonly NextBlock[],
  { suspect = false, expiries = 0 }: Inheritance = {},
): Promise<void> {
  if (blocks.length === 0) return;
  const [bytes, starts] = joinBytes(
    blocks.map(({ body, inputStart }) => (inputStart === undefined ? body : new Uint8Array())),
  );
  const described = blocks.map(({ body, ...block }, at) => {
    const length = block.parts?.reduce((sum, part) => sum + part.length, 0) ?? body.length;
    return { ...block, start: starts[at], length };
  });
  await db.query(
    `with given as (
       select nextval('rowmill.task_ids') as id, * from json_to_recordset($2) as b(
         step int, stage text, verb int, "firstIndex" bigint, "lastIndex" bigint, count int, line bigint, encoding int,
         attempt int, delay float8, start int, length int, "inputStart" bigint, parts json)
     ), tasks as (
       insert into rowmill.tasks (id, run_id, kind, step, first_index, last_index, attempt, not_before, suspect, expiries)
       select id, $1, 'block', step, "firstIndex", "lastIndex", attempt, clock_timestamp() + delay * interval '1ms', $4, $5
       from given where stage <> 'held'
     )
     insert into rowmill.blocks (id, run_id, step, stage, verb, first_index, last_index, count, line, encoding,
       body, input_start, input_length, parts)
     select id, $1, step, stage, verb, "firstIndex", "lastIndex", count, line, encoding,
       case when "inputStart" is null then substring($3::bytea from start for length) end,
       "inputStart", case when "inputStart" is not null then length end, parts
     from given`,
    [runId, JSON.stringify(described), bytes, suspect, expiries],
  );
}

/** Up to this size a body comes with its row, since that saves a round trip. */
const SMALL_BODY = 32 * 1024;

/** A block whose body `withBody` may still have to fetch. */
export interface BlockHead extends Omit<StoredBlock, 'body' | 'inputStart'> {
  runId: string;
  body: Uint8Array | null;
  inputStart: number | null;
  length: number;
}

const HEAD_COLUMNS = `id, run_id as "runId", step, stage, verb, first_index as "firstIndex", last_index as "lastIndex",
  count, line, encoding, parts, input_start as "inputStart", coalesce(input_length, octet_length(body)) as length,
  case when octet_length(body) <= ${SMALL_BODY} then body end as body`;

export async function withBody(db: Connection, head: BlockHead): Promise<StoredBlock> {
  const { id, runId, inputStart: start, length } = head;
  if (start !== null) return { ...head, inputStart: start, body: await selectInput(db, runId, { start, length }) };
  return {
    ...head,
    inputStart: undefined,
    body: head.body ?? (await db.selectBytes(`select body from rowmill.blocks where id = ${Number(id)}`, length)),
  };
}

export async function selectBlock(db: Connection, id: number): Promise<StoredBlock | undefined> {
  const { rows } = await db.query<BlockHead>(`select ${HEAD_COLUMNS} from rowmill.blocks where id = $1`, [id]);
  return rows[0] && withBody(db, rows[0]);
}

export async function selectBlockIds(db: Connection, runId: string): Promise<number[]> {
  const { rows } = await db.query<{ id: number }>('select id from rowmill.blocks where run_id = $1', [runId]);
  return rows.map(({ id }) => id);
}

/** The step's next held blocks that start after the record `after`, lowest first. */
export async function selectHeldBlocks(
  db: Connection,
  runId: string,
  step: number,
  after: number,
  limit: number,
): Promise<BlockHead[]> {
  const { rows } = await db.query<BlockHead>(
    `select ${HEAD_COLUMNS} from rowmill.blocks where run_id = $1 and step = $2 and held and first_index > $3
     order by first_index limit $4`,
    [runId, step, after, limit],
  );
  return rows;
}

/**
 * SQL to select from: as `b`, the lowest held block and the lowest other block of each step. It skips from one to the
 * next in the index, so a step that has no block costs nothing.
 */
export function lowestBlocks(runId: string, where = 'true'): string {
  const first = (past: string): string => `select id, step, held, first_index from rowmill.blocks
    where run_id = ${runId} and ${past} and ${where} order by step, held, first_index limit 1`;
  return `(with recursive found as (
      (${first('true')})
      union all
      select next.* from found, lateral (${first('(step, held) > (found.step, found.held)')}) next
    ) select * from found) b`;
}

/** The lowest record that may yet arrive among a step's held blocks, if any can. */
export async function selectLowestUpstream(db: Connection, runId: string, step: number): Promise<number | undefined> {
  const { rows } = await db.query<{ lowest: number | null }>(
    `select min(first_index) as lowest from ${lowestBlocks('$1', 'step <= $2')} where step < $2 or not held`,
    [runId, step],
  );
  return rows[0]?.lowest ?? undefined;
}

/** The run's blocks that may hold a record which it has claimed. */
export async function selectBlocksWithClaims(db: Connection, runId: string): Promise<number[]> {
  const { rows } = await db.query<{ id: number }>(
    `select id from rowmill.blocks where run_id = $1
       and first_index <= (select max(index) from rowmill.claims where run_id = $1)`,
    [runId],
  );
  return rows.map(({ id }) => id);
}

export async function deleteBlocks(tx: Connection, ids: readonly number[]): Promise<void> {
  await tx.query('delete from rowmill.blocks where id = any($1)', [ids]);
}

export interface Backlog {
  job: string;
  step: string;
  blocks: number;
  records: number;
}

/** The work that more workers could take on now. */
export async function selectBacklog(db: Connection): Promise<Backlog[]> {
  const { rows } = await db.query<Backlog>(
    `select r.job, s.name as step, count(*) as blocks, sum(b.count) as records
     from rowmill.runs r join rowmill.steps s on s.run_id = r.id
     join rowmill.blocks b on b.run_id = r.id and b.step = s.position and not b.held
     where r.ended_at is null and r.status = 'running' group by r.job, s.name order by r.job, s.name`,
  );
  return rows;
}
