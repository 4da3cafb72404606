export { type OnFileOptions, onFile } from './on-file.ts';
export { cron, every } from './schedules.ts';
