import fc from 'fast-check';
import { expect, test } from 'vitest';
import { copyValue, findUnstorable, pack, unpack } from '../src/index.ts';

test('a copy equals what a block would give back, and shares nothing with the original', () => {
  const leaves = [
    fc.string(),
    fc.double(),
    fc.constantFrom(-0, null, undefined, true),
    fc.bigInt(),
    fc.date(),
    fc.uint8Array(),
  ];
  const objectsIn = (value) =>
    typeof value === 'object' && value !== null ? [value, ...Object.values(value).flatMap(objectsIn)] : [];
  const property = fc.property(fc.anything({ values: leaves, withNullPrototype: true }), (value) => {
    fc.pre(!findUnstorable(value, 'value'));
    const copy = copyValue(value);
    expect(copy).toEqual(unpack(Buffer.from(pack(value))));
    expect(objectsIn(copy).filter((object) => objectsIn(value).includes(object))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
