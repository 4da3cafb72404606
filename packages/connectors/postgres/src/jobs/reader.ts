import type { AnyRow, Reader, SessionOptions } from '@rowmill/core';
import { firstRow } from '@rowmill/sql';
import { CURSOR_TRANSACTION, type CursorQuery } from '../driver/cursor.ts';
import { scaleOf } from './scale.ts';

const INSUFFICIENT_PRIVILEGE = '42501';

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
      select 'prepared ' || transaction::text from pg_catalog.pg_prepared_xacts where database = current_database()
    ) as prepared`;

export function readerOn(
  read: (query: CursorQuery) => AsyncIterable<AnyRow[]>,
  { name, timeZone }: SessionOptions,
): Reader {
  const reader: Reader = {
    cursor: (query) => read({ ...query, timeZone }),
    textCursor: (query, asText) => read({ ...query, timeZone, asText }),
    identifier: (name) => `"${name.replaceAll('"', '""')}"`,
    placeholder: (position) => `$${position}`,
    isAnyOf: (column, values, add) => `${column} = any(${add(values)})`,
    scaleOf: (query, column) => scaleOf(reader, query, column),
    async openTransactions() {
      try {
        const { replica, running, prepared } = await firstRow(reader, OPEN_TRANSACTIONS, [[CURSOR_TRANSACTION, name]]);
        return replica ? { hidden: 'it is a replica' } : [...running, ...prepared];
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== INSUFFICIENT_PRIVILEGE) throw error;
        return { hidden: (error as Error).message };
      }
    },
  };
  return reader;
}
