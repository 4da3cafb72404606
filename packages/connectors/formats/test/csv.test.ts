import { describe, expect, test } from 'vitest';
import { csv, integer, text } from '../src/index.ts';
import { load, passedOver, read, values } from './read.ts';

const PEOPLE = [
  { id: '1', name: 'Ann', city: 'Oslo' },
  { id: '2', name: 'Bo', city: 'Bern' },
];
const TABLE = 'id,name,city\n1,Ann,Oslo\n2,Bo,Bern\n';

describe('with no options, a file gives the records of a clean one', () => {
  test.each(
    Object.entries({
      semicolons: TABLE.replaceAll(',', ';'),
      tabs: TABLE.replaceAll(',', '\t'),
      pipes: TABLE.replaceAll(',', '|'),
      'a space after each separator': 'id, name, city\n1, "Ann", Oslo\n2, Bo, Bern',
      'a sep= line': `sep=^\r\n${TABLE.replaceAll(',', '^')}`,
      'mixed line ends': 'id,name,city\r\n1,Ann,Oslo\r2,Bo,Bern\n',
      'a BOM before a quote': `\uFEFF"id"${TABLE.slice(2)}`,
      'blank rows of every kind': '\n,,\nid,name,city\n\n1,Ann,Oslo\n  \n"","",""\n2,Bo,Bern\n,,\n\x1a',
      'a trailing separator': TABLE.replaceAll('\n', ',\n'),
      'a trailing separator in the rows only': 'id,name,city\n1,Ann,Oslo,\n2,Bo,Bern,\n',
      'a title': `People\n${TABLE}`,
      'a title that a spreadsheet has padded': `People,,\n,,\n${TABLE}`,
      'a title with a comma above semicolons': `People, by city\n\n${TABLE.replaceAll(',', ';')}`,
      'export details': `Exported,2030-03-04\nBy,admin\n${TABLE}`,
      'group names above the header': `Key,,\n,,Where\n${TABLE}`,
    }),
  )('%s', async (_, content) => {
    expect(await values(csv(), content)).toEqual(PEOPLE);
  });
});

test('values arrive as written', async () => {
  expect(await values(csv(), 'a,b,c,d\n00420,9007199254740993, 5" nail ,"say ""hi"",\r\nthen go"')).toEqual([
    { a: '00420', b: '9007199254740993', c: ' 5" nail ', d: 'say "hi",\r\nthen go' },
  ]);
});

test('decimal commas do not hide the semicolons', async () => {
  expect(await values(csv(), 'a;b\n1,5;2,5\n3,5;4,5')).toEqual([
    { a: '1,5', b: '2,5' },
    { a: '3,5', b: '4,5' },
  ]);
});

test('two separators that fit equally well are not guessed between', async () => {
  const content = 'Name;Price, EUR\nTea;1,50\n';
  await expect(values(csv(), content)).rejects.toThrow("in.csv, line 1: both ',' and ';' could be the separator.");
  expect(await values(csv({ delimiter: ';' }), content)).toEqual([{ Name: 'Tea', 'Price, EUR': '1,50' }]);
  expect(await values(csv({ columns: { Name: text() } }), content)).toEqual([{ Name: 'Tea' }]);
});

test('repeated and blank names are made distinct, and odd ones stay text', async () => {
  const [row] = await values(csv(), 'Name,,Name,Name_2,__proto__,"a""}; throw 1",\n1,2,3,4,5,6,');
  expect(Object.entries(row)).toEqual([
    ['Name', '1'],
    ['column_2', '2'],
    ['Name_3', '3'],
    ['Name_2', '4'],
    ['__proto__', '5'],
    ['a"}; throw 1', '6'],
  ]);
});

test('a short or long row fails alone, with its line and text', async () => {
  const records = await read(csv(), 'a,b,c\n1,"two\nlines",3\n\n4,5\n6,Smith, J,\n7,8,9\n');
  expect(records.map(({ line, raw, fault }) => [line, raw, fault?.type])).toEqual([
    [2, '1,"two\nlines",3', undefined],
    [5, '4,5', 'SHORT_ROW'],
    [6, '6,Smith, J,', 'LONG_ROW'],
    [7, '7,8,9', undefined],
  ]);
  expect(records[1].fault.message).toBe('Line 5: the row has 2 fields, but the table has 3.');
  expect(records[2].payload).toEqual({ a: '6', b: 'Smith', c: ' J', column_4: '' });
});

