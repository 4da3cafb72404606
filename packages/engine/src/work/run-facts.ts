import { type Connectors, decoderFor, isCustom, type Job, type Layout, unpack, type Vars } from '@rowmill/core';
import { type Run, type RunData, selectRunData } from '@rowmill/ledger';
import { firstVarsOf, type RecordHome } from '@rowmill/steps';
import type { Engine } from '../engine.ts';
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
export function createRunFacts({ database, connectors }: Engine): (job: Job, run: Run) => Promise<RunFacts> {
  const cache = new Map<string, RunFacts>();
  return async (job, run) => {
    const known = cache.get(run.id);
    if (known) return known;
    const { vars, layout, carried, ...params } = (await selectRunData(database, run.id)) as RunData;
    const home =
      layout === null ? undefined : { ...homeOf(connectors, run.id, JSON.parse(layout), vars, job), carried };
    const facts = { ...(await checkParams(job, params)), vars, home };
    if (home) cache.set(run.id, facts);
    if (cache.size > CACHED_RUNS) cache.delete(cache.keys().next().value as string);
    return facts;
  };
}

export function homeOf(
  connectors: Connectors,
  runId: string,
  layout: Layout,
  packedVars: Uint8Array | null,
  job?: Job,
): RecordHome {
  const firstVars = firstVarsOf(packedVars ? unpack<Vars>(packedVars) : {});
  return { runId, layout, decoder: decoderFor(connectors, layout, job), keepsInput: isCustom(layout), firstVars };
}
