import { expect, test } from 'vitest';
import { originalsOf, unpack } from '../src/index.ts';

test("a stored row gets its source's text back, in a form that a spread keeps", () => {
  const [row] = unpack(
    Buffer.from('1AEAkpHUckCRo2RvY6MxMjORk5EAkdRyQZSkbmFtZaRraW5kpWFycmF5pHRleHSjZG9jpWpzb25iwqUiMTIzIsM=', 'base64'),
  );
  expect(Object.entries(row)).toEqual([['doc', '123']]);
  expect(originalsOf({ ...row })).toEqual([{ name: 'doc', kind: 'jsonb', array: false, text: '"123"' }]);
});
