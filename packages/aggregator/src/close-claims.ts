import type { Work } from '@rowmill/engine';
import type { Connection } from '@rowmill/ledger';
import { deleteClaims, dropClaims, isWithheld, resolveClaims, selectBlocksWithClaims } from '@rowmill/ledger';
import { readUnfinished } from './unfinished.ts';

/**
 * Records what has become of the failed records that the run took from others. A stopped run keeps its unfinished ones,
 * unless it reads a query: the next run reads those rows again.
 */
export async function closeClaims(tx: Connection, work: Work): Promise<void> {
  const { run } = work;
  if (!run.loaded || isWithheld(run)) return deleteClaims(tx, run.id);
  if (run.oldestOrigin === null) return;

  const unfinished: number[][] = [];
  for await (const { records, written } of readUnfinished(tx, work, await selectBlocksWithClaims(tx, run.id))) {
    const indexes = records.map(({ index }) => index);
    unfinished.push(indexes);
    if (run.ending !== 'stopped' || run.readsQuery) await dropClaims(tx, run.id, indexes, written);
  }
  await resolveClaims(tx, run.id, unfinished.flat());
}
