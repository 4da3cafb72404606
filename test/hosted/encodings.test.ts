import { readdirSync } from 'node:fs';
import { csv, filePerRecord, insertInto, job, RecordError, upsertInto } from 'rowmill';
import { describe, expect, test } from 'vitest';
import { viewRun } from '../../packages/engine/src/index.ts';
import { column, errorsOf } from '../engine/support.ts';
import { createFolder } from '../support/processes.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase } from '../support/servers.ts';
import { runScript } from './every-feature.ts';

async function startIn(encoding, jobs) {
  const other = await createDatabase();
  const url = `${other}_encoded`;
  await runScript(other, `create database ${new URL(url).pathname.slice(1)} template template0 encoding '${encoding}'`);
  return startRowmill('postgres', jobs, { env: { DATABASE_URL: url } });
}

describe.each(['LATIN1', 'WIN1252', 'SQL_ASCII'])('in a %s database', (encoding) => {
  test('names and messages keep characters that it cannot hold', async () => {
    const folder = createFolder();
    const orders = job('注文', { maxFailedRecords: -1 })
      .from(csv())
      .step('prüfen 検査', (s) =>
        s.tap(({ payload }) => {
          if (payload.名前 === '茶') throw new RecordError('NO_TEA', 'No “茶” 🍵 for 5 €, <U+0022>');
        }),
      )
      .step('書く', (s) => s.aggregate(filePerRecord(folder, ({ payload }) => `${payload.名前}.json`)));
    const rowmill = await startIn(encoding, [orders]);

    const report = await rowmill.run('注文', '名前\n茶\n水\n水\né\n', { name: '一月.csv' });
    expect(report).toMatchObject({ job: '注文', status: 'completed_with_failures', successfulRecords: 2 });
    expect(report.errors).toContainEqual(
      expect.objectContaining({ step: 'prüfen 検査', message: 'No “茶” 🍵 for 5 €, <U+0022>' }),
    );
    expect(await errorsOf(rowmill, report)).toEqual([
      [1, 'prüfen 検査', 'NO_TEA'],
      [3, '書く', 'FILE:NAME_TAKEN'],
    ]);
    expect((await viewRun(rowmill.engine, report.batchJobInstanceId)).inputName).toBe('一月.csv');
    expect(readdirSync(folder).sort()).toEqual(['é.json', '水.json']);
  });
});

test.each([insertInto('t'), upsertInto('t', { key: 'id' })])(
  "a value that a job's table cannot hold fails its record, and is never stored in another form",
  async (sink) => {
    const rowmill = await startIn('LATIN1', [job('j', { maxFailedRecords: -1 }).step('s', (s) => s.aggregate(sink))]);
    await rowmill.exec('create table t (id int primary key, name text)');
    const report = await rowmill.run(
      'j',
      ['é', '茶', '<U+8336>'].map((name, id) => ({ id, name })),
    );
    expect(await errorsOf(rowmill, report)).toEqual([[2, 's', '22P05']]);
    expect(await column(rowmill, 'select name from t order by id')).toEqual(['é', '<U+8336>']);
  },
);
