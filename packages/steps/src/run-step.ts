import { type AcceptPolicy, pack, type Step, unpack } from '@rowmill/core';
import type { Place } from './block.ts';
import type { DecodedPart } from './codec.ts';
import type { Pass, StepHost } from './host.ts';
import type { LiveRecord } from './live-record.ts';
import { emptyOutcome, failAtSource, failInAggregator, failRecord, type Outcome } from './outcome.ts';
import { ACCEPT, runVerbs } from './run-verbs.ts';

export function policyAccepts(policy: AcceptPolicy, failed: boolean): boolean {
  return policy === 'ALL' || failed === (policy === 'ONLY_FAILURES');
}

/** Decoded records that wait at one place. */
export interface Batch extends DecodedPart, Place {
  attempt: number;
  /** Set when it is one record that must fail with this error without running again. */
  condemned?: unknown;
}

export interface StepResult {
  /** What became of the records that are not `ready`. */
  outcome: Outcome;
  /** The records that have passed the verbs, in input order: for the step's aggregator, if it has one. */
  ready: LiveRecord[];
}

/** Takes records through their step's accept policy and verbs, for up to one commit interval. */
export async function runStep(steps: readonly Step[], batch: Batch, host: StepHost): Promise<StepResult> {
  const step = steps[batch.step] as Step;
  const outcome = emptyOutcome();
  const pass: Pass = { step, host, outcome, attempt: batch.attempt };
  const records = batch.stage === 'enter' ? admit(pass, batch) : batch.records;
  const pastVerbs = batch.stage === 'flush';

  if (batch.condemned !== undefined) {
    if (!pastVerbs) outcome.accepted += records.length;
    for (const record of records) (pastVerbs ? failInAggregator : failRecord)(outcome, step, record, batch.condemned);
    return { outcome, ready: [] };
  }
  const last = batch.step === steps.length - 1 && !step.aggregator;
  return { outcome, ready: pastVerbs ? records : await runVerbs({ ...pass, last }, records, firstVerb(step, batch)) };
}

/** Fails the unreadable rows and applies the accept policy. Gives the records that the step may take. */
function admit({ step, host, outcome, attempt }: Pass, { records, unreadable }: DecodedPart): LiveRecord[] {
  for (const [record, error] of unreadable) failAtSource(outcome, record, error);
  const counted = unreadable.filter(([record]) => !record.carried);
  const overLimitAt = counted[host.failuresLeft]?.[0].index ?? Number.POSITIVE_INFINITY;

  const admitted: LiveRecord[] = [];
  const unstarted: LiveRecord[] = [];
  for (const record of records) {
    if (record.index > overLimitAt) {
      unstarted.push(record);
    } else if (policyAccepts(step.acceptPolicy, record.failed)) {
      admitted.push(record);
    } else {
      outcome.skipped++;
      outcome.leaving.push(record);
    }
  }
  outcome.staying.push({ records: unstarted, stage: 'enter', attempt });
  return admitted;
}

function firstVerb({ verbs }: Step, { stage, verb, records }: Batch): number {
  if (stage === 'enter') return ACCEPT;
  if (verbs[verb]?.kind === 'setAll' || verbs[verb - 1]?.kind === 'setAll') return verb;
  // A deploy has moved the `setAll` at which these records stopped. They had written nothing, so they start again.
  for (const record of records) record.state = unpack(pack(record.entry));
  return ACCEPT;
}
