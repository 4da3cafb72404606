import fc from 'fast-check';
import { parse as parseArray } from 'postgres-array';
import { expect, test } from 'vitest';
import { copyAsArrays } from '../src/sinks/copy-arrays.ts';
import { payloadsAsCopy, payloadsOf } from '../src/sinks/copy-data.ts';

const tableOf = (kinds) => ({
  takesCopy: true,
  columns: Object.entries(kinds).map(([name, kind]) => ({ name, kind })),
});
const unit = fc.constantFrom('a', '1', '\\', '\t', '\n', '\r', '\\N', 'NULL', '"', ',', '}', 'é', '🍵', 'x'.repeat(70));
const text = fc.option(fc.string({ unit }));
const rowsOf = (fields) => fc.array(fc.record(fields, { noNullPrototype: true }), { minLength: 1 });

test('payloads come back from their COPY data as they were', () => {
  const table = tableOf({ note: 'text', amount: 'decimal', day: 'date', doc: 'json' });
  const payloads = rowsOf({
    Note: text,
    amount: fc.oneof(fc.double(), fc.bigInt(), fc.constantFrom('1.50', '', null)),
    day: fc.constantFrom('2030-04-03', new Date(5), ''),
    doc: fc.constantFrom({ list: [1] }, '{}', false),
  });
  fc.assert(
    fc.property(payloads, (given) => void expect(payloadsOf(payloadsAsCopy(table, given))).toEqual(given)),
    { seed: 1 },
  );
});

test('the arrays for an upsert hold the cells of the COPY data', () => {
  const property = fc.property(rowsOf({ a: text, b: text }), (rows) => {
    const arrays = copyAsArrays(payloadsAsCopy(tableOf({ a: 'text', b: 'text' }), rows));
    expect(arrays.map((bytes) => parseArray(bytes.toString()))).toEqual([
      rows.map(({ a }) => a),
      rows.map(({ b }) => b),
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
