import { type Check, type LoadContext, type Loading, mustBe, readOptions, type Source } from '@rowmill/core';
import { isText } from '../../arguments.ts';
import { type Columns, checkColumns, someColumns } from '../columns/declare.ts';
import { VALUE_CHECKS, type ValueOptions } from '../columns/options.ts';
import { declaredColumns, type Wanted } from './bind.ts';
import { relayoutTable } from './relayout.ts';

/** The options that `csv()` and `xlsx()` share. */
export interface TableSourceOptions<C extends Columns | undefined = undefined> extends ValueOptions {
  /** The columns to read, found by name in any order, case and spacing. The payload holds just these, typed. */
  columns?: C;
  /** For a file without a header row: the column names, or `false` for `column_1`, `column_2` and so on. */
  header?: false | readonly string[];
  /** Rows to pass over at the top, empty ones included. By default title rows are found and passed over. */
  skipRows?: number;
  /** Rows to leave out at the end, such as totals, counted upwards from the last row that is not empty. */
  skipFooterRows?: number;
}

const aRowCount = mustBe('a whole number of 0 or more', (value) => Number.isInteger(value) && Number(value) >= 0);

const CHECKS: Record<keyof TableSourceOptions, Check<unknown>> = {
  ...VALUE_CHECKS,
  columns: someColumns,
  header: mustBe(
    'false or a list of column names',
    (value) => value === false || (Array.isArray(value) && value.length > 0 && value.every(isText)),
  ),
  skipRows: aRowCount,
  skipFooterRows: aRowCount,
};

/** Checks a table format's options, and makes its source. */
export function tableSource<Options extends TableSourceOptions<Columns | undefined>, Payload, Input>(
  call: string,
  options: Options,
  ownChecks: Record<string, Check<unknown>>,
  load: (context: LoadContext, settings: Options & { wanted?: Wanted }) => Promise<Loading>,
): Source<Payload, Input> {
  readOptions(call, options, { ...CHECKS, ...ownChecks });
  const wanted = options.columns && declaredColumns(checkColumns(call, options.columns));
  return {
    kind: 'source',
    reads: 'input',
    load: (context) => load(context, { ...options, wanted }),
    relayout: (layout, raws) => relayoutTable(layout, raws, wanted, options),
  };
}
