import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bundle, sliceBlock, unbundle } from '../src/index.ts';

const piece = fc.record({
  count: fc.integer({ min: 1, max: 50 }),
  bytes: fc.uint8Array({ minLength: 1 }),
  gap: fc.nat(1),
});

test('bundling and unbundling gives the same blocks, and never joins ranges of the input that do not touch', () => {
  const property = fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), fc.boolean(), (pieces, located) => {
    let [index, offset] = [1, 0];
    const blocks = pieces.map(({ count, bytes, gap }) => {
      const slice = sliceBlock({ bytes: Buffer.from(bytes), count, line: index + 1 }, index);
      const block = { ...slice, inputStart: located ? offset + gap : undefined };
      index += count;
      offset += gap + bytes.length;
      return block;
    });
    const bundles = bundle(blocks);
    const input = Buffer.concat(pieces.flatMap(({ bytes, gap }) => [Buffer.alloc(gap), bytes]));
    const stored = bundles.map((block) =>
      located && block.parts ? { ...block, body: input.subarray(block.inputStart) } : block,
    );
    expect(stored.flatMap(unbundle)).toEqual(blocks);
    expect(bundles.reduce((sum, { count }) => sum + count, 0)).toBe(index - 1);
    if (!located) expect(bundles).toHaveLength(Math.ceil(blocks.length / 16));
  });
  fc.assert(property, { seed: 1 });
});
