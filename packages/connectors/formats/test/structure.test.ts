import { describe, expect, test } from 'vitest';
import { csv, integer, optional, sourceForTable, text, xlsx } from '../src/index.ts';
import { decodeAll, load, passedOver, read, rejects, values } from './read.ts';
import { workbook } from './workbook.ts';

const table = (names, options) =>
  sourceForTable(
    names.map((name) => ({ name, type: 'text', required: false })),
    options,
  );
const declared = (names) => Object.fromEntries(names.map((name) => [name, optional(text())]));
const asSheet = (content) =>
  workbook({ Sheet: content.split('\n').map((line) => line.split(',').map((cell) => cell || null)) });
/** Each record as its values, or as the type of its fault. */
const outcome = async (...given) =>
  (await read(...given)).map(({ payload, fault }) => fault?.type ?? Object.values(payload).join());

/** The same rows as CSV and as a workbook: with no options, with declared columns, and as `import` reads them. */
function everyWay(content, names, options = {}) {
  const [book, columns] = [asSheet(content), declared(names)];
  return [
    [csv(options), content],
    [xlsx(options), book],
    [csv({ ...options, columns }), content],
    [xlsx({ ...options, columns }), book],
    [table(names, options), content],
    [table(names, options), book, { name: 'in.xlsx' }],
  ];
}

describe('the header', () => {
  test('of a file that is joined to a wider one is not taken for a title', async () => {
    const content = 'sku,qty\nA1,1\nB2,2\nsku,qty,note\nC3,3,new';
    for (const way of [...everyWay(content, ['sku', 'qty']), ...everyWay(content, ['sku', 'qty', 'note'])]) {
      await expect(read(...way)).rejects.toThrow(/(line|row) 4: this row (is a second|may be the) header/);
    }
  });

  test('is not a totals line, which fails or is the footer', async () => {
    const content = 'id,name\n1,Ann\n2,Bo\n3,Cy\n\nTotal,three,rows';
    const records = ['1,Ann', '2,Bo', '3,Cy'];
    expect(await outcome(csv(), content)).toEqual([...records, 'LONG_ROW']);
    expect(await outcome(xlsx(), asSheet(content))).toEqual([...records, 'LONG_ROW']);
    for (const way of everyWay(content, ['id', 'name'], { skipFooterRows: 1 })) {
      expect(await outcome(...way)).toEqual(records);
      expect(await passedOver(...way)).toEqual(['6 skipFooterRows']);
    }
  });

  test('is not the first line of a longer footer', async () => {
    const content = 'id,name\n1,Ann\n\nPrinted by,ops,page\nTotal,1,1\nSum,2,2';
    expect(await outcome(csv({ skipFooterRows: 3 }), content)).toEqual(['1,Ann']);
    await expect(read(csv(), content)).rejects.toThrow('line 4: this row may be the header');
  });

  test.each([
    'name,city\nAnn,Oslo,red,x\nBo,Rome,blue,y',
    'name,city\nAnn,Oslo,none,x\nBo,Rome,1,y\nCy,Bern,2,z',
    'shop,36,38\nA,1,2\n\nregion,a,b,c\nN,1,2,3',
    'name,city\nAnn, Oslo\n\nregion,a,b\nN,1,2',
    'name\nAnn,Oslo,red\nBo,Rome,blue',
    'name,city\nAnn,Oslo\nBo,Rome\n\nregion,count,share\nN,1,0.5\nS,1,0.5',
  ])('is asked for where a record could be taken for it: %j', async (content) => {
    for (const way of everyWay(content, ['name']).slice(0, 2)) {
      await expect(read(...way)).rejects.toThrow(/may be the header.*skipRows: \d.*skipRows: 0/);
    }
    expect(await outcome(csv({ skipRows: 0, delimiter: ',' }), content)).toContain('LONG_ROW');
  });

  test('of one column stays so above a value with a comma', async () => {
    expect(await outcome(csv(), 'name\nAnn\nBo\n\nLee, Cy')).toEqual(['Ann', 'Bo', 'LONG_ROW']);
  });

  test('that was sorted in among the records is refused', async () => {
    for (const way of everyWay('A1,1\nB2,2\nsku,qty\nz3,3', ['sku', 'qty']).slice(2)) {
      await expect(read(...way)).rejects.toThrow(/3: this row may be the header/);
    }
  });

  test.each([
    ['Stock\n', ['1 title']],
    ['Stock by item\nAll shops\n\n', ['1 title', '2 title']],
    ['Source,Warehouse\n\nUpdated,2030-03-04\n\n', ['1 title', '3 title']],
    ['Shop:,North\nBy:,ops\n', ['1 title', '2 title']],
    ['# exported, by ops, on Monday, at noon\n', ['1 title']],
    ['Item,,Stock\n', ['1 title']],
  ])('is found under the titles %j, which are listed', async (titles, listed) => {
    const names = ['sku', 'name', 'qty', 'bin'];
    for (const way of everyWay(`${titles}${names}\nA1,Tea,3,x\nB2,Jam,4,y`, names)) {
      expect(await outcome(...way)).toEqual(['A1,Tea,3,x', 'B2,Jam,4,y']);
      expect(await passedOver(...way)).toEqual(listed);
    }
  });
});

