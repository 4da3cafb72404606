import { loadRecords, RECORDS_LAYOUT, sourceForInput } from '@rowmill/connectors';
import {
  type AnyRow,
  type Context,
  type CursorQuery,
  carrierOf,
  emptyOutcome,
  encodeBlocks,
  type Layout,
  LiveRecord,
  type Loading,
  type RecordHome,
  type Slice,
  type SliceLimits,
  sliceBlock,
  UserError,
} from '@rowmill/core';
import { homeOf, SLICE_LIMITS, type Work } from '@rowmill/engine';
import { openPostgres } from '@rowmill/ledger';
import type { BlockWriter } from './block-writer.ts';
import { FIRST_PLACE, passesFilter } from './filter.ts';
import { InputReader } from './input-reader.ts';
import { openWatermark } from './watermark.ts';

/** Cuts the run's input into blocks. It parses them only when it must: to filter, or to honour a small `blockSize`. */
export async function loadSource(work: Work, context: Context, writer: BlockWriter): Promise<Layout> {
  const { job, run, facts } = work;
  const limits = {
    ...SLICE_LIMITS,
    records: Math.min(SLICE_LIMITS.records, job.blockSize ?? Number.POSITIVE_INFINITY),
  };
  const reader = new InputReader(work.session.outside, run.id);
  const { layout, slices } = await open(work, context, limits, reader);
  let home: RecordHome | undefined;
  for await (const slice of slices) {
    if (job.filter || slice.count > limits.records) {
      home ??= homeOf(run.id, layout, facts.vars);
      home.carried = slice.carried ? writer.total + slice.count : writer.carried;
      await addParsed(work, context, writer, { slice, home, size: limits.records });
    } else {
      await writer.add([{ ...sliceBlock(slice, writer.total + 1), inputStart: reader.locate(slice.bytes) }]);
    }
    if (slice.carried) writer.carried = writer.total;
  }
  return layout;
}

async function addParsed(
  { job }: Work,
  context: Context,
  writer: BlockWriter,
  { slice, home, size }: { slice: Slice; home: RecordHome; size: number },
): Promise<void> {
  const rows = home.decoder.decode(slice);
  const carrier = carrierOf(rows, home);
  const outcome = emptyOutcome();
  const kept: LiveRecord[] = [];
  for (const [at, payload] of rows.payloads.entries()) {
    const record = new LiveRecord(carrier, at, writer.total + kept.length + 1, payload);
    if (await passesFilter(job, context, outcome, record, rows.unreadable.get(at))) kept.push(record);
  }
  await writer.add(encodeBlocks(kept, FIRST_PLACE, size), outcome.failures);
}

async function open(work: Work, context: Context, limits: SliceLimits, reader: InputReader): Promise<Loading> {
  const { job, run, task, session } = work;
  // Records that were submitted stand in for any source.
  if (run.input?.kind === 'records') return { layout: RECORDS_LAYOUT, slices: reader.recordSlices() };

  const { name, contentType, encoding, bytes = 0 } = run.input ?? {};
  const input = run.input ? { name, contentType, encoding, open: () => reader.fileBytes(bytes) } : undefined;
  const source = job.source ?? (input && bytes > 0 ? sourceForInput(input) : undefined);
  if (!source) return loadRecords([], limits);
  if (bytes > 0 && source.reads !== 'input') {
    throw new UserError(
      'input',
      `Job "${job.name}" reads its own source, so it would ignore ${name ?? 'the input'}. Submit it without one.`,
    );
  }
  return source.load({
    job: job.name,
    context,
    input,
    limits,
    loadRecords: (records) => loadRecords(records, limits),
    openWatermark: (scope) => openWatermark(work, scope),
    transactionName: task.lease,
    cursor: (query, url) => cursor(work, { ...query, timeZone: session.timeZone }, url),
  });
}

async function* cursor({ engine, session }: Work, query: CursorQuery, url?: string): AsyncGenerator<AnyRow[]> {
  if (url === undefined) return yield* engine.database.cursor(query, session.outside);
  const other = await openPostgres(url, { name: 'rowmill source', connections: 1 });
  try {
    yield* other.cursor(query);
  } finally {
    await other.close();
  }
}
