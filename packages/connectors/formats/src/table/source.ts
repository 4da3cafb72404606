import {
  type Check,
  type CutContext,
  type Format,
  type Layout,
  type Loading,
  readOptions,
  type SubmittedInput,
} from '@rowmill/core';
import { type Columns, checkColumns, someColumns } from '../columns/declare.ts';
import type { ValueOptions } from '../columns/options.ts';
import type { RowOptions } from '../reading.ts';
import { declaredColumns, type Wanted } from './bind.ts';
import { holdsRejects } from './rejects.ts';
import { relayoutTable } from './relayout.ts';

/** The options that `csv()` and `xlsx()` share. */
export interface TableSourceOptions<C extends Columns | undefined = undefined> extends RowOptions, ValueOptions {
  /** The columns to read, found by name in any order, case and spacing. The payload holds just these, typed. */
  columns?: C;
}

/** Checks a table format's options, and gives all of the format but its decoder. */
export function tableFormat<Options extends TableSourceOptions<Columns | undefined>>(
  name: string,
  options: Options,
  checks: Record<string, Check<unknown>>,
  cut: (input: SubmittedInput, context: CutContext, settings: Options & { wanted?: Wanted }) => Promise<Loading>,
): Omit<Format<unknown, Layout>, 'decoder'> {
  readOptions(`${name}()`, options, { columns: someColumns, ...checks });
  const wanted = options.columns && declaredColumns(checkColumns(`${name}()`, options.columns));
  return {
    kind: 'format',
    name,
    cut: (input, context) => cut(input, context, { ...options, wanted }),
    relayout: (layout, raws) => relayoutTable(layout, raws, wanted, options),
    holdsRejects,
  };
}
