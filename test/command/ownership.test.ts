import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { afterAll, describe, expect, test } from 'vitest';
import { redisUrl } from '../support/servers.ts';
import { PATIENTLY } from '../support/waiting.ts';
import { createProject, csvOf, NUMBERS_JOB, upTo } from './project.ts';

const version = (tag) =>
  NUMBERS_JOB.replace('tag: params.tag', `tag: '${tag}'`).replace(
    "job('numbers')",
    "job('numbers', { blockSize: 50 })",
  );
const from = (first, count) => csvOf(upTo(count).map((n) => first + n));

describe('while the services have an older version of the job', async () => {
  const project = await createProject({
    'old.ts': version('old'),
    'new.ts': version('new'),
    'a.csv': from(0, 4000),
    'b.csv': from(10_000, 3000),
  });
  Object.assign(project.env, { REDIS_URL: redisUrl() });
  const { run, json, query, spawn } = project;
  const services = spawn('serve', 'old.ts', '--port', '0');
  await services.waitFor(/http:\/\/127/);
  afterAll(() => services.stop('SIGKILL'));
  const tags = (where) => query(`select tag, count(*)::int from numbers where ${where} group by tag order by tag`);

  test('run uses only its own code, leaves no queue behind, and is a duplicate at every door', async () => {
    const report = await json('run', 'new.ts', 'a.csv');
    expect(await tags('n <= 4000')).toEqual([{ tag: 'new', count: 4000 }]);

    const redis = new Redis(redisUrl());
    const [{ owner }] = await query('select owner from rowmill.runs');
    expect(await redis.keys(`*${owner}*`).finally(() => redis.quit())).toEqual([]);
    for (const again of await Promise.all([run('run', 'new.ts', 'a.csv'), run('submit', 'numbers', 'a.csv')])) {
      expect(again).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(`Run ${report.batchJobInstanceId} (a.csv) has processed`),
      });
      expect(again.stderr).toContain('add --force');
    }
  });

  test('the services take over an interrupted run only once it is resumed', async () => {
    const args = ['run', 'new.ts', 'b.csv', '--param', 'sayAt=10100'];
    const first = spawn(...args);
    await first.waitFor(/at record 10100/);
    const [{ id }] = await query('select id from rowmill.runs where ended_at is null');
    const [second, early] = await Promise.all([run(...args), run('resume', id)]);
    expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining('is still going') });
    expect(early).toMatchObject({ status: 1, stderr: expect.stringContaining('is running, so it cannot be resumed') });

    await first.stop('SIGINT');
    writeFileSync(join(project.cwd, 'fixed'), '');
    await expect
      .poll(() => json('show', id), PATIENTLY)
      .toMatchObject({ abandoned: true, reason: expect.stringContaining('has ended') });
    expect(await tags(`n > 10000 and tag = 'old'`)).toEqual([]);
    expect((await run('show', id)).stdout).toContain(`To go on: rowmill resume ${id} --job JOB_FILE`);

    expect(await json('resume', id, '--wait')).toMatchObject({ status: 'completed', successfulRecords: 3000 });
    expect(await tags('n > 10000')).toMatchObject([{ tag: 'new' }, { tag: 'old' }]);
  });
});

test('runs shows a failed On Complete, and resume --job runs it again', async () => {
  const failing = NUMBERS_JOB.replace(
    /;\s*$/,
    `.onComplete(() => { if (!existsSync('fixed')) throw new Error('No.'); })`,
  );
  const { cwd, run } = await createProject({ 'numbers.ts': failing, 'in.csv': csvOf([1]) });
  const { stdout } = await run('run', 'numbers.ts', 'in.csv');
  const [, ...again] = /To run On Complete again: (.*)/.exec(stdout)[1].split(' ');

  expect((await run('runs')).stdout).toContain('completed, On Complete failed');
  writeFileSync(join(cwd, 'fixed'), '');
  expect((await run(...again)).status).toBe(0);
});
