import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import {
  type AnyRow,
  aBoolean,
  aText,
  classify,
  type GroupRecord,
  type GroupSink,
  type JobRecord,
  mustBe,
  quote,
  RecordError,
  readOptions,
  type SinkContext,
  type Store,
} from '@rowmill/core';
import pMap from 'p-map';
import { csvText, jsonLine, tableLines } from './lines.ts';

export interface FilePerRecordOptions {
  /** Lets a run replace a file that was there before it. Two records of one run still cannot name one file. */
  overwrite?: boolean;
}

interface NamedFile {
  record: GroupRecord;
  name: string;
  content: Uint8Array;
}

const FILES_AT_ONCE = 16;
const MAX_NAME_BYTES = 255;
const PLAIN_NAME = /^[^./\\\p{Cc}\p{Surrogate}][^/\\\p{Cc}\p{Surrogate}]*$/u;

/**
 * Writes each payload to a file of its own in `directory`. Text and bytes are written as they are; anything else as
 * CSV with a header or as JSON, by the name's extension. A record fails if its name is not a plain file name, if an
 * earlier record had it, or if a file of that name is there with other content.
 */
export function filePerRecord<Payload = AnyRow>(
  directory: string,
  nameOf: (record: JobRecord<Payload, AnyRow, AnyRow>) => string,
  options: FilePerRecordOptions = {},
): GroupSink<Payload> {
  aText(directory, 'filePerRecord: the directory');
  mustBe('a function of the record', (value) => typeof value === 'function')(nameOf, 'filePerRecord: the name');
  const { overwrite = false } = readOptions('filePerRecord', options, { overwrite: aBoolean });

  return {
    kind: 'sink',
    takes: 'groups',
    // So the earlier record gets a name, and a repeat after a crash writes the same stored payloads.
    ordered: true,
    transactional: false,
    repeatable: true,
    ...(overwrite && { overwrites: 'always' }),
    async write(records, context) {
      const files: NamedFile[] = [];
      for (const record of records) {
        try {
          const name = checkName(nameOf(record as JobRecord<Payload, AnyRow, AnyRow>));
          files.push({ record, name, content: contentOf(record.payload, name) });
        } catch (error) {
          if (classify(error) !== 'record') throw error;
          record.fail(error);
        }
      }
      const store = context.storeFor(directory);
      const save = (file: NamedFile) => saveFile(store, store.resolve(directory, file.name), file, overwrite);
      await pMap(await withOwnNames(context, files), save, { concurrency: FILES_AT_ONCE });
    },
  };
}

function checkName(name: unknown): string {
  if (typeof name === 'string' && PLAIN_NAME.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  throw new RecordError(
    'FILE:BAD_NAME',
    `${quote(name)} is not a plain file name: text of at most ${MAX_NAME_BYTES} bytes, with no folder and no leading dot.`,
  );
}

function contentOf(payload: unknown, name: string): Uint8Array {
  if (payload instanceof Uint8Array) return payload;
  if (typeof payload === 'string') return Buffer.from(payload);
  const extension = extname(name).toLowerCase();
  if (extension === '.json' || extension === '.jsonl') return Buffer.from(jsonLine(payload));
  if (extension === '.csv' || extension === '.tsv') {
    const toLines = tableLines({}, csvText({ delimiter: extension === '.tsv' ? '\t' : ',' }));
    return Buffer.from(toLines(payload));
  }
  throw new RecordError(
    'FILE:BAD_NAME',
    `${quote(name)} names no format. End it in .csv, .tsv, .json or .jsonl, or make the payload text or bytes.`,
  );
}

async function withOwnNames(context: SinkContext, files: NamedFile[]): Promise<NamedFile[]> {
  const granted = await context.reserveNames(files.map(({ name }) => name));
  return files.filter(({ record, name }, at) => {
    if (granted[at]) return true;
    record.fail(new RecordError('FILE:NAME_TAKEN', `Another record of this run has the file name ${quote(name)}.`));
    return false;
  });
}

async function saveFile(store: Store, path: string, { record, content }: NamedFile, overwrite: boolean): Promise<void> {
  if (await store.write(path, content, { overwrite })) return;
  const present = await buffer(store.open(path, { length: content.length + 1 })).catch((error) => {
    if (classify(error) !== 'record') throw error;
  });
  if (present?.equals(content)) return;
  const message = `${path} is there already, with other content. To replace such files, pass { overwrite: true }.`;
  record.fail(new RecordError('FILE:EXISTS', message));
}
