import type { Connection } from '@rowmill/postgres';
import { type BlockHead, HEAD_COLUMNS, lowestBlocks } from './blocks.ts';

/** Carries a run's id when a commit has moved records towards, or past, a step that workers write in order. */
export const PROGRESS_CHANNEL = 'rowmill_progress';

export async function announceProgress(tx: Connection, runId: string): Promise<void> {
  await tx.query(`select pg_notify('${PROGRESS_CHANNEL}', $1)`, [runId]);
}

/** The step's next held blocks that start after the record `after`, lowest first. */
export async function selectHeldBlocks(
  db: Connection,
  runId: string,
  { step, lane }: { step: number; lane: number | null },
  after: number,
  limit: number,
): Promise<BlockHead[]> {
  const { rows } = await db.query<BlockHead>(
    `select ${HEAD_COLUMNS} from rowmill.blocks where run_id = $1 and step = $2 and first_index > $3
       and ${lane === null ? 'held' : 'lane = $5'} order by first_index limit $4`,
    [runId, step, after, limit, ...(lane === null ? [] : [lane])],
  );
  return rows;
}

/** The lowest record that may yet arrive among a step's held blocks, if any can. */
export async function selectLowestUpstream(db: Connection, runId: string, step: number): Promise<number | undefined> {
  const { rows } = await db.query<{ lowest: number | null }>(
    `select min(first_index) as lowest from ${lowestBlocks('$1', 'step <= $2')} where step < $2 or not held`,
    [runId, step],
  );
  return rows[0]?.lowest ?? undefined;
}

/**
 * Where the records stand that come before a block's last one and have yet to leave `step`. `none`: there are none.
 * `moving`: the lowest is with a worker or the aggregator service. `queued`: the lowest may need a free worker.
 */
export async function selectEarlierRecords(
  db: Connection,
  runId: string,
  step: number,
  block: { id: number; step: number; lastIndex: number },
): Promise<'none' | 'moving' | 'queued'> {
  const { rows } = await db.query<{ earlier: 'none' | 'moving' | null }>(
    `select case when b.id is null then 'none'
       when b.held and b.step = $2 then 'moving'
       when b.step >= $5 and (select lease from rowmill.tasks where id = b.id) is not null then 'moving'
       end as earlier
     from rowmill.runs r left join (
       select b.* from ${lowestBlocks('$1', 'step <= $2 and id <> $3')} where b.first_index <= $4
       order by b.first_index limit 1) b on true
     where r.id = $1 and r.status = 'running' and r.ending is null`,
    [runId, step, block.id, block.lastIndex, block.step],
  );
  return rows[0]?.earlier ?? 'queued';
}
