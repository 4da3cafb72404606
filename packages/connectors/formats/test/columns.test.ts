import { describe, expect, test } from 'vitest';
import { boolean, csv, date, decimal, integer, optional, sourceForTable, text, timestamp } from '../src/index.ts';
import { decodeAll, decoderFor, load, read, values } from './read.ts';

/** The values of one column with these cells, or the type of a cell's failure. */
async function column(declared, ...cells) {
  const records = await read(csv({ columns: { v: declared } }), `n;v\n${cells.map((cell) => `1;${cell}`).join('\n')}`);
  return records.map(({ payload, fault }) => fault?.type ?? payload.v);
}

test('columns are found in any order, case and spacing, and input keeps the whole row', async () => {
  const columns = { 'Order ID': integer(), name: text(), note: optional(text()) };
  const [record] = await read(csv({ columns }), 'NAME ,extra,Note,order_id\n Ann ,x, ,007');
  expect(record.payload).toEqual({ 'Order ID': 7, name: 'Ann', note: null });
  expect(record.input).toEqual({ 'NAME ': ' Ann ', extra: 'x', Note: ' ', order_id: '007' });
});

test('a missing column fails the load and names the nearest', async () => {
  const source = csv({ columns: { 'Order ID': integer(), Region: text() } });
  await expect(values(source, 'Sales\n\nRegion,OrderNo\nAsia,1', { name: 'orders.csv' })).rejects.toThrow(
    'orders.csv, line 3: there is no column "Order ID". The nearest is "OrderNo".',
  );
});

test('a cell that does not fit fails its record with the line, column and value', async () => {
  expect(await values(csv({ columns: { a: integer(), b: text() } }), 'a,b\nn/a,x\n2,\n3,y')).toEqual([
    `Line 2: column "a" must be a whole number, but is 'n/a'.`,
    'Line 3: column "b" is empty, but must have a value.',
    { a: 3, b: 'y' },
  ]);
});

test.each([
  [integer(), '9007199254740993', 9007199254740993n],
  [integer(), '-12.0', -12],
  [integer(), '1,234,567', 1234567],
  [integer(), '1.5e3', 1500],
  [integer(), '1.5', 'INVALID_VALUE'],
  [integer(), '1.23457E+15', 'INVALID_VALUE'],
  [integer(','), '1.000', 1000],
  [decimal(), '12345678901234567890.10', '12345678901234567890.10'],
  [decimal(), '0.234', '0.234'],
  [decimal(), '0,125', '0.125'],
  [decimal(), '1.234,50', '1234.50'],
  [decimal(), '1\u00a0234,5', '1234.5'],
  [decimal(), "1'234.5", '1234.5'],
  [decimal(), '12,34,567.8', '1234567.8'],
  [decimal(), '+.5', '0.5'],
  [decimal(), '−2.5528E+02', '-255.28'],
  [decimal(), '12e-4', '0.0012'],
  [decimal(), '1e999999', 'INVALID_VALUE'],
  [decimal(), '1,23,4', 'INVALID_VALUE'],
  [decimal(), '-', 'INVALID_VALUE'],
  [decimal(), 'NaN', 'INVALID_VALUE'],
  [date(), '2030-03-04', '2030-03-04'],
  [date(), '20300304', '2030-03-04'],
  [date(), '2030/3/4', '2030-03-04'],
  [date(), 'Monday, March 4th, 2030', '2030-03-04'],
  [date(), '04-Mar-30', '2030-03-04'],
  [date(), '4 Sept. 1999', '1999-09-04'],
  [date(), '2030-03-04 00:00:00', '2030-03-04'],
  [date(), '2030-03-04 10:00', 'INVALID_VALUE'],
  [date(), '2100-02-29', 'INVALID_VALUE'],
  [date('DMY'), '4.3.69', '1969-03-04'],
  [date('YMD'), '30/03/04', '2030-03-04'],
  [timestamp(), '2030-03-04 12:00:00.123456', '2030-03-04T12:00:00.123456'],
  [timestamp(), '2030-03-04T12:00+0530', '2030-03-04T12:00:00+05:30'],
  [timestamp(), '2030-03-04', '2030-03-04T00:00:00'],
  [timestamp('MDY'), '3/4/2030 12:05 AM', '2030-03-04T00:05:00'],
  [timestamp(), '2030-03-04 25:00', 'INVALID_VALUE'],
  [boolean(), 'YES', true],
  [boolean(), '0', false],
  [boolean(), 'maybe', 'INVALID_VALUE'],
  [optional(date()), ' ', null],
  [text(), '00420\0\0', '00420'],
])('%j reads %j as %s', async (declared, cell, expected) => {
  expect(await column(declared, cell)).toEqual([expected]);
});

