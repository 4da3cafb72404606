import type { Step } from '@rowmill/core';
import { flushGroups } from './flush-groups.ts';
import type { StepHost } from './host.ts';
import { firstBits } from './keys.ts';
import { byKey, intoLanes } from './lanes.ts';
import type { Batch, StepResult } from './run-step.ts';

/**
 * Adds a batch's `ready` records to its outcome. It flushes the groups that need no other block, and holds the rest for the
 * aggregator service.
 */
export async function aggregate(
  step: Step,
  batch: Batch,
  { outcome, ready }: StepResult,
  host: StepHost,
): Promise<void> {
  const { aggregator } = step;
  const stored = batch.stage === 'flush';
  if (!aggregator) {
    outcome.leaving = outcome.leaving.concat(ready);
  } else if (aggregator.kind === 'aggregate' && aggregator.keying) {
    outcome.staying.push(...intoLanes(byKey(step, aggregator.keying, ready, outcome), firstBits(host.total)));
  } else if (aggregator.kind === 'stream' || aggregator.ordered) {
    outcome.staying.push({ records: ready, stage: 'held' });
  } else if (!stored && aggregator.sink?.transactional === false) {
    // What such a sink has written outlives a crash, so the payloads are stored first, and a repeat gets the same ones.
    outcome.staying.push({ records: ready, stage: 'flush' });
  } else {
    const attempt = stored ? batch.attempt : 0;
    // A group that is being retried is complete, whatever its size.
    const wanted = attempt > 0 ? undefined : aggregator.size;
    const size = Math.max(1, wanted ?? ready.length);
    const rest = await flushGroups({ step, host, outcome, attempt }, ready, { size, final: false });
    const inGroups = rest.records.length - (wanted ? rest.records.length % size : 0);
    outcome.staying.push(
      { records: rest.records.slice(0, inGroups), stage: 'flush', attempt, size: rest.pieceSize },
      { records: rest.records.slice(inGroups), stage: 'held' },
    );
  }
}
