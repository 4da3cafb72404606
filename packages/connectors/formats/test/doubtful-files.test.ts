import { describe, expect, test } from 'vitest';
import { csv, decimal, optional, sourceForTable } from '../src/index.ts';
import { decodeAll, load, passedOver, read, values } from './read.ts';
import { workbook } from './workbook.ts';

describe('rows above a table', () => {
  test.each([
    'name\nAnn\n\nLee,Cy\nWu,Di',
    'Full name\nAnn Marie Lee\n\nLee,Cy\nWu,Di',
    'Full name\nLee,Cy\nWu,Di',
    'fruit\nApple\nPear\n\nregion,count\nN,1\nS,2\nE,3',
    'shop,36\nA,1\nB,2\n\nregion,a,b\nN,1,2\nS,3,4\nE,1,1',
    'shop,2030-03-04\nA,1\nB,2\n\nregion,a,b\nN,1,2\nS,3,4\nE,1,1',
  ])('are not dropped if they could be a table themselves: %j', async (content) => {
    await expect(read(csv(), content)).rejects.toThrow(/may be the header.*skipRows/);
  });

  test.each([
    ['Staff\n', ['1 title']],
    ['Staff list,\n', ['1 title']],
    ['Acme Ltd\nStaff\n\n', ['1 title', '2 title']],
  ])('of text are titles where its header has usual names: %j', async (titles, listed) => {
    const content = `${titles}Name,Team\nAnn,Red\nBo,Blue`;
    expect((await values(csv(), content))[0]).toEqual({ Name: 'Ann', Team: 'Red' });
    expect(await passedOver(csv(), content)).toEqual(listed);
  });

  test.each(['League table\n', 'Acme Ltd\nExported by ops on Monday\n\n'])(
    'of text are titles if they read so: %j',
    async (titles) => {
      expect(await values(csv(), `${titles}Player,Club\nAnn,Red`)).toEqual([{ Player: 'Ann', Club: 'Red' }]);
    },
  );

  test('are details if their values are of several kinds', async () => {
    const content = 'Account,12345\nPeriod,January\n\nday,text,sum\n2030-01-01,Tea,2\n2030-01-02,Jam,3';
    expect(await passedOver(csv(), content)).toEqual(['1 title', '2 title']);
  });
});

test.each([
  ['name,address,zip\nAnn,"12 Main St, Apt 4\nOslo, Norway",1', '12 Main St, Apt 4\nOslo, Norway'],
  ['id,address\n1,"12 Main St\nSpringfield,IL"', '12 Main St\nSpringfield,IL'],
])('an address over two lines is one field: %j', async (content, address) => {
  expect(await values(csv(), content)).toMatchObject([{ address }]);
});

test('a stray quote is refused also where its rows have commas in their text', async () => {
  await expect(read(csv(), 'id,title,qty\n1,"Open, start,4\n2,disc, 12",6')).rejects.toThrow('quote: false');
});

test.each(['_|_', '-|-', '[|]', '{|}', '$$', '%%'])('the separator %j is asked for', async (delimiter) => {
  const content = `${['id', 'name'].join(delimiter)}\n${['1', 'Ann'].join(delimiter)}`;
  await expect(read(csv(), content)).rejects.toThrow(`delimiter: '${delimiter}'`);
});

test('€1.250 is not taken for a price with three decimals', async () => {
  const source = csv({ columns: { price: decimal() } });
  await expect(read(source, 'sku,price\nA,€1.250\nB,€12.000')).rejects.toThrow('do not show');
});

test('a dash in an optional number names the option that makes it null', async () => {
  const [message] = await values(csv({ columns: { price: optional(decimal()) } }), 'sku,price\nA,-');
  expect(message).toContain("If that means no value, say so with the job's option nulls: [ '-' ]");
});

test('of two columns that fit one in the table, the advice names the one that fits less', async () => {
  const source = sourceForTable(['order', 'order_no'].map((name) => ({ name, type: 'text', required: false })));
  await expect(read(source, 'Order #,Order\n1,2')).rejects.toThrow("--map 'Order #=COLUMN'");
});

test('a record with a number is no second header because its texts are like the names', async () => {
  expect(await values(csv(), 'x,y,n\nY,X,12')).toEqual([{ x: 'Y', y: 'X', n: '12' }]);
});

test.each([
  ['in.csv', `id,name,\n${'1,Ann,\n'.repeat(1200)}2,Bo,late\n3,Cy,later`, [{ column: 3, line: 1202, text: 'late' }]],
  ['in.csv', ',id,,name\n7,1,,Ann\n8,2,,Bo', [{ column: 1, line: 2, text: '7' }]],
  ['in.csv', 'id,name,\n1,Ann,\n2,Bo,', undefined],
  [
    'in.xlsx',
    workbook({
      Sheet: [
        ['id', 'name'],
        [1, 'Ann'],
        [2, 'Bo', null, 'note'],
      ],
    }),
    [{ column: 4, line: 3, text: 'note' }],
  ],
])('import lists the unnamed columns that have values, wherever those are (%#)', async (name, content, columns) => {
  const source = sourceForTable(['id', 'name'].map((name) => ({ name, type: 'text', required: false })));
  const loading = await load(source, content, { name });
  await decodeAll(loading);
  expect(loading.layout.passedOver.columns).toEqual(columns);
});
