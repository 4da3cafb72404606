import { type ValueOptions, valueOptions } from '../columns/options.ts';
import type { RowOptions } from '../reading.ts';
import type { Wanted } from './bind.ts';

export interface TableOptions extends RowOptions, ValueOptions {
  wanted?: Wanted;
}

/** What a job says of the rows of its usual input does not hold for a rejects file. */
export function forRejects(options: TableOptions): TableOptions {
  return { ...valueOptions(options), wanted: options.wanted, skipRows: 0 };
}
