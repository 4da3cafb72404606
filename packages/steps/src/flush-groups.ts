import type { GroupAggregator } from '@rowmill/core';
import { pack, unpack, unpackLazily } from '@rowmill/core';
import { type Pass, runInScope } from './host.ts';
import type { LiveRecord, RecordState } from './live-record.ts';
import { failInAggregator, judge, nextAttempt } from './outcome.ts';
import { Pacer } from './pacer.ts';

export interface Grouping {
  size: number;
  /** A short last group is flushed too. */
  final: boolean;
  /** What the sink's `encode` gave for these records, which must be one group. */
  encoded?: unknown;
}

export interface Unflushed {
  /** In input order. Fewer than a group, unless the work ended early. */
  records: LiveRecord[];
  /** How many of them suit one block: whole groups. */
  pieceSize: number;
  /** In an ordered step: the first group threw, and nothing may pass it until its retry. */
  retry: { attempt: number; delay: number } | undefined;
}

/** Passes records to the aggregator in groups of one size, for as long as the pacer allows. */
export async function flushGroups(
  pass: Pass,
  records: LiveRecord[],
  { size, final, encoded }: Grouping,
): Promise<Unflushed> {
  const count = records.length === 0 ? 0 : (final ? Math.ceil : Math.floor)(records.length / size);
  const groups = Array.from({ length: count }, (_, at) => records.slice(at * size, (at + 1) * size));
  const rest = await flushEach(pass, groups, { encoded: records.length <= size ? encoded : undefined });
  const left = rest.groups.flat().concat(records.slice(count * size));
  return { records: left, pieceSize: size * rest.pieceSize, retry: rest.retry };
}

export interface Flushing {
  /** For the first group, while it is whole. */
  encoded?: unknown;
  /** Called just before each group's turn. It gives the records that may go. */
  admit?(group: LiveRecord[]): LiveRecord[];
}

/** As `flushGroups`, for groups that have been made. The pass's attempt is the first group's. `pieceSize` counts groups. */
export async function flushEach(
  pass: Pass,
  groups: LiveRecord[][],
  { encoded, admit }: Flushing = {},
): Promise<Omit<Unflushed, 'records'> & { groups: LiveRecord[][] }> {
  const { step, host, outcome } = pass;
  const aggregator = step.aggregator as GroupAggregator;
  const pacer = new Pacer(pass, groups.length);
  const waiting: LiveRecord[][] = [];
  let retry: Unflushed['retry'];
  let done = 0;

  async function flush(group: LiveRecord[], attempt: number): Promise<void> {
    if (outcome.interruption) {
      waiting.push(group);
      return;
    }
    // A handler may change records before it throws, and they must not be changed twice.
    const before = aggregator.sink ? undefined : pack(group.map((record) => record.state));
    const scope = host.open(`group-${group[0]?.index}-${group.length}`, aggregator.sink ? undefined : 'aggregator');
    scope.records = group;
    const given = aggregator.sink ? [...group] : group.map(({ view }) => view);
    const extra = encoded !== undefined && group === groups[0] ? [encoded] : [];
    const blame = await runInScope(scope, (context) => aggregator.handler(given, context, ...extra), pass);
    const ruling = blame && judge(outcome, step, blame.error, attempt);

    if (!blame || (ruling === 'fail' && (group.length === 1 || !aggregator.isolate))) {
      const arrived = before && unpackLazily<RecordState[]>(before);
      for (let at = 0; at < group.length; at++) {
        const record = group[at] as LiveRecord;
        const unstorable = before && record.detach();
        const verdict = record.takeVerdict() ?? blame ?? (unstorable && { error: unstorable });
        if (verdict) failInAggregator(outcome, step, record, verdict.error, arrived?.()[at]);
        else outcome.leaving.push(record);
      }
      return;
    }

    const states = before && unpack<RecordState[]>(before);
    for (const [at, record] of group.entries()) record.state = states?.[at] ?? record.state;
    if (ruling === 'fail') {
      const half = Math.ceil(group.length / 2);
      await flush(group.slice(0, half), attempt);
      await flush(group.slice(half), attempt);
    } else if (ruling === 'retry' && !aggregator.ordered) {
      outcome.staying.push({ records: group, stage: 'flush', ...nextAttempt(step, attempt) });
    } else {
      if (ruling === 'retry') retry = nextAttempt(step, attempt);
      waiting.push(group);
    }
  }

  for (; done < groups.length && !retry && pacer.mayGoOn(done); done++) {
    const group = admit ? admit(groups[done] as LiveRecord[]) : (groups[done] as LiveRecord[]);
    if (group.length > 0) await flush(group, done === 0 ? pass.attempt : 0);
  }
  const rest = waiting.concat(groups.slice(done));
  return { groups: rest, pieceSize: pacer.pieceSize(rest.length), retry };
}
