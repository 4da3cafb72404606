import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textOf } from '../../../core/src/index.ts';
import { QuoteJudge } from '../src/csv/quotes.ts';
import { rowSorter } from '../src/csv/row-kinds.ts';
import { RowReader } from '../src/csv/rows.ts';
import { CsvScanner } from '../src/csv/scanner.ts';
import { csv } from '../src/index.ts';
import { cutSlices } from '../src/input/cut.ts';
import { refuser } from '../src/problems.ts';
import { read, rejects, values } from './read.ts';

const seed = 5;
const textFrom = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength, size: 'max' });
const isBlankRow = (row) => [...row.join('')].every((character) => character <= ' ');
const limits = fc.record({ bytes: fc.integer({ min: 1, max: 60 }), records: fc.integer({ min: 1, max: 6 }) });

const rowsOf = (reader) => {
  const rows = [];
  while (reader.nextRecord()) rows.push({ cells: [...reader.cells], line: reader.line });
  return rows;
};
const numRuns = Number(process.env.PROPERTY_RUNS ?? 3000);

test('the row reader agrees with csv-parse on any text, apart from spaces beside a quote and byte order marks', () => {
  const anyText = textFrom([...'aab,,;""\n\r \t\0é🍵\uFEFF', '\r\n', '","', ', "'], 40);
  const dialects = fc.constantFrom({ delimiter: ',' }, { delimiter: '\t' }, { delimiter: ',', spaced: true });
  const property = fc.property(anyText, dialects, (text, dialect) => {
    const { delimiter, spaced } = dialect;
    let parsed = [];
    try {
      parsed = parse(text, {
        delimiter: spaced ? [`${delimiter} `, delimiter] : delimiter,
        record_delimiter: ['\r\n', '\n', '\r'],
        relax_quotes: true,
        relax_column_count: true,
      });
    } catch {
      return;
    }
    const expected = parsed.filter((cells) => !isBlankRow(cells));
    for (const rules of / "|" |\uFEFF/.test(text) ? [undefined] : [undefined, 2]) {
      expect(rowsOf(new RowReader(text, { ...dialect, rules })).map(({ cells }) => cells)).toEqual(expected);
    }
  });
  fc.assert(property, { seed, numRuns });
});

test('the scanner finds the rows that the row reader finds, in any text and dialect, however it is cut', async () => {
  const anyText = textFrom([...`aab,,||""'\n\n\r  \\#\0§🍵\uFEFF`, '\r\n', '","', ', "', '" ,'], 40);
  const dialects = fc.record(
    {
      rules: fc.constant(2),
      delimiter: fc.constantFrom(',', ',', '||', '§', ' ', ' | ', ', '),
      quote: fc.constantFrom('"', "'", false),
      escape: fc.constantFrom('\\', '"'),
      comment: fc.constantFrom('#', '# '),
    },
    { requiredKeys: ['rules', 'delimiter'] },
  );
  const sizes = fc.integer({ min: 1, max: 9 });
  const property = fc.asyncProperty(anyText, dialects, limits, sizes, async (text, dialect, limit, size) => {
    const bytes = Buffer.from(text);
    async function scan(chunkSize) {
      const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, n) =>
        bytes.subarray(n * chunkSize, (n + 1) * chunkSize),
      );
      const refuse = refuser(undefined);
      const sort = rowSorter(dialect, { firstLine: 1 }, () => {}, refuse);
      const scanner = new CsvScanner(dialect, sort, new QuoteJudge(dialect, { names: ['a', 'b'] }, 1, refuse), refuse);
      const rows = [];
      try {
        for await (const slice of cutSlices(chunks, scanner, limit)) {
          const found = rowsOf(new RowReader(textOf(slice.bytes), dialect, slice.line));
          expect(found).toHaveLength(slice.count);
          expect(slice.count).toBeLessThanOrEqual(limit.records);
          rows.push(...found);
        }
      } catch (error) {
        if (error.name !== 'UserError') throw error;
        return error.message;
      }
      expect(rows).toEqual(rowsOf(new RowReader(text, dialect)));
      return rows;
    }
    expect(await scan(size)).toEqual(await scan(1000));
  });
  await fc.assert(property, { seed, numRuns });
});

const cell = textFrom([...`ab1,;|\t"\n\r '=-+@é茶🍵`], 5);
const tables = fc.integer({ min: 2, max: 5 }).chain((width) =>
  fc.record({
    names: fc.constant(['id', 'name', 'city', 'note', 'größe'].slice(0, width)),
    rows: fc.array(
      fc.array(cell, { minLength: width, maxLength: width }).filter((row) => !isBlankRow(row)),
      { maxLength: 8 },
    ),
  }),
);
const dialects = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  lineEnds: fc.array(fc.constantFrom('\n', '\r\n', '\r', '\n\n'), { minLength: 1, maxLength: 3 }),
  quoteAll: fc.boolean(),
  trailing: fc.boolean(),
  sepLine: fc.boolean(),
  title: fc.boolean(),
  encoding: fc.constantFrom('utf8', 'utf8 with BOM', 'utf16le'),
});

function write({ names, rows }, { delimiter, lineEnds, quoteAll, trailing, sepLine, title, encoding }) {
  const field = (value) =>
    quoteAll || /^ *"|[\r\n]/.test(value) || value.includes(delimiter) ? `"${value.replaceAll('"', '""')}"` : value;
  const lines = [names, ...rows].map(
    (row, n) => row.map(field).join(delimiter) + (trailing ? delimiter : '') + lineEnds[n % lineEnds.length],
  );
  const text = (sepLine ? `sep=${delimiter}\n` : '') + (title ? 'Monthly report\n\n' : '') + lines.join('');
  return encoding === 'utf8' ? Buffer.from(text) : Buffer.from(`\uFEFF${text}`, encoding.split(' ')[0]);
}

/** A field of several lines that could each be a row is read only when the quote is stated. */
async function readStating(content, options) {
  return read(csv(), content, options).catch((error) => {
    expect(error.message).toContain('could also be a row of its own');
    return read(csv({ quote: '"' }), content, options);
  });
}

const asObjects = ({ names, rows }) => rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])));

test('any table, in any dialect and cut at any size, reads back equal', async () => {
  const property = fc.asyncProperty(
    tables,
    dialects,
    limits,
    fc.integer({ min: 1, max: 300 }),
    async (table, dialect, limit, chunk) => {
      const records = await readStating(write(table, dialect), { limits: limit, chunk });
      expect(records.map(({ payload, fault }) => fault ?? payload)).toEqual(asObjects(table));
    },
  );
  await fc.assert(property, { seed, numRuns: Number(process.env.PROPERTY_RUNS ?? 1000) });
});

test('any table written as failed records reads back equal', async () => {
  const property = fc.asyncProperty(tables, dialects, async (table, dialect) => {
    expect(await values(csv(), await rejects(await readStating(write(table, dialect))))).toEqual(asObjects(table));
  });
  await fc.assert(property, { seed, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) });
});