describe('the decimal mark and the date order are settled once for the file', () => {
  test('one telling row settles the others', async () => {
    expect(await column(decimal(), '1.234', '2,5')).toEqual(['1234', '2.5']);
    expect(await column(date(), '3/4/2030', '13/4/2030')).toEqual(['2030-04-03', '2030-04-13']);
  });

  test('one column settles another', async () => {
    const source = csv({ columns: { units: integer(), price: decimal() } });
    expect(await values(source, 'units;price\n1.000;2,50')).toEqual([{ units: 1000, price: '2.50' }]);
  });

  test('a row in the other reading fails alone', async () => {
    expect(await column(date(), '4/13/2030', '4/14/2030', '13/4/2030')).toEqual([
      '2030-04-13',
      '2030-04-14',
      'INVALID_VALUE',
    ]);
    expect(await column(decimal('.'), '1.5', '2,5')).toEqual(['1.5', 'INVALID_VALUE']);
  });

  test('the load fails if nothing settles it', async () => {
    await expect(column(date(), '3/4/2030')).rejects.toThrow(
      /line 2: column "v" has '3\/4\/2030'.*date\('DMY'\).*date\('MDY'\)/,
    );
    await expect(column(date(), '24-03-15')).rejects.toThrow("date('YMD')");
    await expect(column(decimal(), '7', '1,234')).rejects.toThrow(/line 3: .*decimal\('\.'\) or decimal\(','\)/);
    await expect(column(integer(), '1.000')).rejects.toThrow("integer(',')");
  });

  test('the load fails if the other reading fits more rows than the declared one', async () => {
    await expect(column(date('MDY'), '3/4/2030', '13/4/2030')).rejects.toThrow(
      `line 3: column "v" should have the month first, but more of the first rows fit the day first, such as '13/4/2030'.`,
    );
  });

  test('a row after the first thousand settles nothing', async () => {
    const results = await column(date(), ...Array(1000).fill('2030-01-01'), '13/4/2030');
    expect(results.slice(-2)).toEqual(['2030-01-01', 'INVALID_VALUE']);
  });
});

test('a retry reads failed rows under corrected columns, in the order that the whole file showed', async () => {
  const loading = await load(csv({ columns: { day: date(), n: integer() } }), 'day,n\n13/4/2030,1\n3/4/2030,2.5');
  const raws = [(await decodeAll(loading))[1].raw];
  const layout = csv({ columns: { day: date(), n: decimal() } }).relayout(loading.layout, raws);
  expect(decoderFor(layout).reread(raws)).toEqual({
    payloads: [{ day: '2030-04-03', n: '2.5' }],
    unreadable: new Map(),
  });
});

describe('a source for a table', () => {
  const table = [
    { name: 'order_id', type: 'bigint', required: true },
    { name: 'price', type: 'numeric(10,2)', required: false },
    { name: 'sent_at', type: 'timestamp(3) with time zone', required: false },
    { name: 'note', type: 'text', required: false },
    { name: 'tags', type: 'integer[]', required: false },
  ];

  test('types the columns that the file has', async () => {
    const content = 'Order ID;Price;Sent At;Tags\n1;1.234,5;3/4/2030 9:00;{1}\n2;;;';
    expect(await values(sourceForTable(table, { dateOrder: 'DMY' }), content)).toEqual([
      { order_id: 1, price: '1234.5', sent_at: '2030-04-03T09:00:00', tags: '{1}' },
      { order_id: 2, price: null, sent_at: null, tags: null },
    ]);
  });

  test('refuses a column that the table lacks, and a file that lacks a required one', async () => {
    const source = sourceForTable(table);
    await expect(values(source, 'order_id,prize\n1,2')).rejects.toThrow(
      'has no column "prize". The nearest is "price".',
    );
    await expect(values(source, 'price,note\n1,x')).rejects.toThrow('there is no column "order_id"');
  });

  test('reads other formats as they are', async () => {
    expect(await values(sourceForTable(table), '[{"order_id":1}]', { name: 'a.json' })).toEqual([{ order_id: 1 }]);
  });
});
