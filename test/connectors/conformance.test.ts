import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import ExcelJS from 'exceljs';
import {
  cron,
  csv,
  every,
  filePerRecord,
  insertInto,
  integer,
  json,
  jsonl,
  onFile,
  replaceTable,
  sql,
  toCsv,
  toJsonl,
  upsertInto,
  xlsx,
  xml,
} from 'rowmill';
import { parsedFormat, RecordError } from 'rowmill/connector';
import { checkDatabase, checkFormat, checkSink, checkSource, checkStore, checkTrigger } from 'rowmill/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { folderStore } from '../../packages/connectors/files/src/index.ts';
import { openPostgres, taskDatabase } from '../../packages/connectors/postgres/src/index.ts';
import { returnPglite, takePglite } from '../support/ledgers.ts';
import { createFolder } from '../support/processes.ts';
import { createDatabase } from '../support/servers.ts';
import { bars, counter, memoryStore } from './custom.ts';

const payloads = [{ n: 1 }, { n: 2 }, { n: 3 }];
const breaks = (checking, rule) => expect(checking).rejects.toThrow(`breaks a rule: ${rule}`);

describe('a format', () => {
  const columns = { n: integer() };
  const sample = { content: 'n\n1\n2\nx\n3\n', payloads, unreadable: [3] };
  const numbers = parsedFormat('numbers', async function* (input) {
    for (const value of (await text(input.open())).split('\n').slice(1, -1)) {
      yield value === 'x' ? { value, error: new RecordError('X') } : { value: { n: Number(value) } };
    }
  });

  test.for([
    ['csv', csv({ columns }), sample],
    ['gzipped csv', csv({ columns }), { ...sample, content: gzipSync(sample.content) }],
    ['jsonl', jsonl(), { ...sample, content: '{"n":1}\n{"n":2}\n{x\n{"n":3}' }],
    ['json', json(), { content: '[{"n":1},\n{"n":2},{"n":3}]', payloads }],
    ['xml', xml(), { content: '<a><b n="é"/><b n="2"/></a>', payloads: [{ '@n': 'é' }, { '@n': '2' }] }],
    ['one with a decoder', bars(), sample],
    ['one that is parsed', numbers, sample],
  ])('passes: %s', ([, format, sample]) => checkFormat(format, sample));

  test('passes: xlsx', async () => {
    const workbook = new ExcelJS.Workbook();
    workbook.addWorksheet('a').addRows([['n'], [1], [2], ['x'], [3]]);
    await checkFormat(xlsx({ columns }), { ...sample, content: await workbook.xlsx.writeBuffer() });
  });

  const good = bars();
  const cutting = (change) => ({ ...good, cut: (input, context) => good.cut(...change(input, context)) });
  const decoding = (change) => ({ ...good, decoder: (layout) => ({ ...good.decoder(layout), ...change() }) });
  async function* firstChunk(input) {
    for await (const chunk of input.open()) return yield chunk;
  }

  test.for([
    ['a slice holds at least one record, and at most', cutting((input) => [input, { limits: { records: 9 } }])],
    [
      'the records do not depend on the chunks',
      cutting((input, context) => [{ open: () => firstChunk(input) }, context]),
    ],
    ['decode gives as many records as the slice counts', decoding(() => ({ decode: () => ({ payloads: [] }) }))],
    ['reread gives from raw forms what decode gave', decoding(() => ({ reread: (payloads) => ({ payloads }) }))],
    ['payloads, raw forms and inputs hold only values', decoding(() => ({ input: () => new Map() }))],
    ['payloads and inputs are fresh values', decoding((shared = {}) => ({ input: () => shared }))],
    ['it gives the expected records', bars('bars', (cell) => cell * 2)],
  ])('is caught unless %s', ([rule, format]) => breaks(checkFormat(format, sample), rule));

  test('is caught unless it refuses damaged input as such', () => {
    const format = parsedFormat('list', async function* (input) {
      for (const value of JSON.parse(await text(input.open()))) yield { value };
    });
    return breaks(checkFormat(format, { content: '[1,2]', payloads: [1, 2] }), 'input that is cut short');
  });
});

describe('a source', () => {
  const setup = 'create table numbers as select generate_series(1, 3) as n';

  test.for([
    ['a query', sql('select n from numbers order by n')],
    ['a query with a watermark', sql('select n from numbers order by n', { watermark: 'n', key: 'n' })],
  ])('passes: %s', ([, source]) => checkSource(source, { setup, payloads }));

  test('is caught unless it can load again', () => {
    const once = payloads.values();
    const source = { kind: 'source', reads: 'code', load: async ({ loadRecords }) => loadRecords(once) };
    return breaks(checkSource(source, { payloads }), 'a second load');
  });
});

