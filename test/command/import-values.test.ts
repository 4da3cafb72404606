import { expect, test } from 'vitest';
import { workbook } from '../../packages/connectors/formats/test/workbook.ts';
import { createProject } from './project.ts';

/** Imports the file into a new table, and gives the outcome, the rows as Postgres writes them, and the failed records. */
async function importing(columns, name, content) {
  const { run, query } = await createProject({ [name]: content });
  await query(`create table t (id int, ${columns})`);
  return async (...flags) => {
    const { status, stdout, stderr } = await run('import', name, '--into', 't', '--max-failed-records', '-1', ...flags);
    const rows = (await query('select t::text from t order by id')).map(({ t }) => t);
    const failed = /rowmill failures (\S+)/.exec(stdout)?.[1];
    return { status, output: stdout + stderr, rows, failures: failed && (await run('failures', failed)).stdout };
  };
}

test("import takes the forms of value that the table's types hold, and fails those that would change", async () => {
  const load = await importing(
    'ean numeric(13,0), price numeric, ratio float8, until date, ok boolean, note text not null, zip text, paid money',
    'in.csv',
    [
      'id,ean,price,ratio,until,ok,note,zip,paid',
      '1,4006381333931,"£1,200.00",NaN,infinity,NULL,"",="00123",$9.99',
      '2,NaN,(123.45),-Infinity,\\N,N/A,NA,"=""00123""",($5.00)',
      '3,4.00638E+12,1,1,,,x,,',
      '4,1,80%,1,,,x,,',
      '5,1,1,1,16-07-68,,x,,',
      '6,1,1,1,,,,,',
    ].join('\n'),
  );
  const { rows, failures } = await load();
  expect(rows).toEqual([
    '(1,4006381333931,1200.00,NaN,infinity,,"",00123,$9.99)',
    '(2,NaN,-123.45,-Infinity,,,NA,00123,-$5.00)',
  ]);
  expect(failures.trim().split('\n').slice(1)).toEqual([
    expect.stringContaining('A spreadsheet has rounded it'),
    expect.stringContaining('--percent fraction'),
    expect.stringContaining('--century 1960'),
    expect.stringContaining('EMPTY_VALUE'),
  ]);
});

test('import refuses a file that two readings fit, and the flags that it names settle them', async () => {
  const load = await importing(
    'datum date, betrag numeric',
    'in.csv',
    'id;Datum;Betrag\n1;24/03/15;1.250\n2;24/11/02;980',
  );
  expect(await load()).toMatchObject({
    status: 1,
    rows: [],
    output: expect.stringMatching(/line 2: .*--decimal-mark ','/),
  });
  expect(await load('--decimal-mark', ',')).toMatchObject({
    status: 1,
    output: expect.stringContaining('--date-order YMD'),
  });
  expect((await load('--decimal-mark', ',', '--date-order', 'YMD')).rows).toEqual([
    '(1,2024-03-15,1250)',
    '(2,2024-11-02,980)',
  ]);
});

test("import reads a workbook's cells as they are meant", async () => {
  const rows = [
    ['id', 'qty', 'zip', 'at'],
    [1, { type: 'inlineStr', xml: '<v>12</v><is><t>12</t></is>' }, ['00000\\-0000', 20351234], ['h:mm', 47484.5]],
    [2, 1, 'x', { type: 'd', xml: '<v>2030-01-16T15:59:59.99999979045242400</v>', format: 'datetime' }],
    [3, 1, { type: 'e', xml: '<v>#N/A</v>' }],
  ];
  const load = await importing(
    'qty int, zip text, at timestamp',
    'in.xlsx',
    workbook({ Sheet1: rows }, { state: 'show' }),
  );
  expect(await load()).toMatchObject({
    rows: ['(1,12,02035-1234,"2030-01-01 12:00:00")', '(2,1,x,"2030-01-16 16:00:00")'],
    failures: expect.stringContaining('holds the error #N/A'),
  });
});

test('import reads JSON Lines from a .json file, and keeps what goes into jsonb', async () => {
  const load = await importing(
    'doc jsonb',
    'in.json',
    '{"id":1,"doc":{"lon":10.752245399999999}}\n{"id":2,"doc":"123"}\n',
  );
  expect((await load()).rows).toEqual(['(1,"{""lon"": 10.752245399999999}")', '(2,"""123""")']);
});

test('import stores all the words of mixed content in a text column', async () => {
  const load = await importing(
    'note text',
    'in.xml',
    '<rows><row><id>1</id><note>Do <b>not</b> freeze</note></row></rows>',
  );
  expect((await load()).rows).toEqual(['(1,"Do not freeze")']);
});
