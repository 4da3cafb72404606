import {
  type Applied,
  applyChange,
  type Change,
  type Connection,
  clearPrepared,
  goesLast,
  type Prepared,
  type Run,
  saveNewestReceipt,
  selectChanges,
  seriesOf,
  type Task,
} from '@rowmill/ledger';
import { Dropped } from '../work/dropped.ts';

export interface Claimed {
  run: Run;
  task: Task;
}

export type NewErrors = NonNullable<Applied['unseen']>;

/** Gives the types of error that are new to the run. */
export async function apply(
  tx: Connection,
  { run, task }: Claimed,
  change: Change,
  prepared = false,
): Promise<NewErrors> {
  const { refused, unseen = [] } = await applyChange(tx, { runId: run.id, task, prepared }, change);
  if (refused) throw new Dropped('Another process has taken this work, or its run has been paused or has ended.');
  return unseen;
}

/** The last step of the commit protocol, once the other database is known to have committed. */
export async function applyPrepared(tx: Connection, claimed: Claimed, prepared: Prepared): Promise<NewErrors> {
  const { run, task } = claimed;
  const last: Change[] = [];
  // This can take minutes for a stream, and a lease cannot be renewed while its task's row is locked.
  for await (const change of selectChanges(tx, prepared.receipt)) {
    if (goesLast(change)) last.push(change);
    else await apply(tx, claimed, change, true);
  }
  if (!(await clearPrepared(tx, task, prepared.receipt))) throw new Dropped('Another process has taken this work.');
  const unseen = await Promise.all(last.map((change) => apply(tx, claimed, change, true)));
  await saveNewestReceipt(tx, run.job, seriesOf(run, task, prepared.receipt), prepared);
  return unseen.flat();
}