describe('a store', () => {
  test('passes: the folder store', () => checkStore(folderStore, { folder: createFolder() }));
  test('passes: one in memory', () => checkStore(memoryStore(), { folder: 'mem://a' }));

  async function writeInPlace(store, path, content, options) {
    if (typeof content === 'string') return store.write(path, content, options);
    for await (const chunk of content) await store.write(path, chunk);
  }

  test.for([
    ['a write is whole or not at all', (store) => ({ write: (...given) => writeInPlace(store, ...given) })],
    ['of two writes with overwrite: false', (store) => ({ write: (path, content) => store.write(path, content) })],
    ['open reads just the range', (store) => ({ open: (path) => store.open(path) })],
    ['list gives every file', (store) => ({ list: async (glob) => (await store.list(glob)).slice(0, 2) })],
    [
      'move and delete leave a file that has changed',
      (store) => ({ delete: async ({ path }) => store.delete(await store.stat(path)) }),
    ],
  ])('is caught unless %s', ([rule, change]) => {
    const store = memoryStore();
    return breaks(checkStore({ ...store, ...change(store) }, { folder: 'mem://a' }), rule);
  });
});

describe('a trigger', () => {
  function watching() {
    const root = createFolder({ 'in/a.csv': 'n\n1\n', 'in/b.csv': 'n\n2\n', 'in/c.part': '' });
    return onFile(join(root, 'in/*'), { moveTo: join(root, 'done'), pollInterval: 100 });
  }

  test.for([
    ['every', () => every('1h'), { runs: 3, within: '150m' }],
    ['cron', () => cron('30 * * * *'), { runs: 2, within: '2h' }],
    ['onFile', watching, { runs: 2, within: '4.5s' }],
    ['one with a cursor', () => counter(), { runs: 3, within: '5m' }],
  ])('passes: %s', ([, make, sample]) => checkTrigger(make, sample));

  const submitThenSet =
    (keyOf) =>
    async ({ submit, state }, done, next) => {
      await submit({ idempotencyKey: keyOf(next) });
      await state.set('done', done, next);
    };
  const setThenSubmit = async ({ submit, state }, done, next) =>
    (await state.set('done', done, next)) && submit({ idempotencyKey: next });
  const forgetful =
    ({ submit }) =>
    async () => {
      for (const idempotencyKey of ['1', '2', '3']) await submit({ idempotencyKey });
      return 60_000;
    };

  test.for([
    ['a crash just after a submit doubles no run', counter(submitThenSet(() => randomUUID()))],
    ['a crash just before a submit loses no run', counter(setThenSubmit)],
    ['a restart after its runs have been purged', { ...counter(), start: forgetful }],
    ['a poll gives the milliseconds to wait', { ...counter(), start: () => async () => {} }],
  ])('is caught unless %s', ([rule, trigger]) =>
    breaks(
      checkTrigger(() => trigger, { runs: 3, within: '5m' }),
      rule,
    ),
  );
});

describe('a sink', () => {
  const sample = { payloads, setup: 'create table numbers (n int primary key); create table copies (n int)' };
  const inTable =
    (sink, table = 'numbers') =>
    () => ({ sink, count: async (db) => (await db.query(`select from ${table}`)).rows.length });
  const inFile = (sinkTo) => () => {
    const path = join(createFolder(), 'out');
    return { sink: sinkTo(path), count: () => (existsSync(path) ? readFileSync(path, 'utf8').match(/\d/g).length : 0) };
  };
  function inFolder() {
    const folder = createFolder();
    return { sink: filePerRecord(folder, ({ index }) => `${index}.json`), count: () => readdirSync(folder).length };
  }

  test.for([
    ['insertInto', inTable(insertInto('numbers'))],
    ['upsertInto', inTable(upsertInto('numbers', { key: 'n' }))],
    ['replaceTable', inTable(replaceTable('numbers'))],
    ['toCsv', inFile(toCsv)],
    ['toJsonl', inFile(toJsonl)],
    ['filePerRecord', inFolder],
  ])('passes: %s', ([, make]) => checkSink(make, sample));

  const copying = (traits) => inTable({ ...insertInto('copies'), ...traits }, 'copies');
  const inList =
    (traits, keep = ({ payload }) => payload) =>
    () => {
      const list = [];
      const write = async (records) => list.push(...records.map(keep));
      const sink = { kind: 'sink', takes: 'groups', ordered: false, transactional: false, repeatable: false, write };
      return { sink: { ...sink, ...traits }, count: () => list.length };
    };

  test.for([
    ['a repeatable sink doubles nothing', copying({ repeatable: true })],
    ['a staged sink shows nothing before publish', copying({ staged: true })],
    ['a transactional sink leaves no trace', inList({ transactional: true })],
    ['write leaves the payloads as they are', inList({}, ({ payload }) => payload.n++)],
  ])('is caught unless %s', ([rule, make]) => breaks(checkSink(make, sample), rule));
});

describe('a database', () => {
  async function openServer() {
    const postgres = await openPostgres(await createDatabase(), { name: 'check', connections: 2 });
    onTestFinished(() => postgres.close());
    return taskDatabase(postgres);
  }

  test('passes: Postgres', async () => checkDatabase(await openServer()));

  test('passes: the embedded one', async () => {
    const pglite = await takePglite();
    await checkDatabase(taskDatabase(pglite));
    await returnPglite(pglite);
  });

  test('is caught unless a rollback undoes the writes', async () => {
    const good = await openServer();
    function begin(options) {
      const tx = good.begin(options);
      return Object.assign(tx, { rollback: () => tx.open && tx.commit() });
    }
    await breaks(checkDatabase({ ...good, begin }), 'a commit keeps the writes, and a rollback undoes them');
  });
});
