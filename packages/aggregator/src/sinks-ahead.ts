import type { Report } from '@rowmill/core';
import { runSinkHooks, type Slot, slotsOf, stepsWithHook, useSlot, type Work } from '@rowmill/engine';
import { publishes, selectSteps } from '@rowmill/ledger';
import { attempt, tidy } from './attempt.ts';

/**
 * Publishes and clears up for the sinks that cannot share the transaction which ends the run, one database after another.
 * Gives the error of the first that could not publish. It leaves the ledger's database in use.
 */
export async function finishSinksAhead(work: Work, report: Report): Promise<{ error: unknown } | undefined> {
  const { run, transaction } = work;
  const [own, ...others] = slotsOf(work);
  let refusal: { error: unknown } | undefined;
  // A run that could not start has staged nothing, and the cause may be that its database cannot be opened.
  if (run.exceptions.input) return undefined;
  for (const slot of own.handle ? [own, ...others] : others) {
    refusal = publishes(run) ? await attempt(work, () => publish(work, slot, report)) : undefined;
    await transaction.restart();
    if (refusal) break;
    await tidy(work, () => clearUp(work, slot), { elsewhere: true });
    await transaction.restart();
  }
  await useSlot(work, undefined);
  return refusal;
}

/** Of these steps, the ones whose sink has yet to publish. */
export async function toPublish(work: Work, positions: readonly number[]): Promise<number[]> {
  const hooked = stepsWithHook(work, positions, 'publish');
  const rows = hooked.length > 0 ? await selectSteps(work.transaction.outside, [work.run.id]) : [];
  return hooked.filter((step) => !rows[step]?.published);
}

async function publish(work: Work, slot: Slot, report: Report): Promise<void> {
  const { transaction } = work;
  const steps = await toPublish(work, slot.steps);
  if (steps.length === 0) return;
  await (await useSlot(work, slot))?.verify();
  await runSinkHooks(work, steps, 'publish', report.steps);
  await transaction.record(await transaction.ledger(), { kind: 'published', steps });
  await transaction.commit();
}

async function clearUp(work: Work, slot: Slot): Promise<void> {
  const other = await useSlot(work, slot);
  if (work.run.ending !== 'stopped') await runSinkHooks(work, slot.steps, 'discard');
  await work.transaction.commit();
  await other?.deleteSpentReceipts();
}
