import { type ValueOptions, valueOptions } from '../columns/options.ts';
import type { RowOptions } from '../reading.ts';
import type { Wanted } from './bind.ts';

export interface TableOptions extends RowOptions, ValueOptions {
  wanted?: Wanted;
  trailer?: number | undefined;
}

/** Drops the job's row options, such as `skipRows`, which do not apply to a rejects file. */
export function forRejects(options: TableOptions): TableOptions {
  return { ...valueOptions(options), wanted: options.wanted, skipRows: 0 };
}
