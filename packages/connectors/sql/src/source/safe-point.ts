import { setTimeout } from 'node:timers/promises';
import { type Reader, UserError, type Watermark } from '@rowmill/core';

const PREPARED = 'prepared ';

/** Most transactions end within these pauses, in milliseconds, which spares remembering every row that the run reads. */
const PAUSES = [10, 30, 90, 270];

/**
 * Where the next run will start. A transaction that is open now may yet commit rows from before `wanted`, so `wanted`
 * is pending until a later run finds that all of those have ended. Call it after `wanted` is measured, and before any
 * row is read.
 */
export async function findSafePoint(
  listOpen: () => Promise<string[]>,
  { since, pending }: Watermark,
  wanted: string,
): Promise<Pick<Watermark, 'since' | 'pending'>> {
  let open = await listOpen();
  const awaited = pending ? stillOpen(pending.transactions, open) : [];
  if (pending && awaited.length > 0) return { since, pending: { ...pending, transactions: awaited } };

  for (const pause of PAUSES) {
    if (open.length === 0) break;
    await setTimeout(pause);
    open = stillOpen(open, await listOpen());
  }
  if (open.length === 0) return { since: wanted, pending: null };
  return { since: pending?.since ?? since, pending: { since: wanted, transactions: open } };
}

/** A transaction gets another id when it is prepared, so any prepared one may be one of the `noted` that has gone. */
function stillOpen(noted: readonly string[], open: readonly string[]): string[] {
  const anyGone = noted.some((id) => !id.startsWith(PREPARED) && !open.includes(id));
  return open.filter((id) => noted.includes(id) || (anyGone && id.startsWith(PREPARED)));
}

/** Where they cannot be seen, an `overlap` must stand in for them. */
export async function listOpenTransactions(reader: Reader, overlap: number | undefined): Promise<string[]> {
  const open = await reader.openTransactions();
  if (Array.isArray(open)) return open;
  if (overlap !== undefined) return [];
  throw new UserError(
    'input',
    `sql: the database does not show which transactions are open (${open.hidden}), so the ` +
      "watermark could pass rows that are committed late. Give an overlap that covers the longest, such as overlap: '1h'.",
  );
}
