import {
  type Format,
  type LoadContext,
  loadRecords,
  type Records,
  SLICE_LIMITS,
  type SliceLimits,
  type Source,
  sourceOf,
  UserError,
} from '@rowmill/core';
import { pino } from 'pino';
import { rulesFor } from './rules.ts';
import { assertRecords, type ExpectedRecords, readSlices, storeLoad } from './slices.ts';

export interface FormatSample extends ExpectedRecords {
  /** A small file with several records. Include one that cannot be read, if the format has such. */
  content: string | Uint8Array;
}

/** How many chunks the sample arrives in, at most, and at how many places it is cut short. */
const CHUNKS = 500;
const CUTS = 20;

/**
 * Rejects with the first rule that a format breaks on the sample. It also takes a source that reads the submitted
 * input, such as `csv({ columns })`. It needs no database.
 */
export async function checkFormat(format: Format | Source, sample: FormatSample): Promise<void> {
  const source = format.kind === 'format' ? sourceOf(format, 'checkFormat') : format;
  const rule = rulesFor('The format');
  const content = Buffer.from(sample.content);

  async function read(bytes: Buffer, chunkBytes: number, limits: SliceLimits): Promise<ExpectedRecords> {
    async function* open(): AsyncIterable<Uint8Array> {
      for (let at = 0; at < bytes.length; at += chunkBytes) yield Buffer.from(bytes.subarray(at, at + chunkBytes));
    }
    const context = {
      job: 'check',
      input: { name: 'sample', contentType: undefined, encoding: undefined, open },
      context: { log: pino({ level: 'silent' }) },
      limits,
      loadRecords: (records: Records) => loadRecords(records, limits),
    };
    return readSlices(rule, source, await storeLoad(await source.load(context as LoadContext), limits));
  }

  await rule('it gives the expected records, under a layout that has been stored as JSON', async () => {
    assertRecords(await read(content, content.length, SLICE_LIMITS), sample);
  });
  await rule('the records do not depend on the chunks in which the input arrives', async () => {
    assertRecords(await read(content, Math.ceil(content.length / CHUNKS), SLICE_LIMITS), sample);
  });
  await rule('the records do not depend on where slices end', async () => {
    assertRecords(await read(content, content.length, { ...SLICE_LIMITS, records: 1 }), sample);
    assertRecords(await read(content, content.length, { ...SLICE_LIMITS, bytes: 1 }), sample);
  });
  await rule("input that is cut short is read, or refused with a UserError of kind 'input'", async () => {
    for (let end = content.length - 1; end > 0; end -= Math.ceil(content.length / CUTS)) {
      await read(content.subarray(0, end), end, SLICE_LIMITS).catch((error) => {
        if (!(error instanceof UserError && error.kind === 'input')) throw error;
      });
    }
  });
}