describe('joined files', () => {
  test.each(['sku,qty', '\uFEFFsku,qty', 'SKU,Qty,'])('have their header %j passed over', async (header) => {
    for (const way of everyWay(`sku,qty\nA1,1\n${header}\nB2,2\nsku,3`, ['sku', 'qty'])) {
      expect(await outcome(...way)).toEqual(['A1,1', 'B2,2', 'sku,3']);
      expect(await passedOver(...way)).toEqual(['3 repeated header']);
    }
  });

  test('lose the byte order mark before a data row, and a second sep= line', async () => {
    const content = 'sep=;\nsku;qty\n\uFEFF"A;1";1\n\uFEFFsep=;\n"sku";"qty"\n\uFEFFB2;2\n\uFEFF';
    expect(await outcome(csv(), content)).toEqual(['A;1,1', 'B2,2']);
    expect(await passedOver(csv(), content)).toEqual(['1 sep', '4 sep', '5 repeated header']);
  });

  test('with their columns in another order are refused, however late', async () => {
    for (const way of everyWay(`sku,qty\n${'A1,1\n'.repeat(1200)}qty,sku\n2,B2`, ['sku', 'qty'])) {
      await expect(read(...way)).rejects.toThrow(/1202: this row is a second header/);
    }
  });

  test("of one column fail a row with the column's name, unless a byte order mark shows it to be a header", async () => {
    const content = 'word\napple\nword\n\uFEFFword\nzoo';
    expect(await outcome(csv(), content)).toEqual(['apple', 'REPEATED_HEADER', 'zoo']);
    expect(await outcome(csv(), await rejects([(await read(csv(), content))[1]]))).toEqual(['word']);
  });
});

describe('comments', () => {
  const content = '# exported by ops\nsku;qty\nA1;3\n# end';

  test('do not hide the columns, and are dropped among the records only when stated', async () => {
    expect(await values(csv(), content)).toEqual([{ sku: 'A1', qty: '3' }, expect.stringContaining('has 1 field')]);
    expect(await values(csv({ comment: '#' }), content)).toEqual([{ sku: 'A1', qty: '3' }]);
  });

  test('may hold quotes and separators, and are listed', async () => {
    for (const way of everyWay('# a,"b\nsku,qty\nA1,3\n#,"\nB2,4', ['sku', 'qty'], { comment: '#' })) {
      expect(await outcome(...way)).toEqual(['A1,3', 'B2,4']);
      expect(await passedOver(...way)).toEqual(['1 comment', '4 comment']);
    }
  });
});

test('the list of rows passed over is bounded for each reason, and has their total', async () => {
  const content = `${'x'.repeat(500)}\n\na,b\n${'#\n1,2\n'.repeat(100)}Total,200`;
  const loading = await load(csv({ skipRows: 2, skipFooterRows: 1, comment: '#' }), content);
  await decodeAll(loading);
  const { total, lines } = loading.layout.passedOver;
  expect([total, lines.length]).toEqual([102, 22]);
  expect([lines[0], lines.at(-1)]).toEqual([
    { line: 1, reason: 'skipRows', text: 'x'.repeat(80) },
    { line: 204, reason: 'skipFooterRows', text: 'Total,200' },
  ]);
});

