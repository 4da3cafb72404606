import assert from 'node:assert/strict';
import { copyValue, type Db, type GroupRecord, job, RecordError, type Sink, type SinkContext } from '@rowmill/core';
import { type TestOptions, type TestResult, testJob } from '../test-job.ts';
import { rulesFor } from './rules.ts';

/** A sink with an empty destination. */
export interface SinkTrial<Payload> {
  sink: Sink<Payload>;
  /** How many records the destination holds. */
  count(db: Db): number | Promise<number>;
}

export interface SinkSample<Payload> extends Pick<TestOptions, 'setup'> {
  /** Several different payloads, all of which the sink takes. */
  payloads: readonly Payload[];
}

type Write = (records: never, context: SinkContext) => Promise<unknown>;

/**
 * Rejects with the first rule that a sink breaks, above all that what it says of itself is true. `make` is called for
 * each trial, which has a new `testJob` database.
 */
export async function checkSink<Payload>(
  make: () => SinkTrial<Payload> | Promise<SinkTrial<Payload>>,
  { payloads, setup }: SinkSample<Payload>,
): Promise<void> {
  const rule = rulesFor('The sink');
  const run = (sink: object, db?: Db): Promise<TestResult> =>
    testJob(
      job('check').step('write', (step) => step.aggregate(sink as Sink)),
      { input: copyValue(payloads), ...(db ? { db } : { setup }) },
    ) as Promise<TestResult>;
  async function assertWritten({ report, db }: TestResult, { count }: SinkTrial<Payload>): Promise<void> {
    assert(
      report.status === 'completed',
      `The run is ${report.status}. ${report.reason ?? report.errors[0]?.message ?? ''}`,
    );
    assert.equal(await count(db), payloads.length);
  }

  const first = await make();
  const { transactional, repeatable, staged } = first.sink;
  const result = await rule('it writes each record once', async () => {
    const result = await run(first.sink);
    await assertWritten(result, first);
    return result;
  });
  if (repeatable) {
    await rule('a repeatable sink doubles nothing when it gets the same records again', async () =>
      assertWritten(await run(first.sink, result.db), first),
    );
  }

  const watched = await make();
  const seen = { payloads: [] as Payload[], beforePublish: 0 };
  await rule('prepare can run twice, and write needs no result of encode', async () =>
    assertWritten(await run(watching(watched, seen)), watched),
  );
  await rule('write leaves the payloads as they are', () => assert.deepEqual(copyValue(seen.payloads), payloads));
  await rule('a staged sink shows nothing before publish', () => assert.equal(staged ? seen.beforePublish : 0, 0));

  if (transactional) {
    await rule('a transactional sink leaves no trace after a rollback', async () => {
      const { sink, count } = await make();
      const write: Write = async (records, context) => {
        await sink.write(records, context);
        throw new RecordError('UNDO');
      };
      assert.equal(await count((await run({ ...sink, write })).db), 0);
    });
  }
}

/** The sink, prepared twice. It notes the payloads that it has written, and the count just before `publish`. */
function watching<Payload>(
  { sink, count }: SinkTrial<Payload>,
  seen: { payloads: Payload[]; beforePublish: number },
): object {
  async function* noting(records: AsyncIterable<GroupRecord<Payload>>): AsyncIterable<GroupRecord<Payload>> {
    for await (const record of records) {
      yield record;
      seen.payloads[record.index - 1] = record.payload;
    }
  }
  const hooks: Pick<Sink, 'prepare' | 'publish'> = {
    async prepare(context) {
      await sink.prepare?.(context);
      await sink.prepare?.(context);
    },
    async publish(context, publishing) {
      if (sink.staged) seen.beforePublish = await count(context.db);
      await sink.publish?.(context, publishing);
    },
  };
  const write: Write = async (records, context) => {
    if (sink.takes === 'stream') return sink.write(noting(records), context);
    await sink.write(records, context);
    for (const { index, payload } of records as GroupRecord<Payload>[]) seen.payloads[index - 1] = payload;
  };
  return { ...sink, ...hooks, write };
}
