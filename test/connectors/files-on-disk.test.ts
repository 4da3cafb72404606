// A file must be on disk under its new name before the ledger says that it is written, and before its original goes.
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { filePerRecord, job, onFile, toJsonl } from 'rowmill';
import { expect, test, vi } from 'vitest';
import { createFolder } from '../support/processes.ts';
import { startRowmill } from '../support/rowmill.ts';
import { PATIENTLY } from '../support/waiting.ts';

const calls = vi.hoisted(() => []);
vi.mock('node:fs/promises', async (original) => {
  const fs = await original();
  const noting =
    (name, call) =>
    (path, target, ...rest) =>
      call(path, target, ...rest).then(() => calls.push([name, target ?? path]));
  return {
    ...fs,
    rename: noting('rename', fs.rename),
    copyFile: noting('copy', fs.copyFile),
    unlink: noting('unlink', fs.unlink),
    link: () => Promise.reject(Object.assign(new Error('another file system'), { code: 'EXDEV' })),
    async open(path, flags) {
      const handle = await fs.open(path, flags);
      const sync = handle.sync.bind(handle);
      return Object.assign(handle, { sync: () => sync().then(() => calls.push(['sync', path])) });
    },
  };
});

const callsIn = (folder) =>
  calls
    .filter(([, path]) => path.startsWith(folder))
    .map(([name, path]) => `${name} ${relative(folder, path).replace(/\.rowmill-.*/, 'draft') || '.'}`);

test.for([
  ['toJsonl', (out) => toJsonl(join(out, 'a.jsonl')), ['rename new/out/a.jsonl']],
  ['filePerRecord', (out) => filePerRecord(out, () => 'a.json'), ['copy new/out/a.json', 'sync new/out/a.json']],
])('%s syncs new folders, the file, and then its name', async ([, sinkTo, placing]) => {
  const folder = createFolder();
  const rowmill = await startRowmill('postgres', [
    job('j').step('s', (s) => s.aggregate(sinkTo(join(folder, 'new/out')))),
  ]);
  await rowmill.run('j', [{ n: 1 }]);
  expect(callsIn(folder)).toEqual(['sync new', 'sync .', 'sync new/out/draft', ...placing, 'sync new/out']);
});

test('a watched file that moves to another file system is synced there before it is removed', async () => {
  const folder = createFolder({ 'in/a.csv': 'n\n1\n' });
  const trigger = onFile(join(folder, 'in/*.csv'), { moveTo: join(folder, 'done'), pollInterval: 50 });
  await startRowmill('postgres', [job('j').on(trigger)]);

  await vi.waitFor(() => expect(callsIn(folder)).toContain('sync in'), PATIENTLY);

  expect(callsIn(folder)).toEqual([
    'sync .',
    'copy done/a.csv',
    'sync done/a.csv',
    'sync done',
    'unlink in/a.csv',
    'sync in',
  ]);
  expect(existsSync(join(folder, 'done/a.csv'))).toBe(true);
});
