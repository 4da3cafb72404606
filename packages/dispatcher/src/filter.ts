import { type Context, classify, type ErrorSummary, type Job, summarize } from '@rowmill/core';
import { failAtSource, type LiveRecord, type Outcome, type Place } from '@rowmill/steps';

export const FIRST_PLACE: Place = { step: 0, stage: 'enter', verb: 0 };

/** Whether the record is loaded. One that cannot be read, or makes the filter throw, is loaded as a failure. */
export async function passesFilter(
  { filter }: Pick<Job, 'filter'>,
  context: Context,
  outcome: Outcome,
  record: LiveRecord,
  unreadable: ErrorSummary | undefined,
): Promise<boolean> {
  if (unreadable) {
    failAtSource(outcome, record, unreadable);
    return true;
  }
  try {
    if (!filter) return true;
    const passes = Boolean(await filter(record.view, context));
    if (passes) record.detach();
    return passes;
  } catch (error) {
    if (classify(error) !== 'record') throw error;
    failAtSource(outcome, record, summarize(error));
    return true;
  }
}
