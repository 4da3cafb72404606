export { linkOrCopy, makeFolder, syncToDisk } from './durable.ts';
export type { CsvFileOptions } from './lines.ts';
export { type FilePerRecordOptions, filePerRecord } from './per-record.ts';
export { type FilePath, toCsv, toJsonl } from './to-file.ts';
export { writeWhole } from './whole-file.ts';
