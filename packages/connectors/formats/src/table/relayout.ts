import type { Layout } from '@rowmill/core';
import { type ValueOptions, withValueOptions } from '../columns/options.ts';
import { reinferReadings } from '../columns/readings.ts';
import { refuser } from '../problems.ts';
import type { Wanted } from './bind.ts';
import { cellsReader, isTable } from './cells.ts';
import type { TableLayout } from './layout.ts';
import { fitsWidth } from './reader.ts';

/** The same table, with the columns that the job declares now. */
export function relayoutTable(
  layout: Layout,
  raws: readonly unknown[],
  wanted: Wanted | undefined,
  options: ValueOptions = {},
): Layout {
  if (!isTable(layout)) return layout;
  const { columns: earlier = [], ...table } = { ...layout, nulls: layout.submitted?.nulls ?? options.nulls };
  if (!wanted || table.names.length === 0) return table;
  const refuse = refuser({ name: 'The failed records', door: layout.door });
  const sample = raws.map(cellsReader(layout)).filter((cells) => fitsWidth(table, cells));
  const bound = wanted
    .bind(table, refuse)
    .map((column) => withValueOptions(column, { ...options, ...table.submitted }));
  const columns = reinferReadings(
    bound,
    sample.map((cells) => ({ cells })),
    table,
    refuse,
    earlier,
  );
  const rebound: TableLayout = { ...table, columns };
  return rebound;
}
