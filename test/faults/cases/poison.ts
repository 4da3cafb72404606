import { describe, expect, test } from 'vitest';
import { spawnNode } from '../../support/processes.ts';
import { ALL_ROLES, csvUpTo, jobFile, PATIENT, upTo } from '../support.ts';
import { benchFor, cli, embeddedFolder } from './bench.ts';

const allBut = (count: number, guilty: number) => upTo(count).filter((n) => n !== guilty);

describe.concurrent('a record that kills its process', PATIENT, () => {
  test('fails alone, and slow records in blocks beside it do not', async (context) => {
    const bench = await benchFor(
      context,
      `job('poison', { maxFailedRecords: -1, blockSize: 1 }).step('work', (s) => s
        .tap(({ index }) => sleep(index === 2 ? 100 : 400).then(() => index === 2 && process.exit(1)))
        .tap(write))`,
    );
    await bench.add(ALL_ROLES);
    const id = await bench.submit('poison', 6);

    expect(await bench.wait(id)).toMatchObject({ status: 'completed_with_failures', successfulRecords: 5 });
    expect(await bench.failures(id)).toEqual([[2, 'WORKER_CRASH']]);
    expect(await bench.rows()).toEqual(allBut(6, 2));
  });

  test.for([
    ['sized', '{ size: 4 }', 'n'],
    ['ordered', '{ ordered: true }', 'arrival'],
  ])('fails alone in a %s aggregator', async ([, options, order], context) => {
    const bench = await benchFor(
      context,
      `job('poison', { maxFailedRecords: -1 }).step('work', (s) => s.aggregate(async (records, context) => {
        await writeAll(records, context);
        if (records.some(({ index }) => index === 3)) process.exit(1);
      }, ${options}))`,
      { redisUrl: undefined },
    );
    await bench.add(ALL_ROLES);
    const id = await bench.submit('poison', 7);

    expect(await bench.wait(id)).toMatchObject({ status: 'completed_with_failures', successfulRecords: 6 });
    expect(await bench.failures(id)).toEqual([[3, 'WORKER_CRASH']]);
    expect(await bench.rows(order)).toEqual(allBut(7, 3));
  });

  test('by running out of memory fails alone under "rowmill run", with no server', async () => {
    const cwd = await embeddedFolder({
      'input.csv': csvUpTo(10),
      'job.js': jobFile(`job('hungry', { maxFailedRecords: -1 }).step('work', (s) => s.tap(({ index }) => {
        for (const hoard = []; index === 4; ) hoard.push(Array(1e6).fill(0.5));
      }))`),
    });
    const env = { NODE_OPTIONS: '--max-old-space-size=128' };
    const { status, stdout, stderr } = await spawnNode([cli, 'run', 'job.js', 'input.csv', '--json'], { cwd, env })
      .ended;

    expect(stderr).toContain('heap out of memory');
    expect(JSON.parse(stdout)).toMatchObject({ successfulRecords: 9, errors: [{ type: 'WORKER_CRASH', count: 1 }] });
    expect(status).toBe(0);
  });
});

test.concurrent(
  'an On Complete that kills its process is given up, and no record beside it fails',
  PATIENT,
  async (context) => {
    const bench = await benchFor(context, [
      `job('poison').onComplete(() => sleep(300).then(() => process.exit(1)))`,
      `job('innocent').step('work', (s) => s.tap(() => sleep(2000)).tap(write))`,
    ]);
    await bench.add(ALL_ROLES);
    const [innocent, poison] = [await bench.submit('innocent', 1), await bench.submit('poison', 1)];

    expect(await bench.wait(innocent)).toMatchObject({ status: 'completed' });
    expect(await bench.wait(poison)).toMatchObject({ onCompletePhaseException: { type: 'WORKER_CRASH' } });
    expect(await bench.rows()).toEqual([1]);
  },
);
