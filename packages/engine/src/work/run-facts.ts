import { type Job, type Layout, unpack, type Vars } from '@rowmill/core';
import { decoderFor } from '@rowmill/formats';
import { type Database, type Run, type RunData, selectRunData } from '@rowmill/ledger';
import { firstVarsOf, type RecordHome } from '@rowmill/steps';
import { type CheckedParams, checkParams } from './params.ts';

/** What a run's handlers need and its tasks do not carry. */
export interface RunFacts extends CheckedParams {
  /** What `onStart` returned, packed; null until it has run. */
  vars: Uint8Array | null;
  /** Set once the run has loaded. */
  home: RecordHome | undefined;
}

const CACHED_RUNS = 32;

/** The facts of a loaded run never change, so the latest few are kept. */
export function createRunFacts(database: Database): (job: Job, run: Run) => Promise<RunFacts> {
  const cache = new Map<string, RunFacts>();
  return async (job, run) => {
    const known = cache.get(run.id);
    if (known) return known;
    const { vars, layout, carried, ...params } = (await selectRunData(database, run.id)) as RunData;
    const home = layout === null ? undefined : { ...homeOf(run.id, JSON.parse(layout), vars), carried };
    const facts = { ...(await checkParams(job, params)), vars, home };
    if (home) cache.set(run.id, facts);
    if (cache.size > CACHED_RUNS) cache.delete(cache.keys().next().value as string);
    return facts;
  };
}

export function homeOf(runId: string, layout: Layout, packedVars: Uint8Array | null): RecordHome {
  const firstVars = firstVarsOf(packedVars ? unpack<Vars>(packedVars) : {});
  return { runId, layout, decoder: decoderFor(layout), firstVars };
}
