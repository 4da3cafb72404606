import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import ExcelJS from 'exceljs';
import { filePerRecord, job, RecordError, toCsv, toJsonl, toXlsx } from 'rowmill';
import { describe, expect, test } from 'vitest';
import { folderStore } from '../../packages/connectors/files/src/index.ts';
import { retryRun } from '../../packages/engine/src/index.ts';
import { createFolder } from '../support/processes.ts';
import { startRowmill } from '../support/rowmill.ts';

const into = (sink, name = 'save') =>
  job(name, { maxFailedRecords: -1, blockSize: 2 }).step('write', (s) => s.aggregate(sink));
const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
const failuresOf = async (mill, report) =>
  (await mill.failures(report.batchJobInstanceId)).map(({ index, errors }) => [index, errors[0].type]);

test('toCsv and toJsonl write every kind of value, and fail alone what has no line', async () => {
  const out = join(createFolder(), 'new');
  const mill = await startRowmill('postgres', [
    into(toCsv(join(out, 'a.csv'))),
    into(toJsonl(join(out, 'a.jsonl')), 'lines'),
  ]);
  const payloads = [
    { id: 9007199254740993n, at: new Date(0), note: '=2+3' },
    { note: 'a,"b"\r', id: '-12.5' },
    { id: Buffer.from('hi'), at: null, note: { list: [1n] } },
    { id: 4, other: true },
    'text',
  ];
  expect(await failuresOf(mill, await mill.run('save', payloads))).toEqual([
    [4, 'UNKNOWN_COLUMN'],
    [5, 'NOT_A_ROW'],
  ]);
  await mill.run('lines', payloads);
  expect(filesIn(out)).toEqual({
    'a.csv': `id,at,note\n9007199254740993,1970-01-01T00:00:00.000Z,'=2+3\n-12.5,,"a,""b""\r"\n\\x6869,,"{""list"":[1]}"\n`,
    'a.jsonl': String.raw`{"id":9007199254740993,"at":"1970-01-01T00:00:00.000Z","note":"=2+3"}
{"note":"a,\"b\"\r","id":"-12.5"}
{"id":"\\x6869","at":null,"note":{"list":[1]}}
{"id":4,"other":true}
"text"
`,
  });
});

test('a path that ends in .gz is gzipped, and toXlsx writes a workbook, also with no records', async () => {
  const [gzipped, workbook] = ['a.csv.gz', 'a.xlsx'].map((name) => join(createFolder(), name));
  const mill = await startRowmill('postgres', [
    into(toCsv(gzipped, { columns: ['id'] })),
    into(toXlsx(workbook, { columns: ['id'], sheet: 'Ids' }), 'sheet'),
  ]);
  async function written(payloads) {
    await Promise.all([mill.run('save', payloads), mill.run('sheet', payloads)]);
    const sheet = (await new ExcelJS.Workbook().xlsx.readFile(workbook)).getWorksheet('Ids');
    return [gunzipSync(readFileSync(gzipped)).toString(), sheet.getSheetValues().flat(2)];
  }

  expect(await written([{ id: '007' }, 'no row', { id: 8 }])).toEqual(['id\n007\n8\n', ['id', '007', 8]]);
  expect(await written([])).toEqual(['id\n', ['id']]);
});

test('a run with no records empties an older file, and makes no new one', async () => {
  const out = createFolder({ 'a.csv': 'old', 'a.jsonl': 'old' });
  const mill = await startRowmill('postgres', [
    into(toCsv(({ params }) => join(out, params.name), { columns: ['a', 'b'] })),
    into(toJsonl(join(out, 'a.jsonl')), 'lines'),
  ]);
  for (const name of ['a.csv', 'new.csv']) await mill.run('save', [], { params: { name } });
  await mill.run('lines', []);
  expect(filesIn(out)).toEqual({ 'a.csv': 'a,b\n', 'a.jsonl': '' });
});

test('a wrong option is refused as the job loads', () => {
  expect(() => toCsv('a.csv', { delimiter: '' })).toThrow('toCsv: delimiter must be one ASCII character');
  expect(() => filePerRecord('out', String, { overwrite: 'no' })).toThrow('overwrite must be true or false');
});

