import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import {
  aBoolean,
  aText,
  type Context,
  columnNames,
  type GroupRecord,
  RecordError,
  type Records,
  readOptions,
  type SinkContext,
  type StreamSink,
} from '@rowmill/core';
import { aDelimiter } from '../csv/writing.ts';
import { type CsvFileOptions, csvText, jsonLine, type LineWriter, type TableFileOptions, tableLines } from './lines.ts';
import { sheetText } from './sheet-text.ts';
import { aSheetName, packWorkbook } from './workbook.ts';

/** A path, or a function that makes one from the run's id or `params`. */
export type FilePath = string | ((context: Context) => string);

/**
 * Writes the step's payloads to one CSV file, in input order. It appears whole, in place of any file that was
 * there. No cell runs as a spreadsheet formula.
 */
export function toCsv(path: FilePath, options: CsvFileOptions = {}): StreamSink<object> {
  const checked = readOptions('toCsv', options, { columns: columnNames, delimiter: aDelimiter, bom: aBoolean });
  const text = csvText(checked);
  return fileSink('toCsv', path, {
    openLines: () => tableLines(checked, text),
    empty: checked.columns ? text.header(checked.columns) : '',
  });
}

/** Writes the step's payloads to one JSON Lines file, in input order. It appears whole, in place of any that was there. */
export function toJsonl(path: FilePath): StreamSink {
  return fileSink('toJsonl', path, { openLines: () => jsonLine, empty: '' });
}

export interface XlsxFileOptions extends TableFileOptions {
  /** The sheet's name. Default `Sheet1`. */
  sheet?: string;
}

/** As `toCsv`, for an Excel workbook. A string stays text, whatever it looks like. */
export function toXlsx(path: FilePath, options: XlsxFileOptions = {}): StreamSink<object> {
  const checked = readOptions('toXlsx', options, { columns: columnNames, sheet: aSheetName });
  return fileSink('toXlsx', path, {
    openLines: () => tableLines(checked, sheetText()),
    empty: sheetText().header(checked.columns ?? []),
    pack: (text) => packWorkbook(text, checked.sheet),
  });
}

interface FileKind {
  openLines(): LineWriter;
  /** The text of a file with no records. */
  empty: string;
  /** Turns the text into the file's bytes, if they are not the same. */
  pack?(text: AsyncIterable<string>): AsyncIterable<Uint8Array>;
}

const GZIPPED = /\.gz$/i;
const EXTENSION = /(?<=[^/\\])(\.[^./\\]*?)?(\.gz)?$/i;

function fileSink(name: string, given: FilePath, kind: FileKind): StreamSink {
  if (typeof given !== 'function') aText(given, `${name}: the path`);

  function pathFor(context: Context): string {
    const path = typeof given === 'function' ? given(context) : given;
    // The failed records alone must not replace the file of all the others.
    return context.run.partial ? path.replace(EXTENSION, `.retry-${context.run.id}$&`) : path;
  }

  async function write(records: Records<GroupRecord>, context: SinkContext, path = pathFor(context)): Promise<void> {
    const text = inChunks(records, kind, context.signal);
    const content = kind.pack?.(text) ?? text;
    const tag = `${context.run.id}-${context.position}`;
    await context.storeFor(path).write(path, GZIPPED.test(path) ? gzip(content) : content, { tag });
  }

  return {
    kind: 'sink',
    takes: 'stream',
    transactional: false,
    repeatable: true,
    overwrites: 'unless-partial',
    write: (records, context) => write(records, context),
    // A stream is not called for zero records, and an earlier run's file would pass for this one's.
    async publish(context, { counts }) {
      if (counts.accepted > counts.failed) return;
      const path = pathFor(context);
      if (await context.storeFor(path).stat(path)) await write([], context, path);
    },
  };
}

const CHUNK_CHARACTERS = 64 * 1024;

async function* inChunks(records: Records<GroupRecord>, kind: FileKind, signal: AbortSignal): AsyncGenerator<string> {
  const toLine = kind.openLines();
  let chunk = '';
  let begun = false;
  for await (const record of records) {
    try {
      chunk += toLine(record.payload);
      begun = true;
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      record.fail(error);
    }
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = '';
  }
  signal.throwIfAborted();
  yield begun ? chunk : kind.empty;
}

async function* gzip(content: AsyncIterable<string | Uint8Array>): AsyncGenerator<Uint8Array> {
  // An error on either side destroys the last stream, and so reaches the reader.
  yield* pipeline(content, createGzip({ chunkSize: CHUNK_CHARACTERS }), () => {});
}
