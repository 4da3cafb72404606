import { type Check, type LoadContext, type Loading, readOptions, type Source } from '@rowmill/core';
import { type Columns, checkColumns, someColumns } from '../columns/declare.ts';
import type { ValueOptions } from '../columns/options.ts';
import type { RowOptions } from '../reading.ts';
import { declaredColumns, type Wanted } from './bind.ts';
import { relayoutTable } from './relayout.ts';

/** The options that `csv()` and `xlsx()` share. */
export interface TableSourceOptions<C extends Columns | undefined = undefined> extends RowOptions, ValueOptions {
  /** The columns to read, found by name in any order, case and spacing. The payload holds just these, typed. */
  columns?: C;
}

/** Checks a table format's options, and makes its source. */
export function tableSource<Options extends TableSourceOptions<Columns | undefined>, Payload, Input>(
  call: string,
  options: Options,
  checks: Record<string, Check<unknown>>,
  load: (context: LoadContext, settings: Options & { wanted?: Wanted }) => Promise<Loading>,
): Source<Payload, Input> {
  readOptions(call, options, { columns: someColumns, ...checks });
  const wanted = options.columns && declaredColumns(checkColumns(call, options.columns));
  return {
    kind: 'source',
    reads: 'input',
    load: (context) => load(context, { ...options, wanted }),
    relayout: (layout, raws) => relayoutTable(layout, raws, wanted, options),
  };
}
