import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { appendFile, cp, rename, symlink, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { cron, every, job, onFile } from 'rowmill';
import { describe, expect, test, vi } from 'vitest';
import { listRuns } from '../../packages/engine/src/index.ts';
import { createFolder } from '../support/processes.ts';
import { envFor, startRowmill } from '../support/rowmill.ts';
import { startRedis } from '../support/servers.ts';
import { createGate, PATIENTLY } from '../support/waiting.ts';

// A file must be quiet for two seconds, so these tests wait side by side.
const until = (check) => vi.waitFor(check, PATIENTLY);
const namesIn = (...path) => readdirSync(join(...path)).sort();
const logged = (mill, pattern) => mill.logs.filter(({ msg }) => pattern.test(msg));
const runsOf = async (mill) => (await listRuns(mill.engine, { limit: 100 })).reverse();

async function serve({ onTestFinished }, backend, jobs, options = {}) {
  const mill = await startRowmill(backend, jobs, { ...options, keep: true });
  onTestFinished(mill.stop);
  return mill;
}

function watching(root, pattern, { moveTo, failedTo, ...options } = {}) {
  const folders = {
    ...(moveTo && { moveTo: join(root, moveTo) }),
    ...(failedTo && { failedTo: join(root, failedTo) }),
  };
  return job('watch').on(onFile(join(root, pattern), { pollInterval: 50, ...folders, ...options }));
}

describe.concurrent('a watched file', () => {
  test('is taken whole and once by two replicas, and never under a temporary name', async (context) => {
    const root = createFolder({
      'in/grows.csv': 'n\n',
      'in/a.csv.part': 'n\n1\n',
      'in/.hidden.csv': 'n\n',
      'in/~$a.csv': '',
    });
    await symlink(join(root, 'in/a.csv.part'), join(root, 'in/link.csv'));
    let rows = 0;
    let ready = false;
    const growing = (async () => {
      for (let more = 12; more > 0; more -= Number(ready), rows += 10) {
        await appendFile(join(root, 'in/grows.csv'), '1\n'.repeat(10));
        await setTimeout(200);
      }
    })();
    const jobs = [watching(root, 'in/*', { moveTo: 'done' })];
    const mill = await serve(context, 'redis', jobs);
    await serve(context, 'redis', jobs, { env: mill.env });
    ready = true;
    await growing;
    await rename(join(root, 'in/a.csv.part'), join(root, 'in/a.csv'));

    await until(() => expect(namesIn(root, 'in')).toEqual(['.hidden.csv', 'link.csv', '~$a.csv']));
    expect(namesIn(root, 'done')).toEqual(['a.csv', 'grows.csv']);
    expect((await runsOf(mill)).map((run) => [run.inputName, run.totalRecords]).sort()).toEqual([
      ['a.csv', 1],
      ['grows.csv', rows],
    ]);
    expect(logged(mill, /Passed over .*(\.part|~\$a\.csv|hidden\.csv|link\.csv): it/)).toHaveLength(4);
  });

  // Starting a PGlite blocks this process for seconds, which would end the other tests' transactions.
  test.sequential('is passed over when dropped again, even after a purge, and taken when its content is new', async (context) => {
    const root = createFolder({ 'a.csv': 'n\n1\n' });
    // Node's `cp` rounds a time that has a fraction.
    await utimes(join(root, 'a.csv'), 1e9, 1e9);
    const mill = await serve(context, 'embedded', [watching(root, '**/*.csv', { moveTo: 'done' })]);
    await until(() => expect(logged(mill, /^Moved/)).toHaveLength(1));
    await mill.wait((await runsOf(mill))[0].batchJobInstanceId);
    await mill.exec('delete from rowmill.runs');

    await cp(join(root, 'done/a.csv'), join(root, 'a.csv'), { preserveTimestamps: true });
    await until(() => expect(logged(mill, /Passed over .*a\.csv: run \w+ has taken/)).toHaveLength(1));
    expect(await runsOf(mill)).toEqual([]);

    await writeFile(join(root, 'a.csv'), 'n\n2\n');
    await until(() => expect(namesIn(root)).toEqual(['done']));
    expect(await runsOf(mill)).toHaveLength(1);
    expect(['a.csv', 'a-2.csv'].map((name) => readFileSync(join(root, 'done', name), 'utf8'))).toEqual([
      'n\n1\n',
      'n\n2\n',
    ]);
  });

  test('is deleted only after it has loaded, across a restart, or moved aside if it cannot be', async (context) => {
    const root = createFolder({ 'in/good.csv': 'n\n1\n', 'in/open-quote.CSV': 'n\n"1\n' });
    const loading = createGate();
    const jobs = [watching(root, 'in/*.csv', { delete: true, failedTo: 'failed' }).onStart(() => loading.pass())];
    const first = await serve(context, 'postgres', jobs);
    await until(() => expect(logged(first, /^Took/)).toHaveLength(2));
    const stopping = first.stop();
    loading.open();
    await stopping;
    expect(namesIn(root, 'in')).toEqual(['good.csv', 'open-quote.CSV']);

    const second = await serve(context, 'postgres', jobs, { env: first.env });
    await until(() => expect(namesIn(root, 'in')).toEqual([]));
    expect(namesIn(root, 'failed')).toEqual(['open-quote.CSV']);
    expect(await runsOf(second)).toHaveLength(2);
  });

  test('is not deleted if an atomic run rejects it', async (context) => {
    const root = createFolder({ 'in/good.csv': 'n\n1\n', 'in/bad.csv': 'n\n1\n2\n' });
    const trigger = onFile(join(root, 'in/*.csv'), { pollInterval: 50, delete: true, failedTo: join(root, 'failed') });
    const checking = job('watch', { atomic: true })
      .on(trigger)
      .verify(({ totalRecords }) => totalRecords === 1);
    await serve(context, 'postgres', [checking]);
    await until(() => expect(namesIn(root, 'in')).toEqual([]));
    expect(namesIn(root, 'failed')).toEqual(['bad.csv']);
  });

  test('that version 0.1 took is passed over', async (context) => {
    const root = createFolder({ 'a.csv': 'n\n1\n' });
    await utimes(join(root, 'a.csv'), 1e9, 1e9);
    const key = createHash('sha256')
      .update([join(root, 'a.csv'), 4, 1e12].join('\0'))
      .digest('base64url');
    const before = await serve(context, 'postgres', [], { roles: [] });
    await before.sql(`insert into rowmill.watched_files values ('watch', $1, 'rold', true)`, [key]);
    const mill = await serve(context, 'postgres', [watching(root, '*.csv')], { env: before.env });
    await until(() => expect(logged(mill, /Passed over .*a\.csv: run rold has taken/)).toHaveLength(1));
  });

  test('is not taken if it would be moved to where it is', async (context) => {
    const root = createFolder({ 'in/a.csv': 'n\n1\n' });
    const mill = await serve(context, 'postgres', [watching(root, 'in/*.csv', { moveTo: 'in' })]);
    await until(() => expect(logged(mill, /would be taken again/)).toHaveLength(1));
  });

  test('that changes while its run waits is not deleted with that run', async (context) => {
    const root = createFolder({ 'a.csv': 'n\n1\n' });
    const loading = createGate();
    const mill = await serve(context, 'postgres', [
      watching(root, '*.csv', { delete: true }).onStart(() => loading.pass()),
    ]);
    await loading.reached;
    await writeFile(join(root, 'a.csv'), 'n\n2\n3\n');
    loading.open();
    await until(() => expect(namesIn(root)).toEqual([]));
    expect((await runsOf(mill)).map((run) => run.totalRecords)).toEqual([1, 2]);
  });
});

describe.concurrent('a schedule', () => {
  const firings = async (mill) =>
    (await mill.sql('select idempotency_key as key from rowmill.runs order by seq')).map(({ key }) =>
      Date.parse(key.split(' at ')[1]),
    );

  test('fires once per time over two replicas, and goes on after Redis is wiped', async (context) => {
    const redis = await startRedis();
    context.onTestFinished(redis.remove);
    const env = { ...(await envFor('postgres')), REDIS_URL: redis.url };
    const jobs = [job('tick').on(cron('* * * * * *', { timeZone: 'Asia/Tokyo' }))];
    const mill = await serve(context, 'redis', jobs, { env });
    await serve(context, 'redis', jobs, { env });
    const completed = async () => (await runsOf(mill)).filter((run) => run.status === 'completed').length;
    await until(async () => expect(await completed()).toBeGreaterThan(1));

    const client = new Redis(redis.url);
    await client.flushall().finally(() => client.disconnect());
    const before = (await firings(mill)).length;
    await until(async () => expect(await completed()).toBeGreaterThan(before));
    const times = await firings(mill);
    expect(new Set(times.map((time) => Math.floor(time / 1000))).size).toBe(times.length);
  });

  test('with H in its pattern has the same time after every firing', async (context) => {
    const mill = await serve(context, 'postgres', [job('nightly').on(cron('H H H * * *'))]);
    const next = () => mill.sql(`select due_at::time as time from rowmill.schedules where due_at > now()`);
    await until(async () => expect(await next()).toHaveLength(1));
    const first = await next();
    await mill.exec(`update rowmill.schedules set due_at = due_at - interval '1 day'`);

    await serve(context, 'postgres', [job('nightly').on(cron('H H H * * *'))], { env: mill.env });
    await until(async () => expect(await next()).toHaveLength(1));
    expect([await next(), (await firings(mill)).length]).toEqual([first, 1]);
  });

  test.sequential('keeps at most one run waiting', async (context) => {
    const busy = createGate();
    const mill = await serve(context, 'embedded', [
      job('tick')
        .on(every(100))
        .onStart(() => busy.pass()),
    ]);
    const due = async () => Date.parse((await mill.sql('select due_at from rowmill.schedules'))[0].due_at);
    await until(async () => expect((await due()) - (await firings(mill))[1]).toBeGreaterThan(500));
    const statuses = (await runsOf(mill)).map((run) => run.status);
    busy.open();
    expect(statuses).toEqual(['loading', 'queued']);
  });

  test('neither repeats a firing after a crash nor makes up each one that it missed', async (context) => {
    const jobs = [job('tick').on(every('1h'))];
    const first = await serve(context, 'postgres', jobs);
    const isAhead = (mill) => async () =>
      expect(await mill.sql('select due_at > now() as ahead from rowmill.schedules')).toEqual([{ ahead: true }]);
    await until(async () => expect(await firings(first)).toHaveLength(1));
    await until(isAhead(first));

    // First as if the process had died between submitting and moving on, then as if it had been away for days.
    for (const [back, runs] of [
      ['1 hour', 1],
      ['3 days', 2],
    ]) {
      await first.sql('update rowmill.schedules set due_at = due_at - $1::interval', [back]);
      await first.wait((await runsOf(first))[0].batchJobInstanceId);
      await serve(context, 'postgres', jobs, { env: first.env });
      await until(isAhead(first));
      expect(await firings(first)).toHaveLength(runs);
    }
  });
});
