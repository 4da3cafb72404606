import { type Connection, type JobTraits, mayRepeat, sinksOf, worksByHandlers } from '@rowmill/core';
import { selectLaterRepeat, selectLaterRun, selectWritesSince } from '@rowmill/ledger';

export interface LateRecords {
  job: string;
  traits: JobTraits;
  /** The `seq` of the oldest run in which they were first read. */
  since: number;
  /** The runs that they come from. */
  runIds: Iterable<string>;
  /** They are some failed records, and not the rest of a whole run. */
  partial: boolean;
}

/** The risks of writing old records now that later runs of their job have been. */
export async function risksOfLateRecords(db: Connection, late: LateRecords): Promise<string[]> {
  const later = await selectLaterRun(db, late.job, late.since);
  if (!later) return [];
  const risks: string[] = [];
  for (const id of late.runIds) {
    const repeat = await selectLaterRepeat(db, id);
    if (!repeat || mayRepeat(late.traits, { ...repeat, going: false }) === 'yes') continue;
    risks.push(
      `Run ${repeat.runId} has since loaded the input of run ${id} again, so these records may be written twice.`,
    );
  }
  if (await mayOverwrite(db, late)) {
    risks.push(
      `These records could write stale data, because the later run ${later.id} of "${late.job}" has loaded since.`,
    );
  }
  return risks;
}

async function mayOverwrite(db: Connection, { job, traits, since, partial }: LateRecords): Promise<boolean> {
  if (sinksOf(traits).some(({ overwrites }) => overwrites === 'always' || (overwrites && !partial))) return true;
  const { wrote, overwrote } = await selectWritesSince(db, job, since);
  // Handlers that leave no trace in the database have their effect elsewhere, and that can be anything.
  const onlyVerbs = worksByHandlers(traits) && traits.steps.every(({ aggregator }) => aggregator === null);
  return overwrote || (onlyVerbs && !wrote);
}
