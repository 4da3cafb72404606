import { failureId, parseFailureId } from '@rowmill/core';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { csv, date, decimal, holdsRejects, optional, text, xlsx } from '../src/index.ts';
import { decodeAll, load, RUN_ID, read, rejects, values } from './read.ts';
import { workbook } from './workbook.ts';

const id = (index) => failureId({ runId: RUN_ID, index });
const types = (records) => records.map(({ fault }) => fault?.type);
const OWN = '_rowmill_line,_rowmill_step,_rowmill_error,_rowmill_id';

/** The file as a spreadsheet holds it: every row as wide as the widest. */
function grid(file) {
  const rows = parse(file, { bom: true, relax_column_count: true });
  const width = Math.max(...rows.map((row) => row.length));
  return rows.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? ''));
}
const asCsv = (rows) => rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(';')).join('\r\n');
const withoutOwn = (rows) => rows.map((row) => row.filter((_, at) => !rows[0][at].startsWith('_rowmill_')));

describe('the id', () => {
  test('names its run and record', () => {
    expect(parseFailureId(id(17))).toEqual({ runId: RUN_ID, index: 17 });
  });

  test('is invalid once any character is changed, dropped or counted up', () => {
    const good = id(17);
    const changed = [...good].flatMap((_, at) =>
      ['', '8', 'b'].map((other) => good.slice(0, at) + other + good.slice(at + 1)),
    );
    expect(changed.filter((text) => text !== good && parseFailureId(text))).toEqual([]);
  });

  test('is blank for a record that has no origin', async () => {
    expect(await rejects([{ input: { n: 1 }, errors: [] }])).toBe(`\uFEFFn,${OWN}\r\n1,,,,\r\n`);
  });

  test('is read trimmed, blank or damaged as it stands, and only from a file that has its column', async () => {
    const records = await read(csv(), `a,${OWN}\n1,2,s,e, ${id(1)} \n2,,,,\n3,4,s,e,oops\n4`);
    expect(records.map((record) => record.id)).toEqual([id(1), '', 'oops', '']);
    expect(records.map(({ payload }) => payload)).toEqual([{ a: '1' }, { a: '2' }, { a: '3' }, { a: '4' }]);
    expect((await read(csv(), 'a,_rowmill_line,_rowmill_step,_rowmill_error\n1,2,s,e'))[0].id).toBeUndefined();
  });

  test('is found in a row whose cells have shifted, and that row fails', async () => {
    const rows = [`1,2,s,e,${id(1)},,`, `2,Lee, Cy,,3,s,e,${id(2)},`, `3,s,e,${id(3)}`];
    const records = await read(csv(), [`a,b,c,${OWN},,`, ...rows].join('\n'));
    expect(records.map((record) => record.id)).toEqual([id(1), id(2), id(3)]);
    expect(types(records)).toEqual(['SHORT_ROW', 'LONG_ROW', 'SHORT_ROW']);
    expect(records[0].payload).toEqual({ a: '1', b: '_rowmill_missing' });
  });
});

test.each([
  ['moved', `_rowmill_id;a;_rowmill_error;b;_rowmill_line\n${id(1)};1;e;2,5;7`, id(1)],
  ['deleted but for the id', `a\tb\t_rowmill_id\n1\t2,5\t${id(1)}`, id(1)],
  ['deleted but for the error', 'a;b;_rowmill_error\n1;2,5;e', undefined],
  ['as 0.1 wrote them', 'a;b;_rowmill_line;_rowmill_step;_rowmill_error\n1;2,5;7;s;e', undefined],
])("Rowmill's columns are known and dropped when they are %s", async (_, file, expected) => {
  const loading = await load(csv({ skipRows: 3 }), file);
  expect(holdsRejects(loading.layout)).toBe(true);
  expect(await decodeAll(loading)).toMatchObject([{ id: expected }]);
  expect(await values(csv(), file)).toEqual([{ a: '1', b: '2,5' }]);
});

