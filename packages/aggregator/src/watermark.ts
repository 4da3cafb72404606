import { type AnyRow, type Connection, decodeBlock, type Ending, hasSucceeded, rowKey, unbundle } from '@rowmill/core';
import { readFailedRecords, recordHome, type Work } from '@rowmill/engine';
import {
  advanceWatermark,
  deleteProposal,
  lockProposal,
  rememberFinishedRows,
  saveFailedKeys,
  selectBlock,
  selectBlockIds,
} from '@rowmill/ledger';

const FAILURES_PER_PAGE = 10_000;

/** Tells the run's watermark, if it has one, what became of the rows. Call it while the run still has its blocks. */
export async function updateWatermark(work: Work, ending: Ending): Promise<void> {
  const tx = await work.session.transaction();
  const proposal = await lockProposal(tx, work.run.id);
  if (!proposal) return;
  const keyOf = ({ input }: { input: unknown }): string => rowKey(input as AnyRow, proposal.keyColumns);

  await saveFailedKeys(tx, proposal, failedKeys(tx, work, keyOf));
  if (hasSucceeded(ending)) await advanceWatermark(tx, proposal);
  else if (!stagesRows(work)) await rememberFinishedRows(tx, proposal, unprocessedKeys(tx, work, keyOf));
  // A stopped run needs it again if it is resumed.
  if (ending !== 'stopped') await deleteProposal(tx, proposal);
}

type KeyOf = (record: { input: unknown }) => string;

/** Staged rows are written only if the run succeeds. */
function stagesRows({ steps }: Work): boolean {
  return steps.some(({ aggregator }) => aggregator?.sink?.transactional && aggregator.sink.publish);
}

async function* failedKeys(tx: Connection, { run }: Work, keyOf: KeyOf) {
  const page: { key: string; index: number }[] = [];
  for await (const record of readFailedRecords(tx, run.id)) {
    if (page.push({ key: keyOf(record), index: record.index }) === FAILURES_PER_PAGE) yield page.splice(0);
  }
  if (page.length > 0) yield page;
}

async function* unprocessedKeys(tx: Connection, work: Work, keyOf: KeyOf): AsyncGenerator<string[]> {
  for (const id of await selectBlockIds(tx, work.run.id)) {
    const block = await selectBlock(tx, id);
    for (const part of block ? unbundle(block) : []) yield decodeBlock(part, recordHome(work)).records.map(keyOf);
  }
}
