import { insertInto, job, json, jsonl, RecordError, replaceTable, sql, upsertInto } from 'rowmill';
import { describe, expect, test } from 'vitest';
import { toJob } from '../../packages/core/src/index.ts';
import { retryRun } from '../../packages/engine/src/index.ts';
import { startRowmill } from '../support/rowmill.ts';
import { LIST_TYPES, samplesOf } from './every-type.ts';

const ROWS = 30;
const copy = ({ payload }) => ({ ...payload });
const queried = async ({ payload: { id } }, { db }) =>
  (await db.query('select * from source where id = $1', [id])).rows[0];
const all = 'select * from source order by id';

/** Each takes a source's records to the table `target` in its own way. Awaiting makes the next step read a stored block. */
const ROUTES = {
  insertInto: (j) => j.step('a', (s) => s.aggregate(insertInto('target'))),
  upsertInto: (j) =>
    j
      .step('a', (s) => s.map(async (record) => copy(record)).tap(() => {}))
      .step('b', (s) => s.aggregate(upsertInto('target', { key: 'id' }))),
  'fields picked one by one, then replaceTable': (j) =>
    j.step('a', (s) =>
      s.map(({ payload }) => Object.fromEntries(Object.entries(payload))).aggregate(replaceTable('target')),
    ),
  'db.insert for each record': (j) =>
    j.step('a', (s) => s.tap((record, { db }) => db.insert('target', [copy(record)]))),
  'db.insert for a group': (j) =>
    j.step('a', (s) =>
      s.aggregate((records, { db }) => db.insert('target', records.map(copy).reverse()), { size: 15 }),
    ),
  'db.insert for a stream': (j) =>
    j.step('a', (s) =>
      s.stream((records, { db }) =>
        db.insert(
          'target',
          (async function* () {
            for await (const record of records) yield copy(record);
          })(),
        ),
      ),
    ),
};

/** Fails each record once in its second step, so that `retry` has to take it from the ledger. */
function failingOnce(j) {
  return j
    .step('a', (s) => s.map(async (record) => copy(record)))
    .step('b', (s) =>
      s
        .tap((_, { run }) => {
          if (!run.partial) throw new RecordError('LATER', 'Not yet');
        })
        .aggregate(insertInto('target')),
    );
}

async function runAll(rowmill, name, ...input) {
  const report = await rowmill.run(name, ...input);
  if (!name.includes('retry')) return report;
  return rowmill.wait((await retryRun(rowmill.engine, report.batchJobInstanceId)).id);
}

const jobsOf = (sources, routes) =>
  Object.entries(sources).flatMap(([from, begin]) =>
    Object.entries(routes).map(([route, finish]) =>
      finish(begin(job(`${from}.${route}`.replace(/\W+/g, '-'), { maxFailedRecords: -1, blockSize: 16 }))),
    ),
  );

