import { filePerRecord, job, replaceTable } from 'rowmill';
import { expect, test } from 'vitest';
import { column, createGate } from '../engine/support.ts';
import { createFolder } from '../support/processes.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase } from '../support/servers.ts';
import { replaceJob, runScript, syncJob, TABLES, useEveryFeature } from './every-feature.ts';

async function startPublished(jobs) {
  const url = await createDatabase();
  await runScript(url, `create publication everything for all tables; ${TABLES}`);
  return startRowmill('postgres', jobs, { env: { DATABASE_URL: url } });
}

test('with a publication for all tables, runs end as they do without one', async () => {
  const mended = new Set();
  await useEveryFeature(await startPublished([syncJob(mended), replaceJob]), mended);
});

test('every table of the ledger, the queues and the stages has a replica identity', async () => {
  const gate = createGate();
  const staging = job('j')
    .step('hold', (s) => s.tap(gate.pass))
    .step('table', (s) => s.aggregate(replaceTable('keyless')))
    .step('files', (s) => s.aggregate(filePerRecord(createFolder(), ({ index }) => `${index}.json`)));
  const rowmill = await startPublished([staging]);
  await rowmill.exec('create table keyless (id int); alter table keyless replica identity full');
  const id = await rowmill.submit('j', [{ id: 1 }]);
  await gate.reached;

  const own = `from pg_class c where relkind = 'r' and relnamespace::regnamespace::text like 'rowmill%'`;
  expect(await column(rowmill, `select relname ${own} and relname ~ '^stage_'`)).toHaveLength(2);
  const unidentified = `relreplident <> 'f' and pg_get_replica_identity_index(c.oid) is null`;
  expect(await column(rowmill, `select relname ${own} and ${unidentified}`)).toEqual([]);
  gate.open();
  expect(await rowmill.wait(id)).toMatchObject({ status: 'completed' });
});
