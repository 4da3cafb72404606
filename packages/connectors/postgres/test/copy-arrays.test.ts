import fc from 'fast-check';
import { parse as parseArray } from 'postgres-array';
import { expect, test } from 'vitest';
import { payloadsAsText } from '../../sql/src/sinks/text-rows.ts';
import { copyAsArrays } from '../src/tables/copy-arrays.ts';

const tableOf = (kinds) => ({
  takesText: true,
  columns: Object.entries(kinds).map(([name, kind]) => ({ name, kind })),
});
const unit = fc.constantFrom('a', '1', '\\', '\t', '\n', '\r', '\\N', 'NULL', '"', ',', '}', 'é', '🍵', 'x'.repeat(70));
const text = fc.option(fc.string({ unit }));
const rowsOf = (fields) => fc.array(fc.record(fields, { noNullPrototype: true }), { minLength: 1 });

test('the arrays for an upsert hold the cells of the COPY data', () => {
  const property = fc.property(rowsOf({ a: text, b: text }), (rows) => {
    const arrays = copyAsArrays(payloadsAsText(tableOf({ a: 'text', b: 'text' }), rows));
    expect(arrays.map((bytes) => parseArray(bytes.toString()))).toEqual([
      rows.map(({ a }) => a),
      rows.map(({ b }) => b),
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
