import assert from 'node:assert/strict';
import { job, type Source } from '@rowmill/core';
import { type TestJobOptions, testJob } from '../test-job.ts';
import { rulesFor } from './rules.ts';
import { assertRecords, type ExpectedRecords, readSlices, type StoredLoad, storeLoad } from './slices.ts';

export interface SourceSample extends ExpectedRecords, Pick<TestJobOptions, 'setup' | 'params' | 'input' | 'name'> {}

/** Rejects with the first rule that a source breaks. It loads the source twice, each time in a new `testJob` database. */
export async function checkSource(source: Source, sample: SourceSample): Promise<void> {
  const rule = rulesFor('The source');
  const { setup, params, input, name } = sample;

  async function read(blockSize: number | undefined): Promise<ExpectedRecords> {
    let stored: StoredLoad | undefined;
    const recording: Source = {
      ...source,
      async load(context) {
        stored = await storeLoad(await source.load(context), context.limits);
        return context.loadRecords([]);
      },
    };
    const { report } = await testJob(job('check', { blockSize }).from(recording), { setup, params, input, name });
    assert(stored, (report.loadingPhaseException ?? report.inputPhaseException)?.message);
    return readSlices(rule, source, stored);
  }

  await rule('it gives the expected records', async () => assertRecords(await read(undefined), sample));
  await rule('a second load, as after a crash, gives the same records, also in smaller slices', async () =>
    assertRecords(await read(1), sample),
  );
}
