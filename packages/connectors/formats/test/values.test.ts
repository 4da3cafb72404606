import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { boolean, csv, date, decimal, integer, optional, text, timestamp, xlsx } from '../src/index.ts';
import { decodeAll, decoderFor, load, read, rejects, values } from './read.ts';
import { workbook } from './workbook.ts';

beforeEach(() => void vi.useFakeTimers({ now: new Date('2030-06-01'), toFake: ['Date'] }));
afterEach(() => void vi.useRealTimers());

const FAILS = 'INVALID_VALUE';
const quoted = (cell) => (/[",;]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
const fileOf = (cells, delimiter = ';') =>
  `n${delimiter}v\n${cells.map((cell) => `1${delimiter}${quoted(cell)}`).join('\n')}`;

/** The values of one column with these cells, or the type of a cell's failure. */
async function column(declared, cells, { delimiter, ...options } = {}) {
  const records = await read(csv({ columns: { v: declared }, ...options }), fileOf(cells, delimiter), {
    limits: { records: 300 },
  });
  return records.map(({ payload, fault }) => fault?.type ?? payload.v);
}

const messageOf = async (declared, ...cells) => (await values(csv({ columns: { v: declared } }), fileOf(cells))).at(-1);
const times = (count, cell) => Array(count).fill(cell);

describe('the decimal mark', () => {
  const amounts = 'Datum;Betrag\n25.03.2030;1.250\n26.03.2030;980\n27.03.2030;12.000';
  const columns = { Datum: date(), Betrag: decimal() };

  test('is not taken from points that could be thousands marks, and an option gives it', async () => {
    await expect(values(csv({ columns }), amounts)).rejects.toThrow(
      /line 2: column "Betrag" has '1.250'.*decimal\('\.'\) or decimal\(','\).*decimalMark/,
    );
    const rows = await values(csv({ columns, decimalMark: ',' }), amounts);
    expect(rows.map(({ Betrag }) => Betrag)).toEqual(['1250', '980', '12000']);
  });

  test('is in doubt too in a file of one column, with tabs, or in the text of a workbook', async () => {
    const declared = { columns: { v: decimal() } };
    await expect(values(csv(declared), 'v\n1.250\n980')).rejects.toThrow('do not show');
    await expect(column(decimal(), ['1.250'], { delimiter: '\t' })).rejects.toThrow('do not show');
    await expect(values(xlsx(declared), workbook({ S: [['v'], ['1.250']] }))).rejects.toThrow('do not show');
  });

  test('is a point where commas separate the fields, or where a cell shows it', async () => {
    expect(await column(decimal(), ['1.250', '980'], { delimiter: ',' })).toEqual(['1.250', '980']);
    expect(await column(decimal(), ['1.250', '0.125'])).toEqual(['1.250', '0.125']);
    expect(await column(decimal(), ['1.250', '1234.500'])).toEqual(['1.250', '1234.500']);
  });

  test.each([';', ','])('is looked for beyond the first thousand rows, with %s between fields', async (delimiter) => {
    for (const first of ['7', '1.250']) {
      const cells = [...times(1500, first), '1.250', ...times(700, '7'), '3,5'];
      const results = await column(decimal(), cells, { delimiter });
      expect([results[1500], results.at(-1)]).toEqual(['1250', '3.5']);
    }
  });

  test('fails the load at a late cell if no row of the file shows it', async () => {
    await expect(column(decimal(), [...times(1500, '7'), '1.250'])).rejects.toThrow(
      `line 1502: column "v" has '1.250'`,
    );
  });

  test('is looked for in the later text of a workbook, and its real numbers need none', async () => {
    const last = async (...cells) =>
      (
        await values(xlsx({ columns: { v: decimal() } }), workbook({ S: [['v'], ...cells.map((cell) => [cell])] }))
      ).slice(-2);
    expect(await last(...times(1500, '1.250'), '3,5')).toEqual([{ v: '1250' }, { v: '3.5' }]);
    expect(await last(...times(1500, 1.255), '1.250')).toEqual([
      { v: '1.255' },
      expect.stringContaining('did not show the decimal mark'),
    ]);
  });

  test('is never guessed for a late whole number', async () => {
    expect((await column(integer(), [...times(1500, '7'), '1.000', '12.0'])).slice(-2)).toEqual([FAILS, 12]);
  });

  test('of one column is not forced on another that shows the opposite', async () => {
    const source = csv({ columns: { price: decimal(), kg: decimal() } });
    await expect(values(source, 'price;kg\n2,50;1.250\n3,50;2.375\n4,50;0.125')).rejects.toThrow(
      `line 2: column "kg" has '1.250'. Its other cells have a decimal point, but other columns have a decimal comma.`,
    );
  });

  test("of a column comes before the file's", async () => {
    const source = csv({ columns: { price: decimal(), kg: decimal('.') }, decimalMark: ',' });
    expect(await values(source, 'price;kg\n1.250;1.250')).toEqual([{ price: '1250', kg: '1.250' }]);
  });

  test("goes with a workbook's failed number into its rejects file", async () => {
    const source = xlsx({ columns: { v: integer() } });
    const failed = await rejects(await read(source, workbook({ S: [['v'], [1.234]] })));
    await expect(values(source, failed)).rejects.toThrow('should have a decimal point');
  });

  test('the file is read once if its first rows settle everything', async () => {
    async function opensOf(cell) {
      let opens = 0;
      const bytes = Buffer.from(fileOf(times(200_000, cell)));
      async function* open() {
        opens++;
        for (let at = 0; at < bytes.length; at += 65_536) yield bytes.subarray(at, at + 65_536);
      }
      await load(csv({ columns: { v: decimal() } }), '', { open });
      return opens;
    }
    expect((await opensOf('7')) - (await opensOf('7.5'))).toBe(1);
  });
});

test.each([
  [decimal(), '$9.99', '9.99'],
  [decimal(), '£1,200.00', '1200.00'],
  [decimal(), '1.200,50 €', '1200.50'],
  [decimal(), 'EUR 12', '12'],
  [decimal(), '12.5USD', '12.5'],
  [decimal(), 'R$ 1.200,00', '1200.00'],
  [decimal(), 'Rs.500', '500'],
  [decimal(), '$.50', '0.50'],
  [decimal(), '-$5.00', '-5.00'],
  [decimal(), '$-5.00', '-5.00'],
  [decimal(), '(123.45)', '-123.45'],
  [decimal(), '($1,200.00)', '-1200.00'],
  [decimal(), '$ (7.50)', '-7.50'],
  [decimal(), '1.200,00-', '-1200.00'],
  [integer(), '£512', 512],
  [integer(), '(12)', -12],
  [decimal(), '12,-', FAILS],
  [decimal(), '(-5)', FAILS],
  [decimal(), '(5', FAILS],
  [decimal(), '-5-', FAILS],
  [decimal(), '5 M€', FAILS],
  [decimal(), '$5k', FAILS],
  [decimal(), '5 kg', FAILS],
  [decimal(), '$5 EUR', FAILS],
  [decimal(), '80%', FAILS],
  [decimal({ percent: 'fraction' }), '80%', '0.80'],
  [decimal({ percent: 'fraction', mark: ',' }), '-2,5 %', '-0.025'],
  [integer({ percent: 'number' }), '80%', 80],
  [integer(), '4.00638E+12', FAILS],
  [integer(), '4.01E+12', FAILS],
  [integer(), '-4e+12', FAILS],
  [integer(), '4.006381333931E+12', 4006381333931],
  [text(), '="00123"', '00123'],
  [text(), '="5"" nail"', '5" nail'],
  [text(), '="a"&"b"', '="a"&"b"'],
  [text(), '=1+1', '=1+1'],
  [integer(), '="00123"', 123],
  [date(), '="25/03/2030"', '2030-03-25'],
  [optional(text()), '=""', null],
  [optional(text()), 'NA', 'NA'],
  [integer(), 'NULL', FAILS],
])('%j reads %j as %s', async (declared, cell, expected) => {
  expect(await column(declared, [cell])).toEqual([expected]);
});

test('a formula that keeps zeros is also read without quotes around it', async () => {
  expect(await values(csv({ columns: { zip: text() } }), 'n,zip\n1,="00123"')).toEqual([{ zip: '00123' }]);
});

describe('a column has one currency', () => {
  test('two fail the load, unless one is named', async () => {
    await expect(column(decimal(), ['$5', '7', '€5'])).rejects.toThrow(/line 4: .*both \$ and €.*currency: '\$'/);
    expect(await column(decimal(), ['$5', '7', '€5'], { currency: '€' })).toEqual([FAILS, '7', '5']);
  });

  test('each column has its own', async () => {
    const source = csv({ columns: { a: decimal(), b: decimal() } });
    expect(await values(source, 'a,b\n$5,€4')).toEqual([{ a: '5', b: '4' }]);
  });

  test('another one after the first thousand rows fails its record', async () => {
    expect(await messageOf(decimal(), ...times(1000, '$5'), '€5')).toContain("The column's currency is $.");
    expect(await messageOf(decimal(), ...times(1000, '5'), '€5')).toContain("currency: '€'");
  });
});

test('a percentage names the option that reads it', async () => {
  expect(await messageOf(decimal(), '80%')).toMatch(
    /0\.80 with .*percent: 'fraction', and 80 with .*percent: 'number'/,
  );
  expect(await column(decimal(), ['80%'], { percent: 'fraction' })).toEqual(['0.80']);
});

describe('nulls', () => {
  test.each([integer(), decimal(), date(), timestamp(), boolean()])(
    'the usual words are null in an optional %j',
    async (type) => {
      expect(await column(optional(type), ['NULL', 'null', 'NA', 'N/A', 'n/a', '\\N', 'none'])).toEqual([
        ...times(6, null),
        FAILS,
      ]);
    },
  );

  test('the option holds for every type, and for columns that are not declared', async () => {
    const nulls = ['NA', '-9.999'];
    expect(await column(optional(text()), ['NA', 'NULL'], { nulls })).toEqual([null, 'NULL']);
    expect(await column(optional(decimal()), ['-9.999', '5'], { nulls })).toEqual([null, '5']);
    expect(await column(text(), ['NA'], { nulls })).toEqual(['EMPTY_VALUE']);
    expect(await values(csv({ nulls }), 'a,b\nNA, x')).toEqual([{ a: null, b: ' x' }]);
  });
});

describe('dates with two-digit years', () => {
  test.each(['/', '.', '-'])('are refused where the year could be first, with %s', async (separator) => {
    const cells = ['24/03/15', '24/03/16', '24/11/02'].map((cell) => cell.replaceAll('/', separator));
    await expect(column(date(), cells)).rejects.toThrow("date('DMY') or date('YMD')");
    expect(await column(date(), cells, { dateOrder: 'YMD' })).toEqual(['2024-03-15', '2024-03-16', '2024-11-02']);
  });

  test('are read where one cell rules that out, however late', async () => {
    expect((await column(date(), [...times(1500, '24/03/15'), '24/03/99']))[0]).toBe('2015-03-24');
    expect(await column(date(), ['24/03/15', '99/03/15'])).toEqual(['2024-03-15', '1999-03-15']);
    expect(await column(timestamp(), ['6/9/17 10:00', '5/13/17 9:30 PM'])).toEqual([
      '2017-06-09T10:00:00',
      '2017-05-13T21:30:00',
    ]);
  });

  test.each(['31/04/24', '32/01/24'])('the mistake %s does not put the year first', async (mistake) => {
    await expect(column(date(), ['24/03/15', mistake])).rejects.toThrow('do not show');
    expect(await column(date('DMY'), ['24/03/15', mistake])).toEqual(['2015-03-24', FAILS]);
  });

  test('a late one that reads the same with day or month first still depends on the order', async () => {
    const results = await column(date(), [...times(1000, '2030-01-01'), '03/03/24', '3/3/24']);
    expect(results.slice(-2)).toEqual([FAILS, '2024-03-03']);
  });

  test('fail if they are over twenty years ahead, unless the century is given', async () => {
    const cells = ['16-07-50', '16-07-57', '16-Jul-57', '16-07-85'];
    expect(await column(date(), cells)).toEqual(['2050-07-16', FAILS, FAILS, '1985-07-16']);
    const born = ['1950-07-16', '1957-07-16', '1957-07-16', '1985-07-16'];
    expect(await column(date({ century: 1930 }), cells)).toEqual(born);
    expect(await column(date(), cells, { century: 1930 })).toEqual(born);
    expect(await messageOf(date(), '16-07-57')).toMatch(/could be 1957 or 2057.*century: 1950/);
  });

  test('are judged from the year of the load, also by a later worker or retry', async () => {
    const source = csv({ columns: { v: date('DMY') } });
    const loading = await load(source, fileOf(['16-07-51']));
    vi.setSystemTime(new Date('2031-01-01'));
    const [{ fault, raw }] = await decodeAll(loading);
    expect(fault.type).toBe(FAILS);
    expect(decoderFor(source.relayout(loading.layout, [raw])).reread([raw]).unreadable.size).toBe(1);
    expect(await column(date('DMY'), ['16-07-51'])).toEqual(['2051-07-16']);
  });
});

test.each([
  [() => csv({ nulls: 'NULL' }), "nulls must be a list of texts, such as ['NULL', 'NA']"],
  [() => xlsx({ century: 19 }), 'century must be the first of a hundred years'],
  [() => decimal({ currency: 'euro' }), "currency must be a currency's sign or code"],
  [() => decimal({ percent: true }), "percent must be 'fraction'"],
  [() => date({ oder: 'DMY' }), 'there is no option "oder"'],
])('a wrong option is refused as the job loads: %#', (declare, message) => {
  expect(declare).toThrow(message);
});

describe('whatever a file holds, its cells are read right, fail or are refused', () => {
  async function neverWrong(declared, cells, expected, padding) {
    const results = await column(declared, [...times(padding, ''), ...cells]).catch((error) => {
      expect(error.kind).toBe('input');
      return times(cells.length, FAILS);
    });
    const own = results.slice(-cells.length);
    expect(own).toEqual(expected.map((value, at) => (own[at] === FAILS ? FAILS : value)));
    return own.includes(FAILS) ? 0 : 1;
  }
  const padding = fc.constantFrom(0, 0, 0, 999, 1100);

  test('amounts', async () => {
    const amount = fc.tuple(fc.nat(3), fc.nat(999_999), fc.constantFrom('', '', '5', '25', '125'), fc.boolean());
    const style = fc.tuple(
      fc.constantFrom('.,', ',.', '. ', ', ', '.', ','),
      fc.constantFrom('#', '$#', '# €'),
      fc.constantFrom('-#', '(#)', '#-'),
    );
    let whole = 0;
    for (const [amounts, [[mark, group = ''], unit, minus], rows] of fc.sample(
      fc.tuple(fc.array(amount, { minLength: 1, maxLength: 4 }), style, padding),
      { seed: 1, numRuns: 200 },
    )) {
      const parts = amounts.map(([cut, digits, fraction, negative]) => [
        String(Math.floor(digits / 10 ** cut)),
        fraction,
        negative,
      ]);
      const cells = parts.map(([digits, fraction, negative]) => {
        const number = digits.replace(/\B(?=(\d{3})+$)/g, group) + (fraction && mark + fraction);
        return unit.replace('#', () => (negative ? minus.replace('#', number) : number));
      });
      const expected = parts.map(
        ([digits, fraction, negative]) => `${negative ? '-' : ''}${digits}${fraction && `.${fraction}`}`,
      );
      whole += await neverWrong(optional(decimal()), cells, expected, rows);
    }
    expect(whole).toBeGreaterThan(120);
  });

  test('dates', async () => {
    const day = fc
      .integer({ min: 0, max: 25_000 })
      .map((days) => new Date(days * 86_400_000).toISOString().slice(0, 10));
    const style = fc.tuple(
      fc.constantFrom('DMY', 'MDY', 'YMD'),
      fc.constantFrom('/', '.', '-'),
      fc.boolean(),
      fc.boolean(),
    );
    let whole = 0;
    for (const [days, [order, separator, shortYear, padded], rows] of fc.sample(
      fc.tuple(fc.array(day, { minLength: 1, maxLength: 5 }), style, padding),
      { seed: 1, numRuns: 200 },
    )) {
      const cells = days.map((iso) => {
        const [Y, M, D] = iso.split('-');
        const fields = { Y: shortYear ? Y.slice(2) : Y, M: padded ? M : Number(M), D: padded ? D : Number(D) };
        return [...order].map((field) => fields[field]).join(separator);
      });
      whole += await neverWrong(optional(date()), cells, days, rows);
    }
    expect(whole).toBeGreaterThan(80);
  });
});
