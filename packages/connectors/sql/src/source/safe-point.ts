import { setTimeout } from 'node:timers/promises';
import { CURSOR_TRANSACTION, UserError, type Watermark } from '@rowmill/core';
import { firstRow, type Query, type Tracking } from './watermark-window.ts';

const PREPARED = 'prepared ';
const INSUFFICIENT_PRIVILEGE = '42501';

/** Most transactions end within these pauses, in milliseconds, which spares remembering every row that the run reads. */
const PAUSES = [10, 30, 90, 270];

/**
 * Every transaction holds a `virtualxid` lock from its start, also one that has written nothing yet, and any user can
 * see those and the columns used here. Autovacuum has no user. The locks are read first, because a transaction that is
 * being prepared shows as prepared before it lets go of its lock.
 */
const OPEN_TRANSACTIONS = `
  select pg_catalog.pg_is_in_recovery() as replica,
    array(
      select l.virtualxid from pg_catalog.pg_locks l
      where l.locktype = 'virtualxid' and l.mode = 'ExclusiveLock' and l.pid <> pg_catalog.pg_backend_pid()
        and not exists (
          select from pg_catalog.pg_stat_activity a
          where a.pid = l.pid and (
            a.datname is distinct from current_database() or a.usesysid is null
            or a.application_name = any($1::text[]) and a.backend_xid is null))
    ) as running,
    array(
      select '${PREPARED}' || transaction::text from pg_catalog.pg_prepared_xacts where database = current_database()
    ) as prepared`;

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

/** The transactions that could add rows to the query's database. `own` names that of the load itself. */
export async function openTransactions(query: Query, { overlap }: Tracking, own: string): Promise<string[]> {
  const seen = await firstRow(query, OPEN_TRANSACTIONS, [[CURSOR_TRANSACTION, own]]).catch((error) => {
    if (error.code !== INSUFFICIENT_PRIVILEGE) throw error;
    return { refusal: error.message };
  });
  if ('running' in seen && !seen.replica) return [...seen.running, ...seen.prepared];
  if (overlap !== undefined) return [];
  throw new UserError(
    'input',
    `sql: the database does not show which transactions are open (${seen.refusal ?? 'it is a replica'}), so the ` +
      "watermark could pass rows that are committed late. Give an overlap that covers the longest, such as overlap: '1h'.",
  );
}
