import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { workbook } from '../../packages/connectors/formats/test/workbook.ts';

const sales = readFileSync(new URL('../../examples/sales/data/sales.csv', import.meta.url), 'utf8');
// With an accent, so that the encoding matters.
const [header, ...rows] = sales
  .replace('Tuvalu', 'Côte d’Ivoire')
  .trim()
  .split(/\r?\n/)
  .map((line) => line.split(','));
const table = [header, ...rows];

const write = (lines, delimiter = ',', lineEnd = '\n') =>
  lines.map((cells) => cells.join(delimiter) + lineEnd).join('');
const mapCells = (change) => [header, ...rows.map((cells) => cells.map(change))];
const mapAmounts = (change) => mapCells((cell) => (/^\d+\.\d+$/.test(cell) ? change(cell) : cell));
const mapDates = (change) => mapCells((cell) => (cell.includes('/') ? change(...cell.split('/').map(Number)) : cell));
const grouped = (amount, mark) => amount.replace(/\B(?=(\d{3})+[.,])/g, mark);
const plain = write(table);
const serial = (month, day, year) => Date.UTC(year, month - 1, day) / 86_400_000 + 25_569;

/** The sales file as people save it: `[form, content, { name, encoding }?]`. */
export const FORMS = [
  ['plain', plain],
  ['semicolons', write(table, ';')],
  ['tabs', write(table, '\t')],
  ['pipes', write(table, '|')],
  ['a sep= line', `sep=;\n${write(table, ';')}`],
  ['CRLF', write(table, ',', '\r\n')],
  ['CR', write(table, ',', '\r')],
  ['mixed line ends', table.map((cells, n) => write([cells], ',', ['\n', '\r\n', '\r'][n % 3])).join('')],
  ['a BOM and quotes', `\uFEFF${write(table.map((cells) => cells.map((cell) => `"${cell}"`)))}`],
  ['empty rows and bare separators', write(table, ',', `\n\n${','.repeat(13)}\n`)],
  ['a trailing separator', write(table, ',', ',\n')],
  ['title rows', `Sales, all regions\nExported,2030-03-04\n\n${plain}`],
  [
    'columns reversed, in other spelling',
    write([header.map((name) => ` ${name.toUpperCase()}`), ...rows].map((cells) => cells.toReversed())),
  ],
  [
    'repeated and blank names, bare quotes',
    write([['', 'Note', 'Note', ...header], ...rows.map((cells) => ['x', '5" nail', '', ...cells])]),
  ],
  ['thousands commas', write(mapAmounts((amount) => `"${grouped(amount, ',')}"`))],
  [
    'decimal commas and thousands points',
    write(
      mapAmounts((amount) => grouped(amount.replace('.', ','), '.')),
      ';',
    ),
  ],
  ['exponents', write(mapAmounts((amount) => Number(amount).toExponential()))],
  ['day-first dates', write(mapDates((month, day, year) => `${day}.${month}.${year}`))],
  [
    'month names',
    write(mapDates((month, day, year) => new Date(Date.UTC(year, month - 1, day)).toUTCString().slice(5, 16))),
  ],
  ['UTF-16', Buffer.from(`\uFEFF${write(table, '\t')}`, 'utf16le')],
  ['Windows-1252', Buffer.from(plain.replace('’', '\x92'), 'latin1'), { encoding: 'windows-1252' }],
  ['gzip', gzipSync(plain), { name: 'sales.csv.gz' }],
  [
    'a workbook',
    workbook({
      Sales: mapCells((cell) =>
        cell.includes('/') ? ['date', serial(...cell.split('/').map(Number))] : Number(cell) || cell,
      ),
    }),
    { name: 'sales.xlsx' },
  ],
];
