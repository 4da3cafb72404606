import { describe, expect, test } from 'vitest';
import { spawnNode } from '../../support/processes.ts';
import { ALL_BUT_WORKER, csvUpTo, jobFile, PATIENT } from '../support.ts';
import { benchFor, cli, embeddedFolder } from './bench.ts';

async function run(chain: string, records: number) {
  const cwd = await embeddedFolder({ 'input.csv': csvUpTo(records), 'job.js': jobFile(chain) });
  const { stdout, stderr } = await spawnNode([cli, 'run', 'job.js', 'input.csv', '--json'], { cwd }).ended;
  return { report: JSON.parse(stdout), kills: stderr.match(/has blocked this process for over 200 ms/g)?.length ?? 0 };
}

describe.concurrent('an endless loop', PATIENT, () => {
  test('fails its record alone under "rowmill run", at the cost of one process', async () => {
    const { report, kills } = await run(
      `job('loop', { maxFailedRecords: -1 })
        .step('work', { timeout: 200 }, (s) => s.tap(({ index }) => { while (index === 4); }))`,
      40,
    );
    const message =
      "Blocked its process for over the step's timeout of 200 ms. Look for an endless loop, or give the step a longer timeout.";
    expect(report).toMatchObject({ successfulRecords: 39, errors: [{ type: 'TIMEOUT', count: 1, message }] });
    expect(kills).toBe(1);
  });

  test('that follows an await fails its record alone under services', async (context) => {
    const bench = await benchFor(
      context,
      `job('loop', { maxFailedRecords: -1, blockSize: 1 }).step('work', { timeout: '1s' }, (s) => s
        .tap(async (record, context) => { await write(record, context); while (record.index === 2); }))`,
    );
    await Promise.all([bench.add(ALL_BUT_WORKER), bench.add('worker')]);
    const id = await bench.submit('loop', 3);

    expect(await bench.wait(id)).toMatchObject({ successfulRecords: 2 });
    expect(await bench.failures(id)).toEqual([[2, 'WORKER_CRASH']]);
    expect(await bench.rows()).toEqual([1, 3]);
  });

  test("fails its record when the step's timeout is longer than the lease", async (context) => {
    const bench = await benchFor(
      context,
      `job('loop', { maxFailedRecords: -1 }).step('work', { timeout: '12s' }, (s) => s
        .tap(({ index }) => index === 2 && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)).tap(write))`,
    );
    await Promise.all([ALL_BUT_WORKER, 'worker', 'worker'].map((roles) => bench.add(roles)));
    const id = await bench.submit('loop', 3);

    expect(await bench.wait(id)).toMatchObject({ successfulRecords: 2 });
    expect(await bench.failures(id)).toEqual([[2, 'TIMEOUT']]);
    expect(bench.log().match(/has blocked this process/g)).toHaveLength(1);
  });

  test("is not seen in a long record beside another step's timeout, nor in a long embedded query", async () => {
    const { report, kills } = await run(
      `job('long')
        .step('quick', { timeout: 200 }, (s) => s.tap(() => {}))
        .step('slow', (s) => s.tap(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000)))
        .step('query', { timeout: 200 }, (s) => s.tap((_, { db }) => db.query('select pg_sleep(4)')))`,
      1,
    );
    expect([report.processedRecords, kills]).toEqual([1, 0]);
  });
});