describe('quotes', () => {
  const stray = '1\t"Open start\t4\n2\tplain\t5\n3\tdisc 12"\t6';

  test.each([0, 2000])('that would swallow rows are refused after %i rows, until the option settles it', async (n) => {
    const content = `id\ttitle\tqty\n${'0\t"Heroes"\t0\n'.repeat(n)}${stray}`;
    await expect(read(csv(), content)).rejects.toThrow(new RegExp(`line ${n + 2}: a quote opens here.*quote: false`));
    expect((await outcome(csv({ quote: false }), content)).slice(n)).toEqual(stray.replaceAll('\t', ',').split('\n'));
    expect(await read(csv({ quote: '"' }), content)).toHaveLength(n + 1);
  });

  test('around several lines are believed where those are no rows, or the file has shown that it quotes', async () => {
    expect(await outcome(csv(), 'id,address\n1,"12 Main St\nOslo, Norway"')).toEqual(['1,12 Main St\nOslo, Norway']);
    expect(await outcome(csv(), 'id,note\n1,"a,b"\n2,"c\n3,d"')).toEqual(['1,a,b', '2,c\n3,d']);
  });

  test('may have spaces around them', async () => {
    const content = 'id,name,city\n1,"Ann Lee" ,Oslo\n1, "Ann Lee", "Oslo"\n2,  "Lee, Cy"  , "Bo" said ';
    expect(await outcome(csv(), content)).toEqual(['1,Ann Lee,Oslo', '1,Ann Lee,Oslo', '2,Lee, Cy, "Bo" said ']);
  });

  test.each([
    ['"Pipe 5\\" long"', 'Pipe 5" long'],
    ['"Pipe 5\\""', 'Pipe 5"'],
    ['"5\\", \\\\ and \\N"', '5", \\ and \\N'],
    ['"5\\"\nlong"', '5"\nlong'],
  ])('after a backslash, as in %j, are refused until escape is stated', async (field, value) => {
    const content = `id,item\n${'1,x\n'.repeat(1200)}2,${field}\n3,"y"`;
    await expect(read(csv(), content)).rejects.toThrow(/line 120[23]: a quote has a backslash.*escape: '\\\\'/);
    expect((await values(csv({ escape: '\\' }), content)).at(-2)).toEqual({ id: '2', item: value });
  });

  test('may follow a backslash that is text, and an escape also covers a separator or a line break', async () => {
    expect(await outcome(csv(), 'a,b\n"C:\\dir\\","x"')).toEqual(['C:\\dir\\,x']);
    expect(await values(csv({ escape: '\\' }), 'a,b\nx\\,y,z\\\nz')).toEqual([{ a: 'x,y', b: 'z\nz' }]);
  });

  test('may be apostrophes, if that is stated', async () => {
    const content = "'id','name'\n'1','O''Neil, Pat'";
    await expect(read(csv(), content)).rejects.toThrow(`line 1: every field is in apostrophes`);
    expect(await values(csv({ quote: "'" }), content)).toEqual([{ id: '1', name: "O'Neil, Pat" }]);
  });
});

describe('a separator of another kind', () => {
  const write = (delimiter) => ['id,name,qty', '1,Ann,3', '2,Bo,4'].join('\n').replaceAll(',', delimiter);

  test.each(['~|~', '|~', '::', '^', '<|>', '§', '\x01', ',;'])(
    'such as %j is asked for, and read',
    async (delimiter) => {
      await expect(read(csv(), write(delimiter))).rejects.toThrow(/line 1: both .* could be the separator.*delimiter/);
      const records = await read(csv({ delimiter }), write(delimiter));
      expect(records[1].payload).toEqual({ id: '2', name: 'Bo', qty: '4' });
      expect(await outcome(csv({ delimiter }), await rejects(records))).toEqual(['1,Ann,3', '2,Bo,4']);
    },
  );

  test('is found if it is two pipes', async () => {
    expect((await values(csv(), write('||').replace('Bo', 'B|o')))[1]).toEqual({ id: '2', name: 'B|o', qty: '4' });
  });

  test.each(['time\n12:30:00\n13:00:00', 'e@mail\na@b\nc@d', 'id,#tag\n1,#a\n2,#b'])(
    'is not seen in %j',
    async (content) => {
      expect(await outcome(csv(), content)).toEqual(content.split('\n').slice(1));
    },
  );
});

