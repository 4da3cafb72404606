import { expect, test } from 'vitest';
import { JobError, job, RecordError, sql, upsertInto } from '../../packages/app/src/entries/rowmill.ts';
import { failurePages, retryRun } from '../../packages/engine/src/index.ts';
import {
  markTicketed,
  selectActiveRuns,
  selectFailures,
  selectJobsWithQueuedRuns,
  selectRunAhead,
  startTurns,
} from '../../packages/ledger/src/index.ts';
import { startRowmill } from '../support/rowmill.ts';

const csvOf = (count: number) => `n\n${Array.from({ length: count }, (_, at) => at + 1).join('\n')}\n`;
const LARGE_TEXT = 'x'.repeat(100_000);

/** How many buffers Postgres touches for the statements of `ask`, which gets no rows back. */
async function buffersFor({ engine }, ask): Promise<number> {
  let buffers = 0;
  await ask({
    async query(text, values) {
      const { rows } = await engine.database.query(`explain (analyze, buffers, format json) ${text}`, values);
      const [{ Plan: plan }] = rows[0]['QUERY PLAN'];
      buffers += plan['Shared Hit Blocks'] + plan['Shared Read Blocks'];
      return { rows: [] };
    },
  });
  return buffers;
}

test.each([{}, { step: 'check' }, { type: 'T9000' }])(
  'a page of failures with the filter %j reads little else, in a run that the statistics do not have',
  async (filter) => {
    const mill = await startRowmill('postgres', [], { roles: [] });
    const add = (run, count) =>
      mill.exec(`insert into rowmill.failures (run_id, index, position, step, type, message, record)
        select '${run}', n, 0, 'check', 'T' || n, 'no', 'x' from generate_series(1, ${count}) as n`);
    await mill.exec('alter table rowmill.failures set (autovacuum_enabled = off)');
    await add('old', 20);
    await mill.exec('analyze rowmill.failures');
    await add('new', 10_000);
    expect(await buffersFor(mill, (db) => selectFailures(db, 'new', filter, { after: 0, limit: 10 }))).toBeLessThan(80);
  },
);

test('tickets for a run cost nothing for the steps that have no block', async () => {
  let long = job('long').step('broken', (s) => s.tap(() => Promise.reject(new JobError('no'))));
  for (let n = 0; n < 100; n++) long = long.step(`s${n}`, (s) => s.aggregate(() => {}, { size: 7 }));
  const mill = await startRowmill('postgres', [long], { roles: ['dispatcher'] });
  const id = await mill.submit('long', csvOf(3));
  await expect.poll(() => mill.sql('select from rowmill.blocks')).toHaveLength(1);
  expect(await buffersFor(mill, (db) => markTicketed(db, id, null))).toBeLessThan(60);
});

test('the tracker analyzes a table that has grown, and then runs that only wait are not read', async () => {
  const mill = await startRowmill('postgres', [], { roles: ['tracker'] });
  await mill.exec(`alter table rowmill.runs set (autovacuum_enabled = off);
    insert into rowmill.runs (id, job, takes_turns, params, status, has_turn)
    select n, 'stuck', true, '', case n when 1 then 'paused' else 'queued' end, n = 1 from generate_series(1, 10000) as n`);
  const counted = () => mill.sql(`select reltuples::int from pg_class where oid = 'rowmill.runs'::regclass`);
  await expect.poll(counted, { timeout: 20_000 }).toEqual([{ reltuples: 10_000 }]);

  const asks = [
    selectActiveRuns,
    selectJobsWithQueuedRuns,
    (db) => startTurns(db, 'stuck'),
    (db) => startTurns(db, 'other'),
  ];
  for (const ask of [...asks, (db) => selectRunAhead(db, '9000')]) expect(await buffersFor(mill, ask)).toBeLessThan(20);
  expect(await selectJobsWithQueuedRuns(mill.engine.database)).toEqual(['stuck']);
  expect((await selectRunAhead(mill.engine.database, '9000')).id).toBe('1');
});

