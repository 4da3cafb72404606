// Which of its job's databases a task works in, and what an earlier holder may have left there.
import { type DatabaseHandle, JobError, mayPass, type Reader, RetryLater } from '@rowmill/core';
import { clearPrepared, isInStep, type Prepared, releaseTask, saveLostLeases, selectLooseEnds } from '@rowmill/ledger';
import type { Slot } from '../databases.ts';
import { DatabaseInDoubt, OtherDatabase } from '../transaction/other-database.ts';
import { underLease } from './dropped.ts';
import { CANCEL_PATIENCE } from './trouble.ts';
import type { Work } from './work.ts';

export function slotsOf({ engine, job }: Work): [own: Slot, ...others: Slot[]] {
  return engine.databases.slotsOf(job) as [Slot, ...Slot[]];
}

export function slotOfStep(work: Work, step: number): Slot {
  return slotsOf(work).find(({ steps }) => steps.includes(step)) as Slot;
}

/** Makes this the database behind `db`. Without a slot, it is the ledger's. Call it between transactions. */
export async function useSlot(work: Work, slot: Slot | undefined): Promise<OtherDatabase | undefined> {
  const { engine, transaction } = work;
  const database = slot?.handle && (await engine.databases.open(slot.handle));
  transaction.other = database && new OtherDatabase(database, slot.name, work, () => transaction.outside);
  return transaction.other;
}

/** For a source: the job's own database, or the one given. */
export async function readerFor(
  { engine, job, transaction }: Work,
  given: DatabaseHandle | string | undefined,
): Promise<Reader> {
  const { databases, connectors } = engine;
  const handle = typeof given === 'string' ? connectors.databaseAt(given) : databases.choose(given ?? job.database);
  return (handle ? await databases.open(handle) : transaction.ledgerDatabase).reader(transaction.settings);
}

/** Ends the transactions that earlier holders have left open, as a frozen process does. */
export async function endLostTransactions(work: Work): Promise<void> {
  const { engine, run, task } = work;
  const slots = isInStep(task.kind) && !task.prepared ? [slotOfStep(work, task.step)] : slotsOf(work);
  const handles = slots.flatMap(({ handle }) => handle ?? []);
  if (handles.length === 0) return;
  // The run's other tasks will have no next holder.
  const others = task.kind === 'complete' ? await selectLooseEnds(engine.database, run.id) : undefined;
  if (others?.prepared) throw new RetryLater('The outcome of a commit is not known yet.', { after: 500 });
  const leases = [...task.lostLeases, ...(others?.leases ?? [])];

  for (const handle of leases.length > 0 ? handles : []) {
    try {
      const database = await engine.databases.open(handle);
      for (const lease of leases) await database.endTransaction(lease);
    } catch (error) {
      if (mayPass(error) && (run.ending !== 'cancelled' || task.outageAge < CANCEL_PATIENCE)) throw error;
    }
  }
  if (task.lostLeases.splice(0).length > 0) await saveLostLeases(engine.database.housekeeping, task, []);
}

/** Applies a prepared outcome if its database has committed, or else discards it. Then it gives the task back. */
export async function resolvePrepared(work: Work, prepared: Prepared): Promise<void> {
  const { engine, task, transaction } = work;
  const committed = await wasCommitted(work, prepared);
  if (committed) await transaction.applyPrepared(prepared);
  else await underLease(clearPrepared(engine.database, task, prepared.receipt));
  await releaseTask(engine.database, task, { survived: committed });
}

async function wasCommitted(work: Work, { receipt, slot: name }: Prepared): Promise<boolean> {
  const slot = slotsOf(work).find((each) => each.name === name);
  try {
    const other = await useSlot(work, slot);
    if (other) return await other.wasCommitted(receipt);
    throw new JobError(
      'The run has to ask a database whether a commit went through, but the job no longer has that database. Put its ' +
        'URL back, or cancel the run.',
    );
  } catch (error) {
    // Where the right database can no longer be asked, only a cancel gives up the answer.
    if (work.run.ending === 'cancelled' && (error instanceof DatabaseInDoubt || !slot?.handle)) return false;
    throw error;
  }
}
