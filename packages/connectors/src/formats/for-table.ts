import type { Source } from '@rowmill/core';
import { type CellRules, type ColumnSpec, checkOrder, type DateOrder } from './columns/declare.ts';
import { loadCsv } from './csv/source.ts';
import { requireInput } from './input/bytes.ts';
import { formatOf, sourceForInput } from './pick.ts';
import { nameFinder, suggestOther, type Wanted } from './table/bind.ts';
import type { BoundColumn } from './table/layout.ts';
import { relayoutTable } from './table/relayout.ts';
import { loadXlsx } from './xlsx/source.ts';

export interface TargetColumn {
  name: string;
  /** As Postgres names it: `int4` or `integer`, `numeric(10,2)`, `timestamp with time zone`. */
  type: string;
  /** The file must have the column, and a value in every row. */
  required: boolean;
  /** It holds no fraction, as `numeric(13,0)` does not. */
  isWhole?: boolean;
}

const TYPES: [RegExp, ColumnSpec['type']][] = [
  [/^(smallint|integer|bigint|int[248]?)$/, 'integer'],
  [/^(numeric|decimal|money|real|double precision|float[48])$/, 'decimal'],
  [/^date$/, 'date'],
  [/^timestamp(tz| with(out)? time zone)?$/, 'timestamp'],
  [/^bool(ean)?$/, 'boolean'],
];

/** Reads the submitted input for a database table. CSV and workbooks get columns declared by the table's types. */
export function sourceForTable(
  columns: readonly TargetColumn[],
  { dateOrder, encoding, sheet }: { dateOrder?: DateOrder; encoding?: string; sheet?: string } = {},
): Source {
  const wanted = targetColumns(columns, checkOrder('--date-order', dateOrder));
  return {
    kind: 'source',
    reads: 'input',
    async load(given) {
      const submitted = requireInput(given, 'a file');
      const input = {
        ...submitted,
        open: () => submitted.open(),
        encoding: submitted.encoding ?? encoding,
        door: 'import' as const,
      };
      const context = { ...given, input };
      const format = formatOf(input);
      if (format === 'csv') return loadCsv(context, { wanted });
      return format === 'xlsx' ? loadXlsx(context, { wanted, sheet }) : sourceForInput(input).load(context);
    },
    relayout: (layout, raws) => relayoutTable(layout, raws, wanted),
  };
}

function targetColumns(columns: readonly TargetColumn[], order: Pick<ColumnSpec, 'order'>): Wanted {
  const names = columns.map(({ name }) => name);
  return {
    names,
    bind(header, refuse) {
      const find = nameFinder(names, refuse);
      const bound = new Map<string, BoundColumn>();
      header.forEach((written, at) => {
        const column = columns[find(written) ?? -1];
        if (!column) throw refuse(`the table has no column "${written}".${suggestOther(written, names, header)}`);
        const rival = bound.get(column.name);
        if (rival) throw refuse(`both "${header[rival.at]}" and "${written}" are the table's column "${column.name}".`);
        bound.set(column.name, { name: column.name, at, ...specFor(column, order) });
      });
      const missing = columns.find(({ name, required }) => required && !bound.has(name));
      if (missing) throw refuse(`there is no column "${missing.name}", and the table needs a value for it.`);
      return [...bound.values()];
    },
  };
}

function specFor({ type: name, required, isWhole }: TargetColumn, order: Pick<ColumnSpec, 'order'>): CellRules {
  const bare = name.toLowerCase().replace(/\(.*\)/, '');
  const type = TYPES.find(([pattern]) => pattern.test(bare))?.[1] ?? 'text';
  const isDate = type === 'date' || type === 'timestamp';
  return {
    type: type === 'decimal' && isWhole ? 'integer' : type,
    ...(!required && { optional: true }),
    ...((isDate || (type === 'decimal' && bare !== 'money')) && { nonFinite: true }),
    ...(isDate && order),
  };
}
