import { readFileSync } from 'node:fs';
import { listRuns, resumeRun } from '@rowmill/engine';
import pg from 'pg';
import { insertInto, job, replaceTable, sql, upsertInto } from 'rowmill';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createProject } from '../command/project.ts';
import { column } from '../engine/support.ts';
import { storedJob } from '../fixtures/jobs.ts';
import { createFolder } from '../support/processes.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase } from '../support/servers.ts';

const lenient = { maxFailedRecords: -1 };
const LEDGER_OF_0_1 = readFileSync(new URL('../fixtures/stored/ledger-3.sql', import.meta.url), 'utf8');

async function setZone({ DATABASE_URL: url }, zone, script = '') {
  const client = new pg.Client(url);
  await client.connect();
  await client
    .query(`alter database ${client.database} set timezone = '${zone}'; ${script}`)
    .finally(() => client.end());
}

async function databaseIn(zone, script?) {
  const env = { ROWMILL_DIR: createFolder(), DATABASE_URL: await createDatabase() };
  await setZone(env, zone, script);
  return { env };
}

const TABLE = `create table t (
  id int primary key check (id > 0), local timestamp, day date, instant timestamptz, list timestamp[], note text default '')`;
const row = (id, time) => ({ id, local: time, day: time, instant: time, list: [time] });
const ROWS = [
  row(1, '2030-04-03 08:00:00'),
  row(2, '2030-04-03T20:30:00.123456+02:00'),
  row(3, new Date('2030-04-03T16:00:00.500Z')),
];
const IN_TOKYO = [
  row(1, '2030-04-03 08:00:00'),
  row(2, '2030-04-04 03:30:00.123456'),
  row(3, '2030-04-04 01:00:00.5'),
].map((written, at) => ({
  ...written,
  day: written.day.slice(0, 10),
  instant: ['2030-04-02 23:00:00+00', '2030-04-03 18:30:00.123456+00', '2030-04-03 16:00:00.5+00'][at],
}));

const byStatement = (s) =>
  s.tap(({ payload }, { db }) => db.query('insert into t values ($1, $2, $3, $4, $5)', Object.values(payload)));
const withNote = (s) => s.map(({ payload }) => (payload.id === 1 ? { ...payload, note: 'x' } : payload));
const WAYS = {
  copy: (s) => s.aggregate(insertInto('t')),
  arrays: (s) => s.aggregate(upsertInto('t', { key: 'id' })),
  json: (s) => withNote(s).aggregate(insertInto('t')),
  each: (s) => withNote(s).aggregate(upsertInto('t', { key: 'id' })),
  stage: (s) => s.aggregate(replaceTable('t')),
  insert: (s) => s.tap(({ payload }, { db }) => db.insert('t', [payload])),
  query: byStatement,
};

describe.each([
  ['a database in Tokyo', 'postgres', 'Asia/Tokyo', {}],
  ['a job in Tokyo, on a database in New York', 'postgres', 'America/New_York', { timeZone: 'Asia/Tokyo' }],
  ['a job in Tokyo, on the embedded database', 'embedded', 'UTC', { timeZone: 'Asia/Tokyo' }],
])('with %s', (_, backend, ownZone, options) => {
  const prepare = () => (backend === 'embedded' ? {} : databaseIn(ownZone));

  test('every way of writing takes local times as they are, and converts those with an offset', async () => {
    const jobs = Object.entries(WAYS).map(([name, way]) => job(name, { ...lenient, ...options }).step('s', way));
    const rowmill = await startRowmill(backend, jobs, await prepare());
    await rowmill.exec(TABLE);
    for (const name of Object.keys(WAYS)) {
      for (const refused of [[], [row(0, '2030-01-01')]]) {
        await rowmill.exec('delete from t');
        await rowmill.run(name, [...ROWS, ...refused]);
        expect(await rowmill.sql('select id, local, day, instant, list from t order by id'), name).toEqual(IN_TOKYO);
      }
    }
  });

  test('the source, the hooks and the steps see local clocks, and read instants in UTC', async () => {
    const query = `select at::timestamp as local, at, array[at] as list, tstzrange(at, null) as span
      from (select timestamptz '2030-04-03 20:00Z' as at) given`;
    const seen = [];
    const look = async ({ db }) => void seen.push(...(await db.query(query)).rows);
    const reading = job('j', options)
      .onStart(look)
      .from(sql(query))
      .step('s', (s) => s.tap(({ payload }) => seen.push(payload)).tap((_, context) => look(context)))
      .onComplete((_, context) => look(context));
    const rowmill = await startRowmill(backend, [reading], await prepare());
    await rowmill.run('j');
    const at = '2030-04-03 20:00:00+00';
    expect(seen).toEqual(Array(4).fill({ local: '2030-04-04 05:00:00', at, list: [at], span: `["${at}",)` }));
    expect(await column(rowmill, 'show timezone')).toEqual([ownZone]);
  });
});

