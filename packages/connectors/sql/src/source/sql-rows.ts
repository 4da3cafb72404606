import {
  type AnyRow,
  compileBuilder,
  type Decoder,
  describeUnstorable,
  type ErrorSummary,
  findUnstorable,
  type Layout,
  type Loading,
  type Original,
  type Slice,
  type SliceFormat,
  type SliceLimits,
  type SqlColumn,
  summarize,
  textOf,
} from '@rowmill/core';
import { findOriginals } from '../values/originals.ts';
import { parserFor } from '../values/parsers.ts';

/** A query's rows as Postgres writes them, such as `(1,"a b",)`. The workers split them, so the load has little to do. */
export interface SqlRowsLayout extends Layout {
  format: 'sql-rows';
  columns: SqlColumn[];
}

/** Text in Postgres cannot hold it. */
const BETWEEN_ROWS = '\0';
const QUOTE = 34;

/** The layout has its columns once the first slice has come. */
export function loadRows(
  read: (onColumns: (columns: SqlColumn[]) => void) => AsyncIterable<AnyRow[]>,
  limits: SliceLimits,
): Loading {
  const layout: SqlRowsLayout = { format: 'sql-rows', columns: [] };
  async function* slices(): AsyncGenerator<Slice> {
    const rows: string[] = [];
    let size = 0;
    function flush(): Slice {
      size = 0;
      return { count: rows.length, bytes: Buffer.from(rows.splice(0).join(BETWEEN_ROWS)) };
    }
    for await (const page of read((columns) => Object.assign(layout, { columns }))) {
      for (const { text } of page) {
        rows.push(text);
        size += text.length;
        if (size >= limits.bytes || rows.length >= limits.records) yield flush();
      }
    }
    if (rows.length > 0) yield flush();
  }
  return { layout, slices: slices() };
}

export const sqlRowsFormat: SliceFormat = { name: 'sql-rows', decoder: sqlRowsDecoder };

/** A record's raw form is its row's text. */
export function sqlRowsDecoder({ columns }: SqlRowsLayout): Decoder {
  const build = compileBuilder(
    columns.map(({ name }, at) => ({ name, at })),
    columns.map(parserFor),
  );
  const mayBeUnstorable = columns.some(({ name, kind }) => kind === 'json' || kind === 'jsonb' || name === '__proto__');
  const cells: (string | null)[] = columns.map(() => null);

  function reread(raws: readonly unknown[]) {
    const unreadable = new Map<number, ErrorSummary>();
    const payloads = raws.map((raw, position) => {
      const row = build(splitRow(raw as string, cells));
      const fault = mayBeUnstorable && findUnstorable(row, 'record');
      if (fault) unreadable.set(position, summarize(fault));
      return fault ? describeUnstorable(row) : row;
    });
    return { payloads, unreadable };
  }

  return {
    decode({ bytes }) {
      const raws = textOf(bytes).split(BETWEEN_ROWS);
      return { ...reread(raws), raw: (position) => raws[position], line: () => undefined };
    },
    reread,
    input: (raw) => reread([raw]).payloads[0],
  };
}

export function originalsInRow({ columns }: SqlRowsLayout, row: string): Original[] | undefined {
  return findOriginals(columns, splitRow(row, Array(columns.length)));
}

/** Fills `cells`. Null is nothing at all, and between quotes a quote or a backslash is doubled. */
function splitRow(row: string, cells: (string | null)[]): (string | null)[] {
  const hasBackslash = row.includes('\\');
  for (let slot = 0, at = 1; slot < cells.length; slot++) {
    let end: number;
    if (row.charCodeAt(at) === QUOTE) {
      let doubled = hasBackslash;
      for (end = row.indexOf('"', at + 1) + 1; row.charCodeAt(end) === QUOTE; end = row.indexOf('"', end + 1) + 1)
        doubled = true;
      const inner = row.slice(at + 1, end - 1);
      cells[slot] = doubled ? inner.replace(/(["\\])\1/g, '$1') : inner;
    } else {
      end = slot === cells.length - 1 ? row.length - 1 : row.indexOf(',', at);
      cells[slot] = end === at ? null : row.slice(at, end);
    }
    at = end + 1;
  }
  return cells;
}
