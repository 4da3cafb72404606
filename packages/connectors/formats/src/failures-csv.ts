import { Readable } from 'node:stream';
import { type FailedRecord, failureId, type JobRecord, ORIGIN, type Origin, type Records } from '@rowmill/core';
import { readingNoter } from './columns/reading-notes.ts';
import { csvRow, toCellText } from './csv/writing.ts';
import { cellsReader, isTable } from './table/cells.ts';
import { type Cells, extent, type Table } from './table/layout.ts';
import { fitsWidth } from './table/reader.ts';
import { EXTRA, MARKER_ADVICE, MISSING, markerIn, REJECT_COLUMNS } from './table/rejects.ts';

type Failure = (JobRecord | FailedRecord) & { [ORIGIN]?: Origin };

const CHUNK_CHARACTERS = 64 * 1024;
/** Records that are not rows get their columns from the fields of this many. */
const FIELD_SAMPLE = 100;
const MAX_FIELDS = 1000;

/** How records are laid out as rows. `cells` may give more than there are `names`. */
interface Sheet {
  delimiter: string;
  names: readonly string[];
  cells(record: Failure): readonly string[];
  note(cells: readonly string[]): string;
}

/**
 * Streams records as CSV: the input's own columns, then `_rowmill_line`, `_rowmill_step`, `_rowmill_error` and
 * `_rowmill_id`. No cell runs as a spreadsheet formula, and `csv()` reads a corrected copy back with the original values.
 */
export function failuresCsv(records: Records<JobRecord | FailedRecord>): Readable {
  return Readable.from(chunks(records), { objectMode: false });
}

async function* chunks(records: Records<Failure>): AsyncGenerator<Buffer> {
  const first: Failure[] = [];
  let sheet: Sheet | undefined;
  let text = '';
  for await (const record of records) {
    if (sheet) text += row(sheet, record);
    else if (first.push(record) === FIELD_SAMPLE) [sheet, text] = begin(first.splice(0));
    if (text.length < CHUNK_CHARACTERS) continue;
    yield Buffer.from(text);
    text = '';
  }
  yield Buffer.from(sheet ? text : begin(first)[1]);
}

function begin(first: Failure[]): [Sheet, string] {
  const sheet = sheetFor(first);
  const header = csvRow([...sheet.names, ...REJECT_COLUMNS], sheet.delimiter);
  return [sheet, `\uFEFF${header}\r\n${first.map((record) => row(sheet, record)).join('')}`];
}

function row({ names, delimiter, cells: cellsOf, note }: Sheet, record: Failure): string {
  const cells = cellsOf(record);
  const origin = record[ORIGIN];
  const line = origin?.line ?? ('line' in record ? record.line : undefined);
  const steps = record.errors.map((error) => error.step).join('; ');
  const errors = record.errors.map(({ type, message }) => (type === message ? type : `${type}: ${message}`)).join('; ');
  const marker = markerIn(cells);
  const advice = marker && !errors.includes(marker) ? ` ${MARKER_ADVICE[marker]}` : '';
  const id = origin ? failureId({ runId: origin.runId, index: record.index }) : '';
  // What a long row has too many goes last, so that nothing is lost.
  const extra = cells.length > names.length ? cells.slice(names.length, extent(cells)) : [];
  const own = names.map((_, at) => cells[at] ?? '');
  own.push(String(line ?? ''), steps, errors + advice + note(cells), id);
  return `${csvRow(extra.length > 0 ? own.concat(extra) : own, delimiter)}\r\n`;
}

function sheetFor(first: Failure[]): Sheet {
  const layout = first[0]?.[ORIGIN]?.layout;
  if (!layout || !isTable(layout))
    return {
      ...fieldsSheet(first),
      note: layout ? readingNoter({ format: layout.format, choices: (layout as Partial<Table>).choices }) : () => '',
    };
  const cellsOf = cellsReader(layout);
  const unnamed = new Set(layout.unnamed);
  return {
    delimiter: layout.format === 'csv' && /^[^\u0080-\uffff]$/.test(layout.delimiter) ? layout.delimiter : ',',
    names: layout.names.map((name, at) => (unnamed.has(at) ? '' : name)),
    cells: (record) => marked(layout, cellsOf(record[ORIGIN]?.raw)),
    note: readingNoter(layout),
  };
}

/** A row with too few or too many cells gets markers, so that it fails again until it is corrected. */
function marked(table: Table, cells: Cells): Cells {
  const { names } = table;
  if (cells.length < names.length) return names.map((_, at) => cells[at] ?? MISSING);
  if (markerIn(cells)) return cells;
  const { length } = names;
  return fitsWidth(table, cells) ? cells.slice(0, length) : [...cells.slice(0, Math.max(extent(cells), length)), EXTRA];
}

/** A column for each field. Fields that only later records have go into one cell at the end, as JSON. */
function fieldsSheet(first: Failure[]): Omit<Sheet, 'note'> {
  const known = new Set([...new Set(first.flatMap(({ input }) => Object.keys(fieldsOf(input))))].slice(0, MAX_FIELDS));
  const names = [...known];
  return {
    delimiter: ',',
    names,
    cells({ input }) {
      const fields = fieldsOf(input);
      const cells = names.map((name) => (Object.hasOwn(fields, name) ? toCellText(fields[name]) : ''));
      const others = Object.keys(fields).filter((name) => !known.has(name));
      if (others.length > 0) cells.push(toCellText(Object.fromEntries(others.map((name) => [name, fields[name]]))));
      return cells;
    },
  };
}

function fieldsOf(input: unknown): Record<string, unknown> {
  const isObject = typeof input === 'object' && input !== null && Object.getPrototypeOf(input) === Object.prototype;
  return isObject ? (input as Record<string, unknown>) : { value: input };
}
