import { looseName } from '@rowmill/core';
import { advise, type Refuse } from '../problems.ts';
import { HEADER_SEARCH_ROWS } from '../table/header.ts';
import type { TableOptions } from '../table/options.ts';
import { findRejectColumns } from '../table/rejects.ts';
import { cellText } from './decoder.ts';
import type { NumberedRow } from './sheet.ts';
import type { Sheet } from './workbook.ts';

export function namedSheet(sheets: Sheet[], wanted: string | number, refuse: Refuse): Sheet {
  const sheet =
    typeof wanted === 'number'
      ? sheets[wanted - 1]
      : (sheets.find(({ name }) => name === wanted) ??
        sheets.find(({ name }) => looseName(name) === looseName(wanted)) ??
        sheets[Number(wanted) - 1]);
  if (sheet) return sheet;
  const names = sheets.map(({ name }) => `"${name}"`).join(', ');
  throw refuse(`there is no sheet ${JSON.stringify(wanted)}. The workbook has ${names}.`);
}

/** The first of the visible sheets that look most like the table, so that a cover sheet is passed over. */
export async function findSheet(
  sheets: Sheet[],
  pagesOf: (sheet: Sheet) => AsyncIterable<NumberedRow[]>,
  options: TableOptions,
  refuse: Refuse,
): Promise<Sheet> {
  const visible = sheets.filter(({ hidden }) => !hidden);
  const perfect = options.wanted && options.header === undefined ? options.wanted.names.length : undefined;
  let best = { sheet: visible[0], score: 0 };
  for (const sheet of visible.length > 1 ? visible : []) {
    const rows = await topRows(pagesOf(sheet));
    const score = perfect ? Math.max(0, ...rows.map((cells) => options.wanted?.count(cells) ?? 0)) : tableScore(rows);
    if (score > best.score) best = { sheet, score };
    if (score === (perfect ?? A_TABLE)) break;
  }
  if (!best.sheet)
    throw refuse(`every sheet is hidden. Name one with ${advise(refuse, 'sheet', sheets[0]?.name ?? 1)}.`);
  return best.sheet;
}

export async function isRejectsSheet(pages: AsyncIterable<NumberedRow[]>): Promise<boolean> {
  const [header = []] = await topRows(pages);
  return findRejectColumns(header) !== undefined;
}

const A_TABLE = 2;

/** Ranks a sheet as empty, a note or a table. A table has rows of several cells, or too many rows for a note. */
function tableScore(rows: string[][]): number {
  const isTable = rows.filter((cells) => cells.length > 1).length > 1 || rows.length >= HEADER_SEARCH_ROWS;
  return isTable ? A_TABLE : Math.min(rows.length, 1);
}

async function topRows(pages: AsyncIterable<NumberedRow[]>): Promise<string[][]> {
  const rows: string[][] = [];
  for await (const page of pages) {
    rows.push(...page.slice(0, HEADER_SEARCH_ROWS - rows.length).map(({ value }) => value.map(cellText)));
    if (rows.length === HEADER_SEARCH_ROWS) break;
  }
  return rows;
}
