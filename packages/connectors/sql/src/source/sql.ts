import {
  type AnyRow,
  aDatabase,
  aDuration,
  aText,
  type Check,
  type Context,
  columnNames,
  type DatabaseHandle,
  type Duration,
  loadPages,
  mustBe,
  RECORDS_LAYOUT,
  readOptions,
  type Source,
  UserError,
  watchParams,
} from '@rowmill/core';
import { withoutSemicolon } from '../tokens.ts';
import { changedRows, type Tracking } from './changed-rows.ts';
import { loadRows } from './sql-rows.ts';

export interface SqlOptions {
  /** For `$1`, `$2` and so on. A function can take them from the run's `params`, and those that it reads choose the watermark. */
  values?: readonly unknown[] | ((context: Context) => readonly unknown[] | Promise<readonly unknown[]>);
  /** The database to read from. Default: the job's. */
  database?: DatabaseHandle;
  /** The same, by its URL. */
  url?: string;
  /** A time, date or number column of the result that grows with each change. A run reads only what is new. */
  watermark?: string;
  /** The column or columns that identify a row. A watermark needs it. */
  key?: string | readonly string[];
  /**
   * How far behind the watermark a row may be stamped, as by a slow clock. Default one minute, or 60,000 for a number.
   * A replica needs it, and there it must also cover the longest transaction.
   */
  overlap?: Duration;
}

const aList = mustBe<unknown[]>('a list, with one item for each of $1, $2', Array.isArray);

const valuesOrFunction: Check<unknown> = (value, subject) => typeof value === 'function' || aList(value, subject);

const CHECKS = {
  values: valuesOrFunction,
  database: aDatabase,
  url: aText,
  watermark: aText,
  key: columnNames,
  overlap: aDuration,
};

/**
 * Reads a query's rows through a cursor. Values are exact: `bigint`, `numeric`, dates and timestamps are strings.
 * Runs of the job never overlap.
 */
export function sql<Row = AnyRow>(query: string, options: SqlOptions = {}): Source<Row> {
  aText(query, 'sql: the query');
  const tracking = trackingOf(readOptions('sql', options, CHECKS));
  const { values = [], url, database } = options;
  if (database && 'url' in options) throw new UserError('invalid', 'sql: database and url are both set. Choose one.');
  const text = withoutSemicolon(query);

  return {
    kind: 'source',
    reads: 'query',
    async load(loading) {
      const { context, limits } = loading;
      // An unset variable must not quietly turn into a read of `db`.
      const reader = await loading.reader('url' in options ? aText(url, 'sql: url') : database);
      const watched = watchParams(context);
      const given = aList(typeof values === 'function' ? await values(watched.context) : values, 'sql: values');
      const query = { text, values: given };
      const { textCursor } = reader;
      if (!tracking) {
        return textCursor
          ? loadRows((onColumns) => textCursor(query, onColumns), limits)
          : loadPages(reader.cursor(query), limits);
      }
      const watermark = await loading.openWatermark({ ...watched.reads, values: given });
      return {
        layout: RECORDS_LAYOUT,
        slices: changedRows(loading, { reader, query, tracking }, watermark),
      };
    },
  };
}

function trackingOf(options: { watermark?: string; key?: string[]; overlap?: number }): Tracking | undefined {
  const { watermark, key, overlap } = options;
  if (watermark === undefined) {
    if (key === undefined && overlap === undefined) return undefined;
    throw new UserError('invalid', "sql: key and overlap need a watermark, such as watermark: 'updated_at'.");
  }
  if (key === undefined) {
    throw new UserError(
      'invalid',
      "sql: a watermark needs a key, such as key: 'id', to tell rows with one value apart.",
    );
  }
  return { column: watermark, key, overlap };
}
