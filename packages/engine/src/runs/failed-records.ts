import { type Connection, type FailedRecord, type Layout, ORIGIN, unpack } from '@rowmill/core';
import { decoderFor } from '@rowmill/formats';
import { type FailureFilter, type FailureRow, selectFailures, selectRunData } from '@rowmill/ledger';
import { type KeptRecord, recordKey } from '@rowmill/steps';
import type { Engine } from '../engine.ts';
import { requireRun } from './view.ts';

export interface FailureQuery extends FailureFilter {
  /** Only records past this index. */
  after?: number;
  pageSize?: number;
}

/** Pages of a run's failed records, each as its failures in step order. The first of them holds the record. */
export async function* failurePages(
  db: Connection,
  runId: string,
  query: FailureQuery,
): AsyncGenerator<FailureRow[][]> {
  const { pageSize = 250 } = query;
  for (let after = query.after ?? 0, limit = pageSize; ; ) {
    const page: FailureRow[][] = [];
    for (const row of await selectFailures(db, runId, query, { after, limit })) {
      if (row.index !== after) page.push([]);
      page.at(-1)?.push(row);
      after = row.index;
    }
    if (page.length === 0) return;
    yield page;
    // Where large records cut a page short, the rest of it would be looked up again for every page.
    limit = Math.min(pageSize, 2 * page.length);
  }
}

export async function* readFailedRecords(
  db: Connection,
  runId: string,
  query: FailureQuery = {},
): AsyncGenerator<FailedRecord> {
  const stored = (await selectRunData(db, runId))?.layout;
  if (!stored) return;
  const layout: Layout = JSON.parse(stored);
  const decoder = decoderFor(layout);
  for await (const page of failurePages(db, runId, query)) {
    for (const failures of page) {
      const first = failures[0] as FailureRow;
      const [raw] = unpack<KeptRecord>(first.record as Uint8Array);
      const line = first.line ?? undefined;
      const errors = failures.map(({ step, type, message }) => ({ step, type, message }));
      const record = {
        index: first.index,
        key: first.key ?? recordKey(runId, first.index),
        line,
        input: decoder.input(raw),
        errors,
      };
      yield Object.defineProperty(record, ORIGIN, { value: { runId, layout, raw, line } });
    }
  }
}

/** A run's failed records in input order, read a page at a time. */
export async function* failedRecords(engine: Engine, id: string, query?: FailureQuery): AsyncGenerator<FailedRecord> {
  await requireRun(engine, id);
  yield* readFailedRecords(engine.database, id, query);
}
