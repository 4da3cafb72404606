import { type Block, ENCODING, type Part } from './block.ts';

/**
 * A transaction has a fixed cost, so it should cover many records. But records that are in memory together outlive
 * young collections, so few should be decoded at a time. A bundle is one block made of several that stay apart.
 */
const BUNDLE_BYTES = 2 * 1024 * 1024;
const BUNDLE_PARTS = 16;

/**
 * Joins neighbours that wait at the same place, for storing. A bundle's records are in input order.
 * One that points into the input gets no body.
 */
export function bundle<T extends Block>(blocks: readonly T[]): T[] {
  const groups: { blocks: T[]; bytes: number }[] = [];
  for (const block of blocks.toSorted((a, b) => a.step - b.step)) {
    const group = groups.at(-1);
    if (
      group &&
      group.bytes < BUNDLE_BYTES &&
      group.blocks.length < BUNDLE_PARTS &&
      follows(group.blocks.at(-1) as T, block)
    ) {
      group.blocks.push(block);
      group.bytes += block.body.length;
    } else {
      groups.push({ blocks: [block], bytes: block.body.length });
    }
  }
  return groups.map((group) => join(group.blocks));
}

function follows(last: Block, next: Block): boolean {
  const inputEnd = last.inputStart === undefined ? undefined : last.inputStart + last.body.length;
  return next.step === last.step && next.firstIndex > last.lastIndex && next.inputStart === inputEnd;
}

function join<T extends Block>(blocks: T[]): T {
  const first = blocks[0] as T;
  if (blocks.length === 1) return first;
  return {
    ...first,
    encoding: ENCODING.bundle,
    lastIndex: (blocks.at(-1) as T).lastIndex,
    count: blocks.reduce((sum, { count }) => sum + count, 0),
    body: Buffer.concat(first.inputStart === undefined ? blocks.map(({ body }) => body) : []),
    parts: blocks.map(
      ({ encoding, firstIndex, lastIndex, count, line, body }): Part => ({
        encoding,
        firstIndex,
        lastIndex,
        count,
        line,
        length: body.length,
      }),
    ),
  };
}

/** The blocks that a bundle was made of. Any other block is its own only part. */
export function unbundle(block: Block): Block[] {
  const { step, stage, verb, body, inputStart, parts } = block;
  let end = 0;
  return (parts ?? [{ ...block, length: body.length }]).map(
    ({ encoding, firstIndex, lastIndex, count, line, length }) => {
      const start = end;
      end += length;
      const place = { step, stage, verb, inputStart: inputStart === undefined ? undefined : inputStart + start };
      return { ...place, encoding, firstIndex, lastIndex, count, line, body: body.subarray(start, end) };
    },
  );
}
