import { expect, test } from 'vitest';
import { loadRecords, RECORDS_LAYOUT } from '../../../core/src/index.ts';
import { decodeAll, decoderFor } from './read.ts';

const LIMITS = { bytes: 1 << 18, records: 1000 };

async function slicesOf(records, limits) {
  const slices = [];
  for await (const slice of loadRecords(records, { ...LIMITS, ...limits }).slices) slices.push(slice);
  return slices;
}

test('values survive', async () => {
  const items = [
    { at: new Date(5), id: 2n ** 70n, bytes: Buffer.from('ab'), list: [null, undefined, 'a\0'] },
    1,
    null,
    undefined,
  ];
  const records = await decodeAll(loadRecords(items, LIMITS));
  expect(records.map(({ payload }) => payload)).toEqual(items);
  expect(records.map(({ input }) => input)).toEqual(items);
});

test('an item is taken as it was when it was yielded', async () => {
  function* reusing() {
    const item = { nested: { n: 0 }, bytes: Buffer.alloc(1) };
    while (item.nested.n++ < 2) {
      item.bytes[0]++;
      yield item;
    }
  }
  expect((await decodeAll(loadRecords(reusing(), LIMITS))).map(({ payload }) => payload)).toEqual([
    { nested: { n: 1 }, bytes: Buffer.from([1]) },
    { nested: { n: 2 }, bytes: Buffer.from([2]) },
  ]);
});

test('the raw form is untouched by changes to the payload or the input', async () => {
  const decoder = decoderFor(RECORDS_LAYOUT);
  const rows = decoder.decode((await slicesOf([{ tags: ['a'] }]))[0]);
  rows.payloads[0].tags.push('b');
  decoder.input(rows.raw(0)).tags.push('c');
  expect(decoder.reread([rows.raw(0)]).payloads).toEqual([{ tags: ['a'] }]);
});

test('an item that cannot be stored fails alone, names its field, and fails again when read again', async () => {
  const circular = { id: 3 };
  circular.self = circular;
  const records = await decodeAll(loadRecords([{ id: 1, tags: new Set() }, { id: 2 }, circular], LIMITS));
  expect(records.map(({ input, fault }) => [input.id, fault?.type])).toEqual([
    [1, 'UNSUPPORTED_VALUE'],
    [2, undefined],
    [3, 'UNSUPPORTED_VALUE'],
  ]);
  expect(records[0].fault.message).toContain('record.tags is a Set');
  expect(decoderFor(RECORDS_LAYOUT).reread([records[0].raw]).unreadable.get(0)).toEqual(records[0].fault);
});

test('slices keep to both limits', async () => {
  const counts = async (limits) => (await slicesOf(Array(5).fill('x'.repeat(100)), limits)).map(({ count }) => count);
  expect(await counts({ records: 3 })).toEqual([3, 2]);
  expect(await counts({ bytes: 150 })).toEqual([2, 2, 1]);
  expect(await slicesOf([])).toEqual([]);
});