test.each([false, true])('few large records are in hand at once (ordered: %s)', async (ordered) => {
  const groups = [];
  const wide = job('wide').step('fill', (s) =>
    s.set('text', () => LARGE_TEXT).aggregate((records) => void groups.push(records.length), { ordered }),
  );
  const mill = await startRowmill('postgres', [wide]);
  expect(await mill.run('wide', csvOf(200))).toMatchObject({ successfulRecords: 200 });
  expect(Math.max(...groups)).toBeLessThan(70);
});

test('large failed records come in short pages, and a retry gets each as it was', async () => {
  const seen = [];
  const wide = job('wide', { maxFailedRecords: -1 })
    .step('fill', (s) => s.set('text', ({ index }) => `${index}${LARGE_TEXT}`))
    .step('check', (s) =>
      s.tap(({ index, vars }, { run }) => {
        if (!run.retryOf) throw new RecordError('NO');
        seen.push(vars.text === `${index}${LARGE_TEXT}`);
      }),
    );
  const mill = await startRowmill('postgres', [wide]);
  const { batchJobInstanceId: id } = await mill.run('wide', csvOf(50));
  const pages = [];
  for await (const page of failurePages(mill.engine.database, id, {})) pages.push(page.length);
  expect(pages).toEqual([21, 21, 8]);

  await mill.wait((await retryRun(mill.engine, id)).id);
  expect(seen).toEqual(Array(50).fill(true));
});

test('upserts of a few keys are all made, a few thousand to a transaction', async () => {
  const hot = job('hot').step('save', (s) =>
    s.map(({ index }) => ({ id: index % 10, n: index })).aggregate(upsertInto('hot', { key: 'id' })),
  );
  const mill = await startRowmill('postgres', [hot]);
  await mill.exec(`create table hot (id int primary key, n int); create table audit (tx xid8);
    create function audit() returns trigger language plpgsql as $$
      begin insert into audit values (pg_current_xact_id()); return null; end $$;
    create trigger audit after insert or update on hot for each row execute function audit()`);
  await mill.run('hot', csvOf(15_000));
  expect(await mill.sql('select count(*)::int from audit group by tx')).toEqual(Array(3).fill({ count: 5000 }));
  expect(await mill.sql('select min(n), max(n) from hot')).toEqual([{ min: 14_991, max: 15_000 }]);
});

test('a stream can fail thousands of records in any order, and each keeps its first error', async () => {
  const failing = job('failing', { maxFailedRecords: -1 }).step('all', (s) =>
    s.stream(async (stream) => {
      const records = [];
      for await (const record of stream) if (record.index % 2 === 0) records.push(record);
      for (const { index, fail } of records.toReversed()) fail(new TypeError(`first ${index}`));
      for (const { fail } of records) fail(new RecordError('SECOND'));
    }),
  );
  const mill = await startRowmill('postgres', [failing]);
  const report = await mill.run('failing', csvOf(3000));
  expect(report).toMatchObject({ successfulRecords: 1500, errors: [{ type: 'TypeError', count: 1500 }] });
  const failures = await mill.failures(report.batchJobInstanceId);
  expect(failures.filter(({ index, errors }) => errors[0].message !== `first ${index}`)).toEqual([]);
  expect(mill.logs.find(({ error }) => error?.type === 'TypeError').error.stack).toContain('growth.test.ts');
});

test('a query keeps its order and its semicolons around rows of many kilobytes', async () => {
  const seen = [];
  const query = `select n, repeat(';', n * 700) as text -- ;
    from generate_series(1, 100) as n order by n desc; /* ; */ ; -- done;`;
  const reading = job('reading')
    .from(sql(query))
    .step('see', (s) =>
      s.tap(({ index, payload }) => void seen.push([index + payload.n, payload.text.length / payload.n])),
    );
  await (await startRowmill('postgres', [reading])).run('reading');
  expect(seen).toEqual(Array(100).fill([101, 700]));
});
