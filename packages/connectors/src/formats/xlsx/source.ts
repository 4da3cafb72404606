import { type LoadContext, type Loading, mustBe, type Source, type SubmittedInput } from '@rowmill/core';
import { isText } from '../../arguments.ts';
import type { Columns, PayloadOf, Row } from '../columns/declare.ts';
import { valueOptions } from '../columns/options.ts';
import { loadCsv } from '../csv/source.ts';
import { readBytes, readHead, requireInput, startsWith } from '../input/bytes.ts';
import { OLD_OFFICE_SIGNATURE, ZIP_SIGNATURE } from '../input/text.ts';
import { LIMITS } from '../limits.ts';
import { type Refuse, refuser } from '../problems.ts';
import { sliceParsed } from '../records.ts';
import { PREFIX } from '../table/rejects.ts';
import { logChoice, logTitles, SAMPLE_CELLS, SAMPLE_ROWS, settleTable, type TableOptions } from '../table/settle.ts';
import { settleColumns } from '../table/settle-columns.ts';
import { type TableSourceOptions, tableSource } from '../table/source.ts';
import { openArchive } from './archive.ts';
import { cellText, type XlsxLayout } from './decoder.ts';
import { formulaCheck } from './formulas.ts';
import { findSheet, isRejectsSheet, namedSheet } from './pick-sheet.ts';
import { type NumberedRow, sheetReader } from './sheet.ts';
import { readWorkbook, type Sheet } from './workbook.ts';

export interface XlsxOptions<C extends Columns | undefined = undefined> extends TableSourceOptions<C> {
  /** The sheet's name, or its place from 1. By default, the first visible one that holds the table. */
  sheet?: string | number;
}

type XlsxSettings = TableOptions & Pick<XlsxOptions, 'sheet' | 'skipFooterRows'>;

/**
 * Reads one sheet of the submitted Excel workbook, as `csv()` reads a file. Dates arrive as ISO text, and ids keep
 * every digit.
 */
export function xlsx<C extends Columns | undefined = undefined>(
  options: XlsxOptions<C> = {},
): Source<PayloadOf<C>, Row> {
  const isSheet = (value: unknown) => isText(value) || (Number.isInteger(value) && Number(value) >= 1);
  return tableSource('xlsx()', options, { sheet: mustBe("a sheet's name, or its place from 1", isSheet) }, loadXlsx);
}

export async function loadXlsx(context: LoadContext, declared: XlsxSettings): Promise<Loading> {
  const input = requireInput(context, 'a workbook');
  const refuse = refuser(input, 'row');
  if (await isCsvInstead(input, refuse))
    return loadCsv(context, { ...valueOptions(declared), wanted: declared.wanted });

  let settings = declared;
  const pages = readSheet(context, input, declared, refuse, (chosen) => {
    settings = chosen;
  });
  try {
    const first = await firstRows(pages);
    const { table, firstLine, titles, data } = settleTable(sampleOf(first), settings, refuse);
    logTitles(context, titles);
    const width = data[0]?.cells.length ?? 0;
    async function* all() {
      const again = readSheet({}, input, declared, refuse, () => {});
      for await (const page of withoutFooter([], again, settings.skipFooterRows ?? 0)) {
        yield page.map((row) => typedText(row, width));
      }
    }
    const rows = { first: data.map((row) => typedText(row, width)), all };
    const layout = await settleColumns<XlsxLayout>({ format: 'xlsx', ...table }, rows, settings, refuse);
    const records = first.filter(({ line }) => line >= firstLine);
    return { layout, slices: sliceParsed(withoutFooter(records, pages, settings.skipFooterRows ?? 0), context.limits) };
  } catch (error) {
    await pages.return(undefined);
    throw error;
  }
}

/** An empty file has no records, and a workbook's failed records come back as CSV. */
async function isCsvInstead(input: SubmittedInput, refuse: Refuse): Promise<boolean> {
  const { head } = await readHead(readBytes(input), 64 * 1024);
  if (startsWith(head, ZIP_SIGNATURE)) return false;
  if (head.length === 0 || head.includes(PREFIX)) return true;
  throw refuse(
    startsWith(head, OLD_OFFICE_SIGNATURE)
      ? 'this is an old .xls workbook, or one with a password. Save it as .xlsx without a password, or as CSV.'
      : 'this is not an .xlsx workbook. If it is text, read it with csv() or name it .csv.',
  );
}

async function* readSheet(
  context: Partial<LoadContext>,
  input: SubmittedInput,
  declared: XlsxSettings,
  refuse: Refuse,
  onSettings: (settings: XlsxSettings) => void,
) {
  const archive = await openArchive(input);
  try {
    const workbook = await readWorkbook(archive, refuse);
    const pagesOf = ({ path }: Sheet) => archive.read(path, sheetReader(workbook, refuse));
    const { sheets } = workbook;
    // What the job says of its usual input does not hold for a rejects file that was saved as a workbook.
    const isRejects = sheets[0] && (await isRejectsSheet(pagesOf(sheets[0])));
    const settings = isRejects
      ? { ...valueOptions(declared), wanted: declared.wanted, sheet: 1, skipRows: 0 }
      : declared;
    onSettings(settings);
    const sheet =
      settings.sheet === undefined
        ? await findSheet(sheets, pagesOf, settings, refuse)
        : namedSheet(sheets, settings.sheet, refuse);
    if (settings.sheet === undefined && sheets.length > 1) {
      logChoice(context, { sheet: sheet.name }, `Reading one of the workbook's ${sheets.length} sheets`);
    }
    const formulas = formulaCheck(workbook.wantsCalculation, refuse);
    for await (const page of archive.read(sheet.path, sheetReader(workbook, refuse, formulas))) {
      yield page.filter(({ line }) => line > (settings.skipRows ?? 0));
    }
  } finally {
    archive.close();
  }
}

async function firstRows(pages: AsyncIterator<NumberedRow[]>): Promise<NumberedRow[]> {
  const rows: NumberedRow[] = [];
  for (let size = 0; rows.length < SAMPLE_ROWS && size < LIMITS.recordBytes; ) {
    const page = await pages.next();
    if (page.done) break;
    rows.push(...page.value);
    for (const { value } of page.value) for (const cell of value) size += 8 + String(cell).length;
  }
  return rows;
}

/** The rows as a CSV file would have them, all of one width. */
function sampleOf(rows: NumberedRow[]) {
  const width = Math.max(...rows.map(({ value }) => value.length), 1);
  return rows.slice(0, Math.min(SAMPLE_ROWS, SAMPLE_CELLS / width)).map(({ value, line }, at) => {
    const cells = Array.from({ length: width }, (_, column) => value[column] ?? '');
    return { cells: cells.map(cellText), value, line, afterBlank: line > (rows[at - 1]?.line ?? 0) + 1 };
  });
}

/** Only cells that were typed as text can show a decimal mark or a date order. */
function typedText({ value, line }: NumberedRow, width: number) {
  return { line, cells: Array.from({ length: width }, (_, at) => (typeof value[at] === 'string' ? value[at] : '')) };
}

async function* withoutFooter(first: NumberedRow[], pages: AsyncGenerator<NumberedRow[]>, rows: number) {
  try {
    for (let held = first; ; ) {
      const lastKept = (held.at(-1)?.line ?? 0) - rows;
      yield held.filter(({ line }) => rows === 0 || line <= lastKept);
      const page = await pages.next();
      if (page.done) return;
      held = [...held.filter(({ line }) => rows > 0 && line > lastKept), ...page.value];
    }
  } finally {
    await pages.return(undefined);
  }
}