test.for(['copy', 'query'])(
  'by %s, a time that could mean two days, or has a named zone, fails its record',
  async (way) => {
    vi.stubEnv('TZ', 'Europe/Paris');
    onTestFinished(vi.unstubAllEnvs);
    const rowmill = await startRowmill(
      'postgres',
      [job('j', lenient).step('s', WAYS[way])],
      await databaseIn('America/New_York'),
    );
    await rowmill.exec(TABLE);
    const times = [
      new Date('2030-04-03'),
      new Date(2030, 3, 3),
      '2030-04-03T00:00:00+09:00',
      '2030-04-03 12:00 Europe/Paris',
      '2030-02-30T12:00:00Z',
      '2030-04-03T00:00:00-08:00',
      '2030-04-03T00:00:01Z',
    ];
    const report = await rowmill.run(
      'j',
      times.map((time, at) => row(at + 1, time)),
    );
    expect(await column(rowmill, `select id || ' ' || day from t order by id`)).toEqual([
      '6 2030-04-03',
      '7 2030-04-02',
    ]);
    const errors = (await rowmill.failures(report.batchJobInstanceId)).map(({ errors }) => errors[0]);
    expect(errors.map(({ type }) => type)).toEqual(Array(5).fill('INVALID_VALUE'));
    expect(errors[0].message).toContain('midnight where it was made, but on 2030-04-02 in America/New_York');
  },
);

describe('a ledger from 0.1', () => {
  test('pauses its job where the database is not in UTC, until the job names a zone', async () => {
    const options = await databaseIn('Europe/London', LEDGER_OF_0_1);
    const stored = storedJob({ seen: [] });
    const first = await startRowmill('postgres', [stored, job('new').step('s', (s) => s.tap(() => {}))], options);
    const [{ batchJobInstanceId: id, successfulRecords }] = await listRuns(first.engine, { limit: 1 });
    await resumeRun(first.engine, id);
    const reason = expect.stringMatching(/timeZone: 'UTC' to go on as before, or timeZone: 'Europe\/London' to change/);
    expect(await first.wait(id)).toMatchObject({ status: 'paused', reason, successfulRecords });
    expect(await first.run('new', [1])).toMatchObject({ status: 'completed' });
    await first.stop();

    const second = await startRowmill('postgres', [storedJob({ seen: [], timeZone: 'UTC' })], options);
    await resumeRun(second.engine, id);
    expect(await second.wait(id)).toMatchObject({ status: 'completed_with_failures', successfulRecords: 34 });
  });

  test("has an import ask for --time-zone, until one has run in the database's", async () => {
    const files = {
      'a.csv': 'at\n2030-04-03 12:00\n',
      'b.csv': 'at\n2030-04-04 12:00\n',
      'c.csv': 'at\n2030-04-05 12:00\n',
    };
    const { env, json, query } = await createProject(files, { migrated: false });
    const earlier = `insert into rowmill.jobs values ('import-t', '{import}', true); create table public.t (at timestamptz)`;
    await setZone(env, 'Asia/Tokyo', `${LEDGER_OF_0_1}; ${earlier}`);

    const paused = await json('import', 'a.csv', '--into', 't');
    expect(paused).toMatchObject({ status: 'paused', reason: expect.stringContaining('--time-zone UTC') });
    await json('resume', paused.batchJobInstanceId, '--time-zone', 'UTC');
    await json('import', 'b.csv', '--into', 't', '--time-zone', 'Asia/Tokyo');
    await json('import', 'c.csv', '--into', 't');
    expect((await query('select at::timestamp::text from t order by 1')).map(({ at }) => at)).toEqual([
      '2030-04-03 21:00:00',
      '2030-04-04 12:00:00',
      '2030-04-05 12:00:00',
    ]);
  });
});
