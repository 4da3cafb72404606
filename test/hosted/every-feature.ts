import pg from 'pg';
import { job, RecordError, replaceTable, sql, upsertInto } from 'rowmill';
import { expect } from 'vitest';
import { column } from '../engine/support.ts';

export const TABLES = `
  create table changes (id int primary key, changed timestamptz not null);
  insert into changes select id, '2020-01-01Z'::timestamptz + id * interval '1 day' from generate_series(1, 3) id;
  create table notes (serial int generated always as identity primary key, id int);
  create table latest (id int primary key, changed timestamptz);
  create table snapshot (serial int generated always as identity primary key, id int references changes, changed timestamptz);
  insert into snapshot (id) values (3)`;

/** Per-record writes, an upsert and a watermark. The row 2 fails until `mended` has it. */
export const syncJob = (mended) =>
  job('sync', { maxFailedRecords: -1 })
    .from(sql('select * from changes', { watermark: 'changed', key: 'id' }))
    .step('note', (s) =>
      s.tap(async ({ payload }, { db }) => {
        await db.query(`select set_config('app.tenant', 'a', true)`);
        await db.insert('notes', [{ id: payload.id }]);
        if (payload.id === 2 && !mended.has(2)) throw new RecordError('NOT_YET');
      }),
    )
    .step('upsert', (s) => s.aggregate(upsertInto('latest', { key: 'id' })));

export const replaceJob = job('replace').step('replace', (s) => s.aggregate(replaceTable('snapshot')));

export async function useEveryFeature(rowmill, mended) {
  expect(await rowmill.run('sync')).toMatchObject({ reason: null, successfulRecords: 2, failedRecords: 1 });
  mended.add(2);
  expect(await rowmill.run('sync')).toMatchObject({ status: 'completed', totalRecords: 1 });
  expect(await rowmill.run('sync')).toMatchObject({ status: 'completed', totalRecords: 0 });
  expect(await rowmill.run('replace', [{ id: 1 }, { id: 2 }])).toMatchObject({ reason: null, status: 'completed' });
  expect(await column(rowmill, 'select id from notes order by 1')).toEqual([1, 2, 3]);
  expect(await column(rowmill, 'select id from latest order by 1')).toEqual([1, 2, 3]);
  expect(await column(rowmill, 'select id from snapshot order by 1')).toEqual([1, 2]);
  expect(rowmill.logs.filter(({ level, msg }) => level >= 40 && !msg.startsWith('a record failed'))).toEqual([]);
}

/** Runs a script as the user in `url`. */
export async function runScript(url, script) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(script).finally(() => client.end());
}
