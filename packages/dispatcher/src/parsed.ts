import {
  type Context,
  carrierOf,
  emptyOutcome,
  encodeBlocks,
  LiveRecord,
  type RecordHome,
  type Rows,
} from '@rowmill/core';
import type { Work } from '@rowmill/engine';
import type { NewClaim } from '@rowmill/ledger';
import type { BlockWriter } from './block-writer.ts';
import { FIRST_PLACE, passesFilter } from './filter.ts';

/** Whether a row is a new record, one that is done and left out, or an open failed record, with the key that it keeps. */
export type Lineage = 'new' | 'done' | (Omit<NewClaim, 'index'> & { key: string | undefined });

export interface ParsedSlice {
  rows: Rows;
  home: RecordHome;
  /** The most records for one block. */
  size: number;
  /** By position. Without it, all are new. */
  lineages?: readonly Lineage[] | undefined;
}

/** Loads the rows of a slice one by one, through the job's filter. */
export async function addParsed(
  { job }: Work,
  context: Context,
  writer: BlockWriter,
  slice: ParsedSlice,
): Promise<void> {
  const { rows, home, size, lineages } = slice;
  const key = (at: number): string | undefined => (typeof lineages?.[at] === 'object' ? lineages[at].key : undefined);
  const carrier = carrierOf({ raw: rows.raw, line: rows.line, key }, home);
  const outcome = emptyOutcome();
  const kept: LiveRecord[] = [];
  const claims: NewClaim[] = [];
  for (const [at, payload] of rows.payloads.entries()) {
    const lineage = lineages?.[at] ?? 'new';
    if (lineage === 'done') continue;
    const record = new LiveRecord(carrier, at, writer.total + kept.length + 1, payload);
    const passes = await passesFilter(job, context, outcome, record, rows.unreadable.get(at));
    if (passes) kept.push(record);
    if (lineage !== 'new') claims.push({ ...lineage, index: passes ? record.index : -++writer.dropped });
  }
  await writer.add(encodeBlocks(kept, FIRST_PLACE, size), outcome.failures, claims);
}
