export { insertInto, insertRows } from './database/insert.ts';
export { type ReplaceOptions, replaceTable } from './database/replace.ts';
export { describeTable } from './database/table.ts';
export { type UpsertOptions, upsertInto } from './database/upsert.ts';
export { linkOrCopy, makeFolder, syncToDisk } from './files/durable.ts';
export type { CsvFileOptions } from './files/lines.ts';
export { type FilePerRecordOptions, filePerRecord } from './files/per-record.ts';
export { type FilePath, toCsv, toJsonl } from './files/to-file.ts';
