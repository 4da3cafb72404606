import { classifyAs, RecordError, type Trouble } from '@rowmill/core';

/** As mysql2 gives it. An error of the connection has no `sqlState`. */
export interface MysqlError extends Error {
  code?: string;
  errno?: number;
  sqlState?: string;
  fatal?: boolean;
  sql?: string;
}

export const ERRNO = {
  duplicateKey: 1062,
  unknownThread: 1094,
  deniedOnTable: 1142,
  needsPrivilege: 1227,
  wrongValue: 1292,
  noSavepoint: 1305,
  refusedInXa: 1399,
  wrongValueInComparison: 1525,
  outOfRange: 1690,
  readOnlyTransaction: 1792,
};

/** Most errors have a `sqlState` that tells whose they are. These have the catch-all state, or a misleading one. */
const BY_ERRNO = new Map<number, Trouble>(
  Object.entries({
    // No space or memory, too many connections, a failed commit, a read-only server, a killed statement or connection.
    outage: [
      3, 1021, 1026, 1030, 1037, 1041, 1114, 1129, 1135, 1180, 1181, 1203, 1226, 1290, 1317, 1461, 1836, 1927, 3032,
    ],
    // A lock timeout, a transaction that the server has undone, a row or table that has changed meanwhile.
    contention: [1020, 1205, 1402, 1412, 1613, 1614, 1615, 3058, 3572],
    // The statement or the table is wrong, whatever the row. 167 and 1467: the auto-increment column is full.
    // 4091: MySQL refuses a temporary table in an XA transaction.
    job: [
      167, 1052, 1093, 1096, 1111, 1175, 1193, 1210, 1221, 1228, 1229, 1238, 1267, 1270, 1271, 1288, 1295, 1298, 1356,
      1399, 1422, 1442, 1449, 1467, 1471, 1665, 1792, 1906, 3105, 4091,
    ],
    // A value or row that is too large. Their state is that of a syntax error.
    record: [1118, 1139],
  }).flatMap(([trouble, numbers]) => numbers.map((errno) => [errno, trouble as Trouble])),
);

const MIXED_COLLATIONS = [1267, 1270];

/** Above this, MariaDB's numbers mean something else than MySQL's, by which mysql2 names them. */
const LAST_SHARED_ERRNO = 1885;
const MARIADB_CODES: Record<number, string> = { 1969: 'ER_STATEMENT_TIMEOUT', 4025: 'ER_CONSTRAINT_FAILED' };

/** Says whose trouble the driver's error is, and takes the statement off it, since that may hold a megabyte of rows. */
export function classified(error: MysqlError, isMariadb: boolean): MysqlError {
  const { errno = 0, sqlState } = error;
  delete error.sql;
  if (sqlState && isMariadb && errno > LAST_SHARED_ERRNO) error.code = MARIADB_CODES[errno] ?? `ER_${errno}`;
  return classifyAs(error, troubleOf(error));
}

function troubleOf({ errno = 0, sqlState, fatal, code, message }: MysqlError): Trouble {
  if (fatal || code === 'PROTOCOL_SEQUENCE_TIMEOUT' || code === 'ER_CLIENT_INTERACTION_TIMEOUT') return 'outage';
  // A column is compared with a value, which has a character that the column's character set lacks.
  if (MIXED_COLLATIONS.includes(errno) && message.includes('COERCIBLE')) return 'record';
  const known = BY_ERRNO.get(errno);
  if (known || !sqlState) return known ?? 'job';
  if (sqlState.startsWith('08')) return 'outage';
  if (sqlState === '40001') return 'contention';
  return /^(42|3D|28|0A|21S)/.test(sqlState) ? 'job' : 'record';
}

export function errnoOf(error: unknown): number | undefined {
  return (error as MysqlError | undefined)?.errno;
}

export interface Warning {
  code: number;
  message: string;
}

/** The warnings and notes by which a server says that it has stored another value than it was given. */
const CHANGED_VALUE = [1048, 1263, 1264, 1265, 1292, 1299, 1300, 1364, 1366, 1406, 1411, 1441, 1916, 1917, 1918, 1977];

export function refuseChanges(warnings: readonly Warning[]): void {
  const change = warnings.find(({ code }) => CHANGED_VALUE.includes(code));
  if (!change) return;
  throw new RecordError('INVALID_VALUE', `The database would store another value: ${withoutRow(change.message)}.`);
}

/** The number counts the rows of one statement, which means nothing to a user. */
export function withoutRow(message: string): string {
  return message.replace(/ at row \d+$/, '');
}