test('a value of every built-in type goes from Postgres to Postgres unchanged, by every route', async () => {
  const stored = { upsertInto: ROUTES.upsertInto, 'a retry': failingOnce };
  const jobs = [
    ...jobsOf({ plain: (j) => j.from(sql(all)) }, { ...ROUTES, ...stored }),
    ...jobsOf(
      { watermark: (j) => j.from(sql(all, { watermark: 'id', key: 'id' })) },
      { insertInto: ROUTES.insertInto, ...stored },
    ),
    ...jobsOf({ 'look-up': (j) => j.from(sql('select id from source')).step('find', (s) => s.map(queried)) }, stored),
    ...jobsOf(
      { code: (j) => j.from(async ({ db }) => (await db.query(all)).rows) },
      { group: ROUTES['db.insert for a group'] },
    ),
  ];
  const rowmill = await startRowmill('postgres', jobs);
  const types = await rowmill.sql(LIST_TYPES);
  const columns = types.flatMap((type) =>
    samplesOf(type, ROWS).map((texts, at) => ({
      name: `"${type.name}${at ? ' list' : ''}"`,
      type: type.type + (at ? '[]' : ''),
      texts,
    })),
  );
  await rowmill.exec(`create table source (id int primary key, ${columns.map(({ name, type }) => `${name} ${type}`)});
    create table target (like source including all); insert into source select generate_series(1, ${ROWS})`);
  for (const { name, type, texts } of columns)
    await rowmill.sql(`update source set ${name} = ($1::text[])[id]::${type}`, [texts]);
  const contentOf = (table) =>
    rowmill.sql(`select ${columns.map(({ name }) => `format('%L', ${name}) as ${name}`)} from ${table} order by id`);
  const expected = await contentOf('source');
  expect(types.length).toBeGreaterThan(70);

  for (const { name } of jobs.map(toJob)) {
    await rowmill.exec('truncate target');
    const report = await runAll(rowmill, name);
    expect(
      (await rowmill.failures(report.batchJobInstanceId)).map(({ errors }) => errors),
      name,
    ).toEqual([]);
    expect(report, name).toMatchObject({ status: 'completed', successfulRecords: ROWS });
    expect(await contentOf('target'), name).toEqual(expected);
  }
});