test('a file that breaks off midway leaves the old one and nothing else', async () => {
  const out = createFolder({ 'a.jsonl': 'old' });
  async function* records() {
    yield { payload: 'x'.repeat(100_000) };
    expect(readFileSync(join(out, 'a.jsonl'), 'utf8')).toBe('old');
    throw new Error('broken off');
  }
  const context = { run: { id: 'r1' }, position: 0, storeFor: () => folderStore };
  await expect(toJsonl(join(out, 'a.jsonl')).write(records(), context)).rejects.toThrow('broken off');
  expect(filesIn(out)).toEqual({ 'a.jsonl': 'old' });
});

test('a retry writes beside the file, and a folder that cannot be written pauses the run', async () => {
  const out = createFolder();
  let broken = true;
  const save = job('save', { maxFailedRecords: -1 }).step('write', (s) =>
    s
      .tap(({ index }) => {
        if (broken && index === 2) throw new RecordError('NO');
      })
      .stream(toCsv(({ params }) => join(out, params.name), { columns: ['b', 'a'], delimiter: ';', bom: true })),
  );
  const mill = await startRowmill('postgres', [save]);
  const first = await mill.run('save', [{ a: 1, c: 0 }, { b: 2 }], { params: { name: 'a.csv' } });
  broken = false;
  const { id } = await retryRun(mill.engine, first.batchJobInstanceId);
  await mill.wait(id);
  expect(filesIn(out)).toEqual({ 'a.csv': '\uFEFFb;a\n;1\n', [`a.retry-${id}.csv`]: '\uFEFFb;a\n2;\n' });

  const paused = await mill.run('save', [{ a: 1 }], { params: { name: 'a.csv/b.csv' } });
  expect(paused).toMatchObject({ status: 'paused', failedRecords: 0, reason: expect.stringContaining('Cannot write') });
});

describe.each(['embedded', 'redis'])('filePerRecord on %s', (backend) => {
  const byName = ({ payload }) => payload.name;

  test('a name that leaves the folder or is taken fails its record, and nothing is overwritten', async () => {
    const root = createFolder();
    const mill = await startRowmill(backend, [into(filePerRecord(join(root, 'out'), byName))]);
    const names = ['1.csv', '../x.csv', '1.csv', join(root, 'y.csv'), '..\\z.csv', '..', undefined, '2.json', '3.pdf'];
    const payloads = names.map((name, n) => ({ name, n }));
    const report = await mill.run('save', [...payloads, payloads[7]]);

    expect(await failuresOf(mill, report)).toEqual([
      [2, 'FILE:BAD_NAME'],
      [3, 'FILE:NAME_TAKEN'],
      ...[4, 5, 6, 7, 9].map((index) => [index, 'FILE:BAD_NAME']),
      [10, 'FILE:NAME_TAKEN'],
    ]);
    expect(readdirSync(root)).toEqual(['out']);
    expect(filesIn(join(root, 'out'))).toEqual({ '1.csv': 'name,n\n1.csv,0\n', '2.json': '{"name":"2.json","n":7}\n' });
  });

  test('a file that is there passes if it is the same, as after a crash, and is replaced only on request', async () => {
    const out = createFolder({ '1.txt': 'same', '2.txt': 'old' });
    const byIndex = ({ index }) => `${index}.txt`;
    const jobs = [into(filePerRecord(out, byIndex)), into(filePerRecord(out, byIndex, { overwrite: true }), 'replace')];
    const mill = await startRowmill(backend, jobs);
    const payloads = ['same', 'new', Buffer.from('bytes')];
    expect(await failuresOf(mill, await mill.run('save', payloads))).toEqual([[2, 'FILE:EXISTS']]);
    expect(filesIn(out)).toEqual({ '1.txt': 'same', '2.txt': 'old', '3.txt': 'bytes' });
    await mill.run('replace', payloads);
    expect(filesIn(out)['2.txt']).toBe('new');
  });
});
