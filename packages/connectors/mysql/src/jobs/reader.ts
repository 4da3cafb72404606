import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Query, Reader, SessionOptions } from '@rowmill/core';
import type { FieldPacket } from 'mysql2';
import { setClock } from '../driver/clock.ts';
import { ERRNO, errnoOf } from '../driver/errors.ts';
import type { Pool } from '../driver/pool.ts';
import type { Session } from '../driver/session.ts';
import { identifier } from '../tokens.ts';
import { bind } from './bind.ts';
import { readCursor, readQuery } from './cursor.ts';
import { scaleOf } from './scale.ts';

const HEX = /^\\x((?:[\da-f]{2})*)$/;
/** InnoDB refreshes its list of transactions only when nobody has read it for a tenth of a second. */
const STALE_MS = 110;
const MAX_TRIES = 20;

export function readerOn(pools: { cursors: Pool; aside: Pool }, options: SessionOptions): Reader {
  function describe(query: Query): Promise<{ fields: FieldPacket[]; zone: string }> {
    return pools.cursors.use(async (session) => {
      const { zone } = await setClock(session, options.timeZone);
      return { fields: await session.fieldsOf(bind(readQuery(query, session), query.values, zone).sql), zone };
    });
  }
  const reader: Reader = {
    cursor: (query) => readCursor(pools, query, options),
    identifier,
    placeholder: (position) => `$${position}`,
    isAnyOf(column, values, add) {
      // Bytes in a key have been noted in hexadecimal.
      const bytes = values.flatMap((value) => HEX.exec(String(value))?.[1] ?? []).map((hex) => Buffer.from(hex, 'hex'));
      return `(${column} in (${add(values)}) or ${column} in (${add(bytes)}))`;
    },
    scaleOf: async (query, column) => scaleOf(reader, query, column, await describe(query)),
    openTransactions: () => pools.aside.use(listTransactions),
  };
  return reader;
}

/** The list is known to be fresh when it shows the statement that asks for it. */
async function listTransactions(session: Session): ReturnType<Reader['openTransactions']> {
  if (Number((await session.run('select @@read_only + 0')).rows[0]?.[0]))
    return { hidden: 'it is read-only, as a replica is' };
  await session.run('start transaction with consistent snapshot');
  try {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const mark = randomBytes(8).toString('hex');
      const { rows } = await session.run(
        `select trx_query like '%${mark}%', trx_mysql_thread_id, trx_id, trx_started from information_schema.innodb_trx`,
      );
      const others = rows.filter(([, thread]) => Number(thread) !== session.id);
      // A transaction gets its own id only at its first write. One that is prepared can lose its connection.
      const ids = others.map(([, thread, id, started]) => (Number(thread) ? `${thread} ${started}` : `prepared ${id}`));
      if (rows.some(([isOwn]) => Number(isOwn))) return ids;
      await setTimeout(STALE_MS * (1 + Math.random()));
    }
    return { hidden: 'others read information_schema.innodb_trx too often for it to be refreshed' };
  } catch (error) {
    if (errnoOf(error) !== ERRNO.needsPrivilege) throw error;
    return { hidden: 'the user lacks the PROCESS privilege' };
  } finally {
    await session.run('rollback');
  }
}