describe('JSON', () => {
  const TABLE = 'create table target (id int primary key, doc jsonb, exact json)';
  const docsOf = async (rowmill) =>
    (await rowmill.sql('select doc::text from target order by id')).map(({ doc }) => doc);

  test("a file's values arrive as they were written, by every route", async () => {
    const docs = [
      '{"lon": 10.752245399999999}',
      '{"lon": "10.752245399999999"}',
      '"123"',
      '123',
      '"hello"',
      '""',
      '"{}"',
      '1.10',
      '[1.0, 1.00, 0.10000000000000001]',
      '3.3333333333333333',
      '"3.3333333333333333"',
    ];
    const spaced = '{ "b":1.0,  "2":"\\u00e9" }';
    const lines = [...docs, 'null'].map((doc, id) => `{"id":${id},"doc":${doc},"exact":${spaced}}`);
    const jobs = jobsOf({ list: (j) => j.from(json()) }, { ...ROUTES, 'a retry': failingOnce });
    const rowmill = await startRowmill('postgres', [
      ...jobs,
      ...jobsOf({ lines: (j) => j.from(jsonl()) }, { plain: ROUTES.insertInto }),
    ]);
    await rowmill.exec(TABLE);

    for (const [name, content] of [
      ...jobs.map((one) => [toJob(one).name, `[${lines}]`]),
      ['lines-plain', lines.join('\n')],
    ]) {
      await rowmill.exec('truncate target');
      await runAll(rowmill, name, content);
      expect(await docsOf(rowmill), name).toEqual([...docs, null]);
      expect(await rowmill.sql('select distinct exact::text from target'), name).toEqual([{ exact: spaced }]);
    }
  });

  test('what a step moves or leaves alone stays as written, and what it makes is its own', async () => {
    const doc = '{"n": 1.0, "geo": {"lon": 10.752245399999999}, "name": "7"}';
    const rows = (from) => [
      { id: 1, doc: from },
      { id: 2, doc: { ...from, count: 1 } },
      { id: 3, doc: [from.geo] },
      { id: 4, doc: { ...from, n: 2, geo: { lon: '1.5' } } },
      { id: 5, doc: JSON.stringify({ made: true }) },
      { id: 6, doc: null },
    ];
    const inserting = (s) => s.tap(({ payload }, { db }) => db.insert('target', rows(payload.other)));
    const query = `select '${doc}'::jsonb as other`;
    const rowmill = await startRowmill('postgres', [
      job('file').from(jsonl()).step('a', inserting),
      job('query').from(sql(query)).step('a', inserting),
      job('handler')
        .from([1])
        .step('a', (s) =>
          s.tap(async (_, { db }) =>
            db.insert(
              'target',
              rows((await db.query(query)).rows[0].other).toSpliced(2, 1, {
                id: 3,
                doc: '[{"lon": 10.752245399999999}]',
              }),
            ),
          ),
        ),
    ]);
    await rowmill.exec(TABLE);

    for (const [name, input] of [['file', `{"other":${doc}}`], ['query'], ['handler']]) {
      await rowmill.exec('truncate target');
      await rowmill.run(name, input);
      expect(await docsOf(rowmill), name).toEqual([
        doc,
        '{"n": 1.0, "geo": {"lon": 10.752245399999999}, "name": "7", "count": 1}',
        '[{"lon": 10.752245399999999}]',
        '{"n": 2, "geo": {"lon": "1.5"}, "name": "7"}',
        '{"made": true}',
        null,
      ]);
    }
  });

  test("a file's numbers reach a numeric column with every digit, and its lists a jsonb array", async () => {
    const copying = job('j')
      .from(jsonl())
      .step('a', (s) => s.aggregate(upsertInto('t', { key: 'id' })));
    const rowmill = await startRowmill('postgres', [copying]);
    await rowmill.exec('create table t (id numeric primary key, n numeric, docs jsonb[])');
    await rowmill.run(
      'j',
      '{"id":1,"n":1.10,"docs":["a","1",1.0,null]}\n{"id":2.0,"n":7}\n{"id":2,"n":0.10000000000000001}',
    );
    expect(await rowmill.sql('select n, docs::text from t order by id')).toEqual([
      { n: '1.10', docs: '{"\\"a\\"","\\"1\\"",1.0,NULL}' },
      { n: '0.10000000000000001', docs: null },
    ]);
  });

  test('a later step gets the plain payload of a row that was written as its source had it', async () => {
    const seen = [];
    const copying = job('j')
      .from(jsonl())
      .step('a', (s) => s.aggregate(insertInto('target')))
      .step('b', (s) => s.tap(({ payload }) => void seen.push(payload)));
    const rowmill = await startRowmill('postgres', [copying]);
    await rowmill.exec(TABLE);
    await rowmill.run('j', Array.from({ length: 30_000 }, (_, id) => `{"id":${id},"doc":"7"}`).join('\n'));
    expect(new Set(seen.map(({ doc }) => doc))).toEqual(new Set(['7']));
    expect(await rowmill.sql('select doc::text, count(*) from target group by 1')).toEqual([
      { doc: '"7"', count: '30000' },
    ]);
  });

  test("under the layout that 0.1 stored, a file's string is still JSON text", async () => {
    const source = jsonl();
    const asBefore = {
      ...source,
      load: async (context) => ({ ...(await source.load(context)), layout: { format: 'jsonl' } }),
    };
    const rowmill = await startRowmill('postgres', [ROUTES.insertInto(job('j').from(asBefore))]);
    await rowmill.exec(TABLE);
    await rowmill.run('j', '{"id":1,"doc":"[1]"}');
    expect(await docsOf(rowmill)).toEqual(['[1]']);
  });

  test('payloads hold plain parsed values, and text from a text column or a CSV file is still JSON text', async () => {
    const seen = [];
    const query = `select 1 as id, '{"a": 1}'::text as doc, '{"avg": 3.3333333333333333}'::json as exact`;
    const see = (s) => s.tap(({ payload }) => void seen.push(payload)).aggregate(insertInto('target'));
    const rowmill = await startRowmill('postgres', [
      job('query')
        .from(sql(query, { watermark: 'id', key: 'id' }))
        .step('a', see),
      job('file', { maxFailedRecords: -1 }).step('a', see),
    ]);
    await rowmill.exec(TABLE);
    await rowmill.run('query');
    expect(await rowmill.run('file', 'id,doc\n2,123\n3,hello')).toMatchObject({ failedRecords: 1 });

    expect(seen[0]).toStrictEqual({ id: 1, doc: '{"a": 1}', exact: { avg: '3.3333333333333333' } });
    expect(await docsOf(rowmill)).toEqual(['{"a": 1}', '123']);
  });
});
