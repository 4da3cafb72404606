import { format, parse } from 'node:path';
import {
  aBoolean,
  aText,
  type Context,
  columnNames,
  type GroupRecord,
  RecordError,
  readOptions,
  type StreamSink,
} from '@rowmill/core';
import { aDelimiter } from '../csv/writing.ts';
import { type CsvFileOptions, csvHeader, csvLines, jsonLine, type LineWriter } from './lines.ts';

/** A path, or a function that makes one from the run's id or `params`. */
export type FilePath = string | ((context: Context) => string);

/**
 * Writes the step's payloads to one CSV file, in input order. It appears whole, in place of any file that was
 * there. No cell runs as a spreadsheet formula.
 */
export function toCsv(path: FilePath, options: CsvFileOptions = {}): StreamSink<object> {
  const checked = readOptions('toCsv', options, { columns: columnNames, delimiter: aDelimiter, bom: aBoolean });
  return fileSink('toCsv', path, () => csvLines(checked), csvHeader(checked));
}

/** Writes the step's payloads to one JSON Lines file, in input order. It appears whole, in place of any that was there. */
export function toJsonl(path: FilePath): StreamSink {
  return fileSink('toJsonl', path, () => jsonLine);
}

/** `empty` is the content of a file with no records. */
function fileSink(name: string, given: FilePath, openLines: () => LineWriter, empty = ''): StreamSink {
  if (typeof given !== 'function') aText(given, `${name}: the path`);

  function pathFor(context: Context): string {
    const path = typeof given === 'function' ? given(context) : given;
    if (!context.run.partial) return path;
    // The failed records alone must not replace the file of all the others.
    const { dir, name: stem, ext } = parse(path);
    return format({ dir, name: `${stem}.retry-${context.run.id}`, ext });
  }

  return {
    kind: 'sink',
    takes: 'stream',
    transactional: false,
    repeatable: true,
    overwrites: 'unless-partial',
    async write(records, context) {
      const path = pathFor(context);
      const tag = `${context.run.id}-${context.position}`;
      await context.storeFor(path).write(path, inChunks(records, openLines(), context.signal), { tag });
    },
    // A stream is not called for zero records, and an earlier run's file would pass for this one's.
    async publish(context, { counts }) {
      if (counts.accepted > counts.failed) return;
      const path = pathFor(context);
      const store = context.storeFor(path);
      if (await store.stat(path)) await store.write(path, empty);
    },
  };
}

const CHUNK_CHARACTERS = 64 * 1024;

async function* inChunks(records: AsyncIterable<GroupRecord>, toLine: LineWriter, signal: AbortSignal) {
  let chunk = '';
  for await (const record of records) {
    try {
      chunk += toLine(record.payload);
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      record.fail(error);
    }
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = '';
  }
  signal.throwIfAborted();
  yield chunk;
}
