import type { Connection } from '@rowmill/core';
import { lowestBlocks } from './blocks.ts';

/** Carries a run's id when records have got past, or closer to, a step whose blocks wait for each other. */
export const TURN_CHANNEL = 'rowmill_turns';

export async function announceProgress(tx: Connection, runId: string): Promise<void> {
  await tx.query(`select pg_notify('${TURN_CHANNEL}', $1)`, [runId]);
}

/**
 * Whether it is the turn of a block's records in `step`: `now` if no other record up to its last is at or before that
 * step, and `soon` if the lowest of those can get through without a free worker, which those who wait would keep from it.
 */
export async function selectTurn(
  db: Connection,
  runId: string,
  step: number,
  block: { id: number; step: number; lastIndex: number },
): Promise<'now' | 'soon' | 'not-soon'> {
  const { rows } = await db.query<{ turn: 'now' | 'soon' | null }>(
    `select case when b.id is null then 'now'
       when b.held and b.step = $2 then 'soon'
       when b.step >= $5 and (select lease from rowmill.tasks where id = b.id) is not null then 'soon'
       end as turn
     from rowmill.runs r left join (
       select b.* from ${lowestBlocks('$1', 'step <= $2 and id <> $3')} where b.first_index <= $4
       order by b.first_index limit 1) b on true
     where r.id = $1 and r.status = 'running' and r.ending is null`,
    [runId, step, block.id, block.lastIndex, block.step],
  );
  return rows[0]?.turn ?? 'not-soon';
}
