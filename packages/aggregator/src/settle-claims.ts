import { type Connection, decodeBlock, traitsOf, unbundle } from '@rowmill/core';
import { hasWritten, recordHome, type Work } from '@rowmill/engine';
import {
  deleteClaims,
  dropClaims,
  resolveClaims,
  selectBlock,
  selectBlocksWithClaims,
  selectSteps,
} from '@rowmill/ledger';

/**
 * Records what has become of the failed records that the run took from others. A stopped run keeps its unfinished ones,
 * unless it reads a query: the next run reads those rows again.
 */
export async function settleClaims(tx: Connection, work: Work): Promise<void> {
  const { job, run } = work;
  if (!run.loaded) return deleteClaims(tx, run.id);
  if (run.oldestOrigin === null) return;

  const steps = await selectSteps(tx, [run.id]);
  const traits = new Map(traitsOf(job).steps.map((step) => [step.name, step]));
  let unfinished: number[] = [];
  for (const id of await selectBlocksWithClaims(tx, run.id)) {
    const block = await selectBlock(tx, id);
    if (!block) continue;
    const indexes = unbundle(block).flatMap((part) =>
      decodeBlock(part, recordHome(work)).records.map(({ index }) => index),
    );
    unfinished = unfinished.concat(indexes);
    if (run.ending === 'stopped' && !run.readsQuery) continue;
    const pastVerbs = block.stage === 'flush' || block.stage === 'held';
    const written = steps.filter((step) =>
      step.position < block.step
        ? hasWritten(step, traits.get(step.name))
        : step.position === block.step && pastVerbs && step.wrote,
    );
    await dropClaims(
      tx,
      run.id,
      indexes,
      written.map(({ name }) => name),
    );
  }
  await resolveClaims(tx, run.id, unfinished);
}