test('a value under a blank last name makes a long row', async () => {
  const records = await read(csv(), 'a,b,\n1,2,\n3,4,5\n');
  expect(records.map(({ fault }) => fault?.type)).toEqual([undefined, 'LONG_ROW']);
});

test.each([
  ['every row is long', 'a,b\n1,2,3,4\n5,6,7,8\n', 2],
  ['its first name is blank', ',a\nx,y\nu,v\n', 2],
  ['one value of a single column has commas', 'name\nAnn\nBo\na,b,c,d\n', 3],
])('the header is not taken for a title when %s', async (_, content, count) => {
  expect(await read(csv(), content)).toHaveLength(count);
  expect(await passedOver(csv(), content)).toEqual([]);
});

test('a title above a header of figures asks for skipRows', async () => {
  const content = 'Sizes\nshop;36;38\nA;1;2\n';
  await expect(values(csv(), content)).rejects.toThrow(/line 1: this row has one field.*skipRows/);
  expect(await values(csv({ skipRows: 1 }), content)).toEqual([{ shop: 'A', 36: '1', 38: '2' }]);
});

test('a file without a header takes given or numbered names', async () => {
  expect(await values(csv({ header: false }), '1|a, b|\n2|c|x')).toEqual([
    { column_1: '1', column_2: 'a, b', column_3: '' },
    { column_1: '2', column_2: 'c', column_3: 'x' },
  ]);
  expect(await values(csv({ header: ['id', 'name'], columns: { ID: integer() } }), '1;a')).toEqual([{ ID: 1 }]);
});

test.each([1, 2, 100])('the footer is left out, in slices of %i', async (records) => {
  const content = `${TABLE}\nTotal,2\n\n"A note\nof two lines"\n,,\n\n`;
  for (const skipFooterRows of [3, 4]) {
    expect(await values(csv({ skipFooterRows }), content, { limits: { records } })).toEqual(PEOPLE);
  }
});

test('a quote that is not closed fails the load, even if a later field would close it', async () => {
  await expect(values(csv(), 'a,b\n1,2\n3,"4\n5,6\n')).rejects.toThrow(
    'in.csv, line 3: a quote opens here and is never',
  );
  await expect(values(csv(), 'a,b\n1,"5 inch\n2,x\n3,"y"\n')).rejects.toThrow(/line 2: a quote opens here.*line 4/);
});

test('a slice ends at the first boundary at or past the limit', async () => {
  const { slices } = await load(csv(), `a\n${'123\n'.repeat(5)}`, { limits: { bytes: 7 } });
  const seen = [];
  for await (const { bytes, count, line } of slices) seen.push([bytes.length, count, line]);
  expect(seen).toEqual([
    [8, 2, 2],
    [8, 2, 4],
    [4, 1, 6],
  ]);
});

test('wrong options are refused when the job is written', () => {
  expect(() => csv({ delimeter: ';' })).toThrow('csv(): there is no option "delimeter". The nearest is "delimiter".');
  expect(() => csv({ skipRows: '2' })).toThrow("csv(): skipRows must be a whole number of 0 or more, but is '2'.");
  expect(() => csv({ columns: { id: integer } })).toThrow('csv(): column "id" must be a call of text(), integer()');
});

test('a first row of many megabytes is read, and one past the limit refused', async () => {
  const source = csv({ header: ['a', 'b'] });
  const lengths = (await values(source, `${'x'.repeat(10 * 2 ** 20)},1\ny,2`)).map(({ a }) => a.length);
  expect(lengths).toEqual([10 * 2 ** 20, 1]);
  await expect(values(source, 'x'.repeat(20 * 2 ** 20))).rejects.toThrow('no row ends in its first 16 MB');
});

test('a row with more fields than any table may have fails alone', async () => {
  expect(await values(csv(), `a,b\n${','.repeat(20_000)}x\n${','.repeat(20_000)}\n1,2`)).toEqual([
    expect.stringContaining('Line 2: the row has over 16384 fields'),
    { a: '1', b: '2' },
  ]);
});
