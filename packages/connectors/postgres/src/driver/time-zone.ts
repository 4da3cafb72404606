import pg from 'pg';

/** For a transaction's setup. Without a zone it keeps the database's. */
export function setTimeZone(timeZone: string | undefined): string[] {
  return timeZone === undefined ? [] : [`set local timezone = ${pg.escapeLiteral(timeZone)}`];
}
