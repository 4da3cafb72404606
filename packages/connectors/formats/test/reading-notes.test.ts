import { ORIGIN } from '@rowmill/core';
import { describe, expect, test } from 'vitest';
import { csv, date, decimal, integer, sourceForTable, text } from '../src/index.ts';
import { decoderFor, read, rejects, values } from './read.ts';

const failed = async (...given) => (await read(...given)).filter(({ fault }) => fault);
const table = (types, options) =>
  sourceForTable(
    Object.entries(types).map(([name, type]) => ({ name, type, required: false })),
    options,
  );

describe.each([
  ['a mark', integer(), '7', '1.234', 'did not show the decimal mark', { decimalMark: ',' }, 1234],
  ['an order', date(), '2030-01-01', '25/03/2030', 'did not show the date order', { dateOrder: 'DMY' }, '2030-03-25'],
  ['its currency', decimal(), '$1.50', '€5', 'currency is $', { currency: '€' }, '5'],
  ['any currency', decimal(), '1.50', '€5', 'showed no currency', { currency: '€' }, '5'],
])('a row that failed for want of %s', (_, value, usual, odd, message, reading, settled) => {
  const source = csv({ columns: { value } });
  const content = `id;value\n${`1;${usual}\n`.repeat(1100)}2;${odd}`;

  test('fails again in each rejects file, until the option settles it', async () => {
    const first = await rejects(await failed(source, content));
    const second = await rejects(await failed(source, first));
    expect(await values(source, second)).toEqual([expect.stringContaining(message)]);
    expect(await values(source, second, { reading })).toEqual([{ value: settled }]);
  });

  test('fails again in a retry', async () => {
    const [record] = await failed(source, content);
    const layout = source.relayout(record[ORIGIN].layout, [record.raw]);
    expect(decoderFor(layout).reread([record.raw]).unreadable.get(0).message).toContain(message);
  });
});

describe('a rejects file is read with the options that came with its first input', () => {
  test("before the job's, and after those that come with it", async () => {
    const columns = { id: integer(), name: text(), born: date('DMY'), share: decimal(), price: decimal() };
    const source = csv({ columns, percent: 'number', decimalMark: '.' });
    const reading = { nulls: ['(none)'], century: 1930, percent: 'fraction', decimalMark: ',' };
    const content = 'id;name;born;share;price\nx;Ann;1.2.35;80%;1.250\ny;(none);1.2.35;1%;1';
    const once = await rejects(await failed(source, content, { reading }));
    const corrected = (await rejects(await failed(source, once))).replace('\nx', '\n1').replace('\ny', '\n2');
    expect(await values(source, corrected)).toEqual([
      { id: 1, name: 'Ann', born: '1935-02-01', share: '0.80', price: '1250' },
      expect.stringContaining("is '(none)', but must have a value"),
    ]);
    expect((await values(source, corrected, { reading: { percent: 'number' } }))[0].share).toBe('80');
  });

  test.each([
    ['in.csv', 'a,b,c,n\nX,Y,Z,x'],
    ['in.json', '[{"a":"X","b":"Y","c":"Z","n":"x"}]'],
  ])('and with the columns that were mapped or left out of %s', async (name, content) => {
    const types = { a: 'text', b: 'text', c: 'text', n: 'integer' };
    const records = await read(table(types, { map: { a: 'b', b: 'a' }, leaveOut: ['c'] }), content, { name });
    const corrected = (await rejects(records)).replace(',x,', ',1,');
    expect(await values(table(types), corrected)).toEqual([{ a: 'Y', b: 'X', n: 1 }]);
    expect(await values(table(types, { map: { c: 'c' } }), corrected)).toEqual([{ a: 'Y', b: 'X', c: 'Z', n: 1 }]);
  });

  test('unless their note is damaged, which fails the load', async () => {
    const source = csv({ columns: { id: integer() } });
    const file = await rejects(await failed(source, 'id\nx', { reading: { century: 1930 } }));
    await expect(read(source, file.replace('1930', '19'))).rejects.toThrow('a note in _rowmill_error has been changed');
  });
});

test('a retry keeps the nulls that came with a file without declared columns', async () => {
  const [record] = await read(csv(), 'a,b\n1,-', { reading: { nulls: ['-'] } });
  const layout = csv().relayout(record[ORIGIN].layout, [record.raw]);
  expect(decoderFor(layout).reread([record.raw]).payloads).toEqual([{ a: '1', b: null }]);
});
