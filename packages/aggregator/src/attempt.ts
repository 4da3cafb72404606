import { mayPass, summarize } from '@rowmill/core';
import { CANCEL_PATIENCE, Dropped, MAX_OUTAGE, type Work } from '@rowmill/engine';

/** Gives what `action` threw. Trouble that may pass starts the whole task again instead. */
export async function attempt(
  { task, transaction }: Work,
  action: () => Promise<unknown>,
  patience = MAX_OUTAGE,
): Promise<{ error: unknown } | undefined> {
  try {
    await action();
    return undefined;
  } catch (error) {
    if ((mayPass(error) && task.outageAge < patience) || transaction.signal.aborted || error instanceof Dropped)
      throw error;
    return { error };
  }
}

/** For clearing up, without which the run can still end. A cancelled run does not wait long for another database. */
export async function tidy(work: Work, action: () => Promise<unknown>, { elsewhere = false } = {}): Promise<void> {
  const impatient = elsewhere && work.run.ending === 'cancelled';
  const failure = await attempt(work, action, impatient ? CANCEL_PATIENCE : MAX_OUTAGE);
  if (failure)
    work.log.warn({ error: summarize(failure.error) }, 'what the run staged, or its receipts, could not be removed');
}
