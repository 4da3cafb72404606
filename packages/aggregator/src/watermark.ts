import { type AnyRow, type Ending, hasSucceeded, pack, rowKey, sinksOf, traitsOf } from '@rowmill/core';
import { readFailedRecords, type Work } from '@rowmill/engine';
import {
  advanceWatermark,
  type Connection,
  deleteHalfDone,
  deleteProposal,
  insertFailures,
  isWithheld,
  lockProposal,
  rememberFinishedRows,
  saveFailedKeys,
  selectBlockIds,
} from '@rowmill/ledger';
import type { KeptRecord } from '@rowmill/steps';
import { readUnfinished } from './unfinished.ts';

const FAILURES_PER_PAGE = 10_000;

/** Tells the run's watermark, if it has one, what became of the rows. Call it while the run still has its blocks. */
export async function updateWatermark(work: Work, ending: Ending): Promise<void> {
  const tx = await work.transaction.ledger();
  const proposal = await lockProposal(tx, work.run.id);
  if (!proposal) return;
  if (isWithheld(work.run)) return deleteProposal(tx, proposal);
  const keyOf = ({ input }: { input: unknown }): string => rowKey(input as AnyRow, proposal.keyColumns);
  // Staged rows are written only if the run succeeds, so otherwise the next run must read them all again.
  const keepsProgress = !hasSucceeded(ending) && !sinksOf(traitsOf(work.job)).some(({ staged }) => staged);

  async function* toReadAgain() {
    yield* failedKeys(tx, work, keyOf);
    if (keepsProgress) yield* keepHalfDone(tx, work, keyOf);
  }
  await saveFailedKeys(tx, proposal, toReadAgain());
  if (hasSucceeded(ending)) await advanceWatermark(tx, proposal);
  else if (keepsProgress) await rememberFinishedRows(tx, proposal, unprocessedKeys(tx, work, keyOf));
  // A stopped run needs it again if it is resumed.
  if (ending !== 'stopped') await deleteProposal(tx, proposal);
}

type KeyOf = (record: { input: unknown }) => string;

async function* failedKeys(tx: Connection, { engine, run }: Work, keyOf: KeyOf) {
  const page: { key: string; index: number }[] = [];
  for await (const record of readFailedRecords(tx, engine.connectors, run.id)) {
    if (page.push({ key: keyOf(record), index: record.index }) === FAILURES_PER_PAGE) yield page.splice(0);
  }
  if (page.length > 0) yield page;
}

/** Keeps the unfinished records that have already written as failed ones are kept, so that no run repeats those steps. */
async function* keepHalfDone(tx: Connection, work: Work, keyOf: KeyOf) {
  const { id } = work.run;
  await deleteHalfDone(tx, id);
  for await (const { records, step, atAggregator, written } of readUnfinished(tx, work, await selectBlockIds(tx, id))) {
    const halfDone = written.length > 0 ? records.filter(({ failed }) => !failed) : [];
    if (halfDone.length === 0) continue;
    const place = {
      position: step.position,
      step: step.name,
      type: '',
      message: '',
      line: null,
      inAggregator: atAggregator,
    };
    const rows = halfDone.map((record) => {
      const kept: KeptRecord = [
        record.raw,
        step.position > 0 ? record.entry : undefined,
        atAggregator ? record.state : undefined,
      ];
      return { ...place, index: record.index, key: record.ownKey ?? null, record: pack(kept) };
    });
    await insertFailures(tx, id, rows, { halfDone: true });
    yield halfDone.map((record) => ({ key: keyOf(record), index: record.index }));
  }
}

async function* unprocessedKeys(tx: Connection, work: Work, keyOf: KeyOf): AsyncGenerator<string[]> {
  for await (const { records } of readUnfinished(tx, work, await selectBlockIds(tx, work.run.id)))
    yield records.map(keyOf);
}
