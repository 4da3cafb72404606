import { describe, expect, test } from 'vitest';
import { decimal, integer, optional, text, timestamp, xlsx } from '../src/index.ts';
import { values } from './read.ts';
import { workbook } from './workbook.ts';

const sheetOf = (cells, options?) => workbook({ Sheet1: [['v'], ...cells.map((cell) => [cell])] }, options);
const iso = (value, format) => ({ type: 'd', xml: `<v>${value}</v>`, format });
const formula = (result, type = 'n') => ({ type, xml: `<f>A2*B2</f><v>${result}</v>` });

test.each([
  [{ type: 'inlineStr', xml: '<v>12</v><is><t>12</t></is>' }, '12'],
  [{ type: 'inlineStr', xml: '<is><t>0012</t></is><v>12</v>' }, '0012'],
  [{ type: 'inlineStr', xml: '<v>only</v>' }, 'only'],
  [{ type: 'str', xml: '<v>a</v><is><t>a</t></is>' }, 'a'],
  [['00000\\-0000', 20351234], '02035-1234'],
  [['000"-"00"-"0000', 12345678], '012-34-5678'],
  [['00000;@', 1067], '01067'],
  [['[$-409]00000', '1067.0'], '01067'],
  [['[<=99999]00000;00000\\-0000', 2035], '02035'],
  [['[<=99999]00000;00000\\-0000', 20351234], '02035-1234'],
  [['0#" "##" "##" "##" "##', 612345678], '06 12 34 56 78'],
  [['"INV-"0000', 123456], 'INV-123456'],
  [['00000', 1.5], '1.5'],
  [['00 "kg"', 5], '5'],
  [['#\\ ##0', 1234], '1234'],
  [['00.00', 5], '5'],
  [['#,##0.00 USD', 47546], '47546'],
  [['0%', 0.8], '0.8'],
  [['h:mm', 47484.5], '2030-01-01T12:00:00'],
  [['time', 47484.5], '2030-01-01T12:00:00'],
  [['h:mm', 0.5], '12:00:00'],
  [['mm:ss.00', 0.5], '12:00:00'],
  [['[h]:mm', 1000.5], '24012:00:00'],
  [iso('2030-01-16T15:59:59.99999979045242400', 'datetime'), '2030-01-16T16:00:00'],
  [iso('2030-01-16T23:59:59.9999999', 'date'), '2030-01-17'],
  [iso('2030-01-16', 'date'), '2030-01-16'],
  [iso('2030-01-16T16:00:00.250Z', 'datetime'), '2030-01-16T16:00:00.250Z'],
  [iso('08:29:59.99999999999680', 'time'), '08:30:00'],
  [iso('1899-12-30T08:30:00', 'time'), '08:30:00'],
])('%j arrives as %s', async (cell, expected) => {
  expect(await values(xlsx(), sheetOf([cell]))).toEqual([{ v: expected }]);
});

test('a declared column takes what it needs of a formatted number', async () => {
  const read = async (v, cell) => (await values(xlsx({ columns: { v } }), sheetOf([cell])))[0].v;
  expect(await read(text(), ['00000\\-0000', 20351234])).toBe('02035-1234');
  expect(await read(integer(), ['00000\\-0000', 20351234])).toBe(20351234);
  expect(await read(decimal(), ['0.0%', 0.075])).toBe('0.075');
  expect(await read(decimal({ percent: 'fraction' }), ['0.0%', 0.075])).toBe('0.075');
  expect(await read(decimal({ percent: 'number', mark: ',' }), ['0.0%', 0.075])).toBe('7.5');
  expect(await read(timestamp(), iso('2030-01-16T15:59:59.99999979045242400', 'datetime'))).toBe('2030-01-16T16:00:00');
});

test('an error value fails its record in a declared column only, unless it is among the nulls', async () => {
  const file = workbook({
    Sheet1: [
      ['name', 'n', 'other'],
      [formula('#N/A', 'e'), 1, 'x'],
      ['Bo', formula('#REF!', 'e'), 'x'],
      ['#N/A', 3, formula('#DIV/0!', 'e')],
    ],
  });
  const columns = { name: optional(text()), n: optional(integer()) };
  expect(await values(xlsx({ columns }), file)).toEqual([
    'Line 2: column "name" holds the error #N/A. Correct its formula.',
    'Line 3: column "n" holds the error #REF!. Correct its formula.',
    { name: '#N/A', n: 3 },
  ]);
  expect((await values(xlsx({ columns, nulls: ['#N/A'] }), file))[0]).toEqual({ name: null, n: 1 });
});

describe('formulas', () => {
  const fullCalcOnLoad = true;

  test.each([[formula(0)], [formula('', 'str')]])('that were never calculated fail the load: %j', async (cell) => {
    await expect(values(xlsx(), sheetOf([5, cell, cell], { fullCalcOnLoad }))).rejects.toThrow(
      'row 3: a formula here has never been calculated',
    );
  });

  test('that give text but have no stored result fail the load', async () => {
    await expect(values(xlsx(), sheetOf([{ type: 'str', xml: '<f>A1</f>' }]))).rejects.toThrow('no stored result');
  });

  test('may give zero where the workbook has been calculated', async () => {
    expect(await values(xlsx(), sheetOf([formula(0)]))).toEqual([{ v: '0' }]);
    expect(await values(xlsx(), sheetOf([formula(0), formula(6)], { fullCalcOnLoad }))).toEqual([
      { v: '0' },
      { v: '6' },
    ]);
  });

  test('on another sheet do not matter', async () => {
    const file = workbook({ Summary: [['total'], [formula(0)]], Data: [['v'], [1]] }, { fullCalcOnLoad });
    expect(await values(xlsx({ columns: { v: integer() } }), file)).toEqual([{ v: 1 }]);
  });
});

test('a sheet is visible unless it is said to be hidden', async () => {
  expect(await values(xlsx(), sheetOf([1], { state: 'show' }))).toEqual([{ v: '1' }]);
  await expect(values(xlsx(), sheetOf([1], { state: 'veryHidden' }))).rejects.toThrow('every sheet is hidden');
});