test("a rejects file that was saved as a workbook is read whatever the job's options say", async () => {
  const source = xlsx({ sheet: 'Prices', skipRows: 2, skipFooterRows: 1, columns: { price: decimal(',') } });
  const book = workbook({
    rejects: [
      ['_rowmill_id', 'price'],
      [id(4), 1.234],
    ],
  });
  expect(await read(source, book)).toMatchObject([{ payload: { price: '1.234' }, id: id(4) }]);
});

describe('short and long rows', () => {
  const columns = { id: text(), name: optional(text()), city: optional(text()) };
  const failed = async () => {
    const records = await read(csv(), 'id,name,city\n1,Oslo\n2,Lee,Cy,Rome\n3,Lee,Cy,\n4,Bo,Bern\n5,Di,Riga');
    return rejects(records.slice(0, 3));
  };
  const again = ['SHORT_ROW', 'LONG_ROW', 'LONG_ROW'];

  test('are marked in the file', async () => {
    expect(withoutOwn(grid(await failed())).slice(1)).toEqual([
      ['1', 'Oslo', '_rowmill_missing', '', ''],
      ['2', 'Lee', 'Cy', 'Rome', '_rowmill_extra'],
      ['3', 'Lee', 'Cy', '_rowmill_extra', ''],
    ]);
  });

  test.each([{}, { columns }])('fail again until they are corrected, however the file was saved', async (options) => {
    const file = await failed();
    for (const rows of [grid(file), withoutOwn(grid(file))]) {
      expect(types(await read(csv(options), asCsv(rows)))).toEqual(again);
      expect(types(await read(xlsx(options), workbook({ Sheet: rows })))).toEqual(again);
    }
    const records = await read(csv(options), file);
    expect(records[0].fault.message).toBe(
      'Line 2: the row had too few fields. Put its values in their columns, and clear each _rowmill_missing.',
    );
    expect(types(await read(csv(options), await rejects(records)))).toEqual(again);
  });

  test('load once their markers are cleared', async () => {
    const file = (await failed()).replace('Oslo,_rowmill_missing', 'Oslo,').replace(/(,Rome)?,_rowmill_extra\r/g, '\r');
    expect(types(await read(csv(), file))).toEqual([undefined, undefined, undefined]);
  });

  test('that 0.1 filled with empty cells fail until a value is moved or the error is emptied', async () => {
    const error = '"SHORT_ROW: Line 2: the row has 2 fields, but the table has 3."';
    const rows = [`1,Oslo,,2,source,${error}`, `1,,Oslo,2,source,${error}`, '1,Oslo,,2,source,'];
    const records = await read(csv(), ['id,name,city,_rowmill_line,_rowmill_step,_rowmill_error', ...rows].join('\n'));
    expect(types(records)).toEqual(['SHORT_ROW', undefined, undefined]);
    expect(records[0].fault.message).toContain('empty its _rowmill_error cell');
    expect(await rejects(records.slice(0, 1))).toContain('1,Oslo,_rowmill_missing,');
  });
});

test('a rejects file that 0.1 has loaded is read as it was', async () => {
  const layout = { format: 'csv', delimiter: ',', names: ['a', 'b'], rejectsAt: 2 };
  const bytes = Buffer.from('\'=1,,2,source,"SHORT_ROW: Line 2: the row has 1 field, but the table has 2."');
  expect(holdsRejects(layout)).toBe(true);
  const [{ payload, fault }] = await decodeAll({ layout, slices: [{ bytes, count: 1, line: 2 }] });
  expect([payload, fault]).toEqual([{ a: '=1', b: '' }, undefined]);
});

test('a row is read again with the date order that came with its first input', async () => {
  const source = csv({ columns: { day: date() } });
  const records = await read(source, 'day\n3/4/2030', { reading: { dateOrder: 'DMY' } });
  expect(await values(source, await rejects(records))).toEqual([{ day: '2030-04-03' }]);
});
