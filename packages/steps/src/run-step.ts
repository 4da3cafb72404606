import type { AcceptPolicy, GroupAggregator, Step } from '@rowmill/core';
import { pack, unpack } from '@rowmill/core';
import type { DecodedBlock, Place } from './block.ts';
import { flushGroups } from './flush-groups.ts';
import type { LiveRecord } from './live-record.ts';
import { emptyOutcome, failAtSource, failInAggregator, failRecord, type Outcome } from './outcome.ts';
import { ACCEPT, type Pass, runVerbs } from './run-verbs.ts';
import type { StepHost } from './scope.ts';

export function policyAccepts(policy: AcceptPolicy, failed: boolean): boolean {
  return policy === 'ALL' || failed === (policy === 'ONLY_FAILURES');
}

export interface BlockWork extends DecodedBlock, Place {
  attempt: number;
  /** Set when the block is one record that must fail with this error without running again. */
  condemned?: unknown;
}

/**
 * Takes a block's records through as much of their step as a worker can do in one time slice. Records that are `held`
 * are flushed as one group, so it must be their turn.
 */
export async function runStep(steps: readonly Step[], block: BlockWork, host: StepHost): Promise<Outcome> {
  const step = steps[block.step] as Step;
  const outcome = emptyOutcome();
  const last = block.step === steps.length - 1 && !step.aggregator;
  const pass: Pass = { step, host, outcome, attempt: block.attempt, last };
  const records = block.stage === 'enter' ? admit(pass, block) : block.records;

  if (block.condemned !== undefined) {
    if (block.stage !== 'flush') outcome.accepted += records.length;
    const fail = block.stage === 'flush' ? failInAggregator : failRecord;
    for (const record of records) fail(outcome, step, record, block.condemned);
  } else if (block.stage === 'held') {
    const rest = await flushGroups(pass, step.aggregator as GroupAggregator, records, {
      size: records.length,
      final: true,
    });
    outcome.staying.push({ records: rest.records, stage: 'held' });
  } else if (block.stage === 'flush') {
    await aggregate(pass, records, { stored: true });
  } else {
    const passed = await runVerbs(pass, records, firstVerb(step, block));
    const deferred = passed.length > 0 && (await host.defer?.(passed));
    if (!deferred) await aggregate({ ...pass, attempt: 0 }, passed, { stored: false });
  }
  return outcome;
}

/** Fails the unreadable rows and applies the accept policy. Gives the records that the step may take. */
function admit({ step, host, outcome, attempt }: Pass, { records, unreadable }: DecodedBlock): LiveRecord[] {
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

function firstVerb({ verbs }: Step, { stage, verb, records }: BlockWork): number {
  if (stage === 'enter') return ACCEPT;
  if (verbs[verb]?.kind === 'setAll' || verbs[verb - 1]?.kind === 'setAll') return verb;
  // A deploy has moved the `setAll` at which these records stopped. They had written nothing, so they start again.
  for (const record of records) record.state = unpack(pack(record.entry));
  return ACCEPT;
}

/** Flushes the groups that need no other block, and leaves the rest to the aggregator service. */
async function aggregate(pass: Pass, records: LiveRecord[], { stored }: { stored: boolean }): Promise<void> {
  const { step, outcome, attempt } = pass;
  const { aggregator } = step;
  if (!aggregator) {
    outcome.leaving = outcome.leaving.concat(records);
    return;
  }
  if (aggregator.kind === 'stream' || aggregator.ordered) {
    outcome.staying.push({ records, stage: 'held' });
    return;
  }
  // What such a sink has written outlives a crash, so it must then get the same payloads again.
  if (!stored && aggregator.sink?.transactional === false) {
    outcome.staying.push({ records, stage: 'flush' });
    return;
  }

  // A group that is being retried is complete, whatever its size.
  const size = Math.max(1, attempt > 0 ? records.length : (aggregator.size ?? records.length));
  const rest = await flushGroups(pass, aggregator, records, { size, final: false });
  const remainder = attempt > 0 || !aggregator.size ? 0 : rest.records.length % size;
  const inGroups = rest.records.length - remainder;
  outcome.staying.push(
    { records: rest.records.slice(0, inGroups), stage: 'flush', attempt, size: rest.pieceSize },
    { records: rest.records.slice(inGroups), stage: 'held' },
  );
}
