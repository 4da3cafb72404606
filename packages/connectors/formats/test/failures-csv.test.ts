import { failureId } from '@rowmill/core';
import { expect, test } from 'vitest';
import { csv, date, decimal, failuresCsv, jsonl, spreadsheetText } from '../src/index.ts';
import { RUN_ID, read, rejects, values } from './read.ts';

const id = (index) => failureId({ runId: RUN_ID, index });
const failing = (records) =>
  records.map((record) => ({ ...record, errors: [{ step: 'check', type: 'BAD', message: 'No' }] }));

test("the file has the input's columns and separator, a BOM, and where and why each record failed", async () => {
  const records = await read(csv(), 'id;name\n1;"Ann; B"\n');
  expect(await rejects(failing(records))).toBe(
    '\uFEFFid;name;_rowmill_line;_rowmill_step;_rowmill_error;_rowmill_id\r\n1;"Ann; B";2;check;BAD: No;r0123456789abcde-1-kpsmksbd\r\n',
  );
});

test('no cell runs as a formula, and each comes back as it was', async () => {
  const cells = ['=2+3', '@SUM(A1)', '-2+3', '-12.5', "'=1", "'tis"];
  const file = await rejects(failing(await read(csv(), ['=name', ...cells].join('\n'))));
  const firstCells = file
    .trim()
    .split('\r\n')
    .map((line) => line.split(',')[0]);
  expect(firstCells).toEqual(["'=name", "'=2+3", "'@SUM(A1)", "'-2+3", '-12.5', "''=1", "'tis"]);
  expect(await values(csv(), file)).toEqual(cells.map((cell) => ({ '=name': cell })));
  expect(['\t=1', ' +A1', '-1.234,5', '-1e5'].map(spreadsheetText)).toEqual(["'\t=1", "' +A1", '-1.234,5', '-1e5']);
});

test('the job that made the file reads it, whatever its options say of its usual input', async () => {
  const source = csv({
    header: ['id', 'name'],
    skipRows: 1,
    skipFooterRows: 1,
    encoding: 'windows-1252',
    delimiter: '^',
  });
  const records = await read(source, Buffer.from('Report\n1^Zoë\n2^Bo\nEnd', 'latin1'));
  expect(await values(source, await rejects(failing(records)))).toEqual([
    { id: '1', name: 'Zoë' },
    { id: '2', name: 'Bo' },
  ]);
});

test('a few failed rows are read again as the whole file was', async () => {
  const source = csv({ columns: { day: date(), price: decimal() } });
  const [, second] = await read(source, 'day;price\n13/4/2030;2,5\n3/4/2030;1.234');
  expect(await values(source, await rejects(failing([second])))).toEqual([{ day: '2030-04-03', price: '1234' }]);
});

test('records that are not rows get a column for each field', async () => {
  const records = await read(jsonl(), '{"id":9007199254740993,"tags":["a"]}\n{"id":2,"note":null}\nnot json');
  expect((await rejects(failing(records))).split('\r\n')).toEqual([
    '\uFEFFid,tags,note,value,_rowmill_line,_rowmill_step,_rowmill_error,_rowmill_id',
    `9007199254740993,"[""a""]",,,1,check,BAD: No,${id(1)}`,
    `2,,,,2,check,BAD: No,${id(2)}`,
    `,,,not json,3,check,BAD: No,${id(3)}`,
    '',
  ]);
});

test('records are taken only as fast as the file is read', async () => {
  let taken = 0;
  function* endless() {
    for (;;) yield { input: { n: taken++ }, errors: [] };
  }
  for await (const chunk of failuresCsv(endless())) if (chunk.length > 0) break;
  expect(taken).toBeLessThan(50_000);
});

test('only a row that could be read another way has a note', async () => {
  const records = await read(csv({ columns: { day: date() } }), 'day\n4/13/2030\n4/14/2030\nsoon\n4/3/2030\n13/4/2030');
  const lines = (await rejects(records)).trim().split('\r\n').slice(1);
  expect(lines.map((line) => line.includes('(Read with the month first.)'))).toEqual([false, false, false, true, true]);
});
