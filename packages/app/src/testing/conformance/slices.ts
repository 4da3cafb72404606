import assert from 'node:assert/strict';
import {
  copyValue,
  decoderFor,
  findUnstorable,
  type Layout,
  type Loading,
  pack,
  type Slice,
  type SliceLimits,
  type Source,
  unpack,
} from '@rowmill/core';
import { connectors } from '../../connectors.ts';
import type { Rule } from './rules.ts';

/** What a source must give for a sample. */
export interface ExpectedRecords {
  /** The payloads of the readable records, in order. */
  payloads: readonly unknown[];
  /** The places, from 1, of the records that cannot be read. */
  unreadable?: readonly number[];
}

/** A load as the ledger would hand it to a worker. */
export interface StoredLoad {
  layout: Layout;
  slices: Slice[];
  limits: SliceLimits;
}

export async function storeLoad({ layout, slices }: Loading, limits: SliceLimits): Promise<StoredLoad> {
  const all: Slice[] = [];
  for await (const slice of slices) all.push(slice);
  // Copied last, so that a buffer which the source reuses is noticed.
  const copies = all.map((slice) => ({ ...slice, bytes: new Uint8Array(slice.bytes) }));
  return { layout: JSON.parse(JSON.stringify(layout)), slices: copies, limits };
}

/** Checks every slice, each with a decoder of its own, and gives the records. */
export async function readSlices(rule: Rule, source: Source, load: StoredLoad): Promise<Required<ExpectedRecords>> {
  const found = { payloads: [] as unknown[], unreadable: [] as number[] };
  const newDecoder = () => decoderFor(connectors, copyValue(load.layout), { source });

  for (const slice of load.slices) {
    await rule('a slice holds at least one record, and at most limits.records', () => {
      assert(slice.count >= 1 && slice.count <= load.limits.records, `A slice has a count of ${slice.count}.`);
    });
    const decoder = newDecoder();
    const rows = await rule('decode gives as many records as the slice counts, and does not throw', () => {
      const rows = decoder.decode(slice);
      assert.equal(rows.payloads.length, slice.count);
      return rows;
    });
    const raws = rows.payloads.map((_, at) => rows.raw(at));
    await rule('payloads, raw forms and inputs hold only values that a record can hold', () => {
      const inputs = raws.map((raw) => decoder.input(raw));
      assert.ifError(findUnstorable({ payloads: rows.payloads, raws, inputs }, 'slice'));
    });
    const payloads = copyValue(rows.payloads);
    await rule('reread gives from raw forms what decode gave', () => {
      const again = newDecoder().reread(unpack(pack(raws)));
      assert.deepEqual(copyValue(again.payloads), payloads);
      assert.deepEqual(new Set(again.unreadable.keys()), new Set(rows.unreadable.keys()));
    });
    await rule('payloads and inputs are fresh values, which a step may change', () => {
      const readAgain = () => raws.map((_, at) => [rows.raw(at), decoder.input(rows.raw(at))]);
      const before = copyValue(readAgain());
      for (const value of [...rows.payloads, ...raws.map((raw) => decoder.input(raw))]) {
        if (typeof value === 'object' && value !== null) Object.assign(value, { changedByStep: true });
      }
      assert.deepEqual(copyValue(readAgain()), before);
      assert.deepEqual(copyValue(decoder.decode(slice).payloads), payloads);
    });

    for (const [at, payload] of payloads.entries()) {
      if (rows.unreadable.has(at)) found.unreadable.push(found.payloads.length + found.unreadable.length + 1);
      else found.payloads.push(payload);
    }
  }
  return found;
}

export function assertRecords(found: ExpectedRecords, { payloads, unreadable = [] }: ExpectedRecords): void {
  assert.deepEqual(found, { payloads, unreadable });
}
