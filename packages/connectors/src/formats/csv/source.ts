import type { LoadContext, Loading, Source } from '@rowmill/core';
import { aDelimiter, aText } from '../../arguments.ts';
import type { Columns, PayloadOf, Row } from '../columns/declare.ts';
import { valueOptions } from '../columns/options.ts';
import { readHead, requireInput } from '../input/bytes.ts';
import { cutSlices } from '../input/cut.ts';
import { readUtf8 } from '../input/text.ts';
import { LIMITS, megabytes } from '../limits.ts';
import { refuser } from '../problems.ts';
import { logTitles, SAMPLE_ROWS, settleTable, type TableOptions } from '../table/settle.ts';
import { settleColumns } from '../table/settle-columns.ts';
import { type TableSourceOptions, tableSource } from '../table/source.ts';
import { type CsvLayout, rowsOf } from './decoder.ts';
import { findDialect, rejectsDialect, sampleRows } from './dialect.ts';
import { withoutFooter } from './footer.ts';
import { CsvScanner } from './scanner.ts';

export interface CsvOptions<C extends Columns | undefined = undefined> extends TableSourceOptions<C> {
  /** One character. By default the file shows whether it is a comma, semicolon, tab or pipe. */
  delimiter?: string;
  /** UTF-8 by default. A byte order mark, or an encoding given with the submission, comes first. */
  encoding?: string;
}

type CsvSettings = TableOptions & Pick<CsvOptions, 'delimiter' | 'encoding' | 'skipFooterRows'>;

/**
 * Reads the submitted input as CSV, gzipped or not. A payload is the row's strings by header name, or with `columns`
 * just those, trimmed and typed. A row that cannot be read is a failed record of the step `source`.
 */
export function csv<C extends Columns | undefined = undefined>(options: CsvOptions<C> = {}): Source<PayloadOf<C>, Row> {
  return tableSource('csv()', options, { delimiter: aDelimiter, encoding: aText }, loadCsv);
}

const FIRST_LOOK_BYTES = 512 * 1024;
/** A file with very long rows is judged by fewer of them. */
const SAMPLE_BYTES = 8 * 1024 * 1024;

export async function loadCsv(context: LoadContext, declared: CsvSettings): Promise<Loading> {
  const input = requireInput(context, 'CSV');
  const refuse = refuser(input);
  const read = () => readUtf8(input, declared.encoding);

  for (let size = FIRST_LOOK_BYTES; ; size = Math.min(size * 4, LIMITS.recordBytes + 1)) {
    const { head: bytes, whole } = await readHead(read(), size);
    const head = { text: bytes.toString(), whole };
    const rejects = rejectsDialect(head);
    const settings: CsvSettings = rejects
      ? { ...valueOptions(declared), wanted: declared.wanted, skipRows: 0 }
      : declared;
    const dialect = rejects ?? findDialect(head, settings.delimiter, settings, refuse);
    const rows = sampleRows(head, dialect, settings.skipRows ?? 0, SAMPLE_ROWS);
    if (!whole && rows.length < SAMPLE_ROWS && size < SAMPLE_BYTES) continue;
    if (!whole && rows.length === 0) {
      if (size <= LIMITS.recordBytes) continue;
      throw refuse(`no row ends in its first ${megabytes(LIMITS.recordBytes)}, which is the limit for one record.`);
    }

    const { table, firstLine, titles, data } = settleTable(rows, settings, refuse);
    logTitles(context, titles);
    const layout: CsvLayout = { format: 'csv', ...dialect, ...table };
    const cut = () => {
      const slices = cutSlices(whole ? [bytes] : read(), new CsvScanner(dialect, firstLine, refuse), context.limits);
      return settings.skipFooterRows ? withoutFooter(slices, dialect, settings.skipFooterRows) : slices;
    };
    const records = { first: data, all: () => rowsOf(cut(), dialect) };
    return { layout: await settleColumns(layout, records, settings, refuse), slices: cut() };
  }
}