describe('columns without a name', () => {
  test.each([
    ['a note after the last', 'id,name,\n1,Ann,\n2,Bo,#'],
    ['an index before the first', ',id,name\n0,1,Ann\n1,2,Bo'],
  ])('are no fault beside declared ones: %s', async (_, content) => {
    for (const way of everyWay(content, ['id', 'name']).slice(2)) {
      const records = await read(...way);
      expect(await outcome(...way)).toEqual(['1,Ann', '2,Bo']);
      expect(await outcome(way[0], await rejects(records))).toEqual(['1,Ann', '2,Bo']);
    }
  });

  test.each(['\n,id,name\n,1,Ann\n,2,Bo', 'id,,name\n1,,Ann\n2,,Bo'])('are never one if empty: %j', async (content) => {
    for (const way of everyWay(content, ['id', 'name'])) {
      expect(await values(...way)).toEqual([
        { id: '1', name: 'Ann' },
        { id: '2', name: 'Bo' },
      ]);
    }
  });

  test('keep a value in the input, and in the payload however late it comes', async () => {
    const [noted] = await read(xlsx({ columns: declared(['id']) }), asSheet('id,name\n1,Ann,,check this'));
    expect([noted.payload, noted.input.column_4]).toEqual([{ id: '1' }, 'check this']);
    expect((await values(csv(), `a,,b\n${'1,,2\n'.repeat(1200)}1,x,2`)).at(-1)).toEqual({
      a: '1',
      column_2: 'x',
      b: '2',
    });
  });

  test('do not take up a value that a stray separator has pushed along', async () => {
    const source = csv({ columns: declared(['id', 'name']) });
    expect(await outcome(source, 'id,name,\n1,Ann\n2,Bo\n3,Lee,Cy')).toEqual(['1,Ann', '2,Bo', 'LONG_ROW']);
    expect(await outcome(source, 'id,name\n1,Ann,\n2,Bo,\n3,Lee,Cy')).toEqual(['1,Ann', '2,Bo', 'LONG_ROW']);
  });
});

describe('names', () => {
  const long = 'How satisfied were you with the speed of our answer to your last question?';
  const cut = long.toLowerCase().replaceAll(' ', '_').slice(0, 63);

  test('match without their accents and punctuation, and as Postgres shortens them', async () => {
    for (const way of everyWay(`E-Mail,Année,Price (EUR),${long}\na,b,c,d`, [
      'e_mail',
      'annee',
      'price_eur',
      cut,
    ]).slice(2)) {
      expect(await values(...way)).toEqual([{ e_mail: 'a', annee: 'b', price_eur: 'c', [cut]: 'd' }]);
    }
  });

  test('match only where one fits best', async () => {
    const source = (...names) => csv({ columns: declared(names) });
    expect(await values(source('price'), 'Price %,Price\n1,2')).toEqual([{ price: '2' }]);
    await expect(read(source('price'), 'Price $,Price €\n1,2')).rejects.toThrow('could be the column "Price $" or');
    await expect(read(source('Price €'), 'Price $,id\n1,2')).rejects.toThrow('there is no column "Price €"');
    await expect(read(source('Price', 'Price %'), 'Price %,id\n1,2')).rejects.toThrow('there is no column "Price"');
  });

  test('can be mapped and left out for a table', async () => {
    const content = 'Article,Notes,qty\nA1,x,3';
    await expect(read(table(['sku', 'qty']), content)).rejects.toThrow(
      "--map 'Article=COLUMN', or use --leave-out Article",
    );
    const source = table(['sku', 'qty'], { map: { article: 'sku' }, leaveOut: ['Notes'] });
    expect(await values(source, content)).toEqual([{ sku: 'A1', qty: '3' }]);
  });
});

test.each([
  [undefined, "with the job's option quote: false."],
  ['import', 'with --quote false.'],
  ['command', 'with --quote false (in the job, quote: false).'],
  ['upload', 'with the query parameter quote=false (in the job, quote: false).'],
])('advice suits the door %s', async (door, advice) => {
  await expect(read(csv(), 'a,b\n1,"2', { door })).rejects.toThrow(advice);
});

test("the options that come with an input come before the job's, also in a retry", async () => {
  const source = csv({ delimiter: ',', decimalMark: '.', columns: { n: integer() } });
  const { layout } = await load(source, 'n;m\n1.000;x', { reading: { delimiter: ';', decimalMark: ',' } });
  const slices = [{ bytes: Buffer.from('1.000;x'), count: 1 }];
  for (const each of [layout, source.relayout(layout, ['1.000;x'])]) {
    expect((await decodeAll({ layout: each, slices }))[0].payload).toEqual({ n: 1000 });
  }
});

test('a slice that 0.1 stored is read by its rules', async () => {
  const layout = { format: 'csv', delimiter: ',', names: ['id', 'column_2', 'name'] };
  const bytes = Buffer.from('\uFEFF1,, "Ann"\nid,,name\n2,,"Bo" \n3,,"5\\" long"\n\uFEFF\n4, "a,b"');
  const records = await decodeAll({ layout, slices: [{ bytes, count: 6, line: 2 }] });
  expect(records.map(({ payload }) => Object.values(payload))).toEqual([
    ['\uFEFF1', '', ' "Ann"'],
    ['id', '', 'name'],
    ['2', '', '"Bo" '],
    ['3', '', '"5\\" long"'],
    ['\uFEFF'],
    ['4', ' "a', 'b"'],
  ]);
});
