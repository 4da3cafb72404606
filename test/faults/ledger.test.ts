import { job, RecordError } from 'rowmill';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openEngine, readSettings } from '../../packages/app/src/index.ts';
import { viewRun } from '../../packages/engine/src/index.ts';
import { decideEnding, RUN_TABLES } from '../../packages/ledger/src/index.ts';
import { MIGRATIONS } from '../../packages/ledger/src/migrations/index.ts';
import { until } from '../chaos/cluster.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase } from '../support/servers.ts';
import { upTo } from './support.ts';

const refusing = (name: string, maxFailedRecords: number) =>
  job(name, { maxFailedRecords }).step('refuse', (s) =>
    s.tap(() => {
      throw new RecordError('NO', 'refused');
    }),
  );

describe('the ledger', () => {
  test('is set up once by eight engines that start at the same moment', async () => {
    const settings = readSettings({ DATABASE_URL: await createDatabase() });
    const engines = await Promise.all(upTo(8).map(() => openEngine(settings)));
    onTestFinished(() => Promise.all(engines.map((engine) => engine.close())));

    const { rows } = await engines[0].database.query(
      'select array(select version from rowmill.migrations order by 1) as versions, count(*) as ids from rowmill.ledger',
    );
    expect(rows).toEqual([{ versions: upTo(MIGRATIONS.length), ids: 1 }]);
  });

  test('of a newer version is refused', async () => {
    const { env, exec } = await startRowmill('postgres', []);
    const newer = MIGRATIONS.length + 1;
    await exec(`insert into rowmill.migrations (version) values (${newer})`);

    await expect(openEngine(readSettings(env))).rejects.toThrow(
      `The ledger has version ${newer}, and this Rowmill knows versions up to ${newer - 1}. Upgrade Rowmill.`,
    );
  });

  test('drops old runs in chunks, and keeps young ones and those with unprocessed records', async () => {
    const jobs = [refusing('lenient', -1), refusing('strict', 0)];
    const first = await startRowmill('postgres', jobs);
    const idOf = async (name, count) => (await first.run(name, upTo(count))).batchJobInstanceId;
    const [old, young, stopped] = [await idOf('lenient', 12_000), await idOf('lenient', 1), await idOf('strict', 10)];
    await first.exec(`
      update rowmill.runs set ended_at = now() - interval '31 days' where id <> '${young}';
      create table chunks (size bigint);
      create function note() returns trigger language plpgsql
        as 'begin insert into public.chunks select count(*) from gone having count(*) > 0; return null; end';
      create trigger note after delete on rowmill.failures referencing old table as gone execute function note()`);
    await first.stop();

    const { sql, engine } = await startRowmill('postgres', jobs, { env: first.env });
    await until(async () => (await sql('select from rowmill.runs where id = $1', [old])).length === 0);
    expect(await sql('select size::int from chunks')).toEqual([{ size: 10_000 }, { size: 2000 }]);
    for (const table of RUN_TABLES)
      expect(await sql(`select from rowmill.${table} where run_id = $1`, [old])).toEqual([]);
    expect(await viewRun(engine, young)).toMatchObject({ failedRecords: 1 });
    expect(await viewRun(engine, stopped)).toMatchObject({ status: 'stopped', unprocessedRecords: 9 });
  });
});

test('a stopped run is cancelled although the caller died right after asking', async () => {
  const rowmill = await startRowmill('postgres', [refusing('strict', 0)]);
  const { batchJobInstanceId: id } = await rowmill.run('strict', upTo(10));

  await decideEnding(rowmill.engine.database, id, 'cancelled');
  expect(await rowmill.wait(id)).toMatchObject({ status: 'cancelled' });
});

test('a deadlock over the counts is not blamed on a record', async () => {
  const rowmill = await startRowmill('postgres', [job('plain').step('pass', (s) => s.tap(() => {}))]);
  await rowmill.exec(`
    create sequence tries;
    create function deadlock() returns trigger language plpgsql as $$ begin
      if nextval('public.tries') % 2 = 1 then raise deadlock_detected; end if;
      return new;
    end $$;
    create trigger deadlock before update of successful on rowmill.runs for each row execute function deadlock()`);

  for (const n of upTo(5)) expect(await rowmill.run('plain', [n])).toMatchObject({ status: 'completed' });
});

test('a run that no tracker looks after says so', async () => {
  const roles = ['dispatcher', 'worker', 'aggregator'];
  const { engine, submit } = await startRowmill('postgres', [job('untracked')], { roles });

  expect((await viewRun(engine, await submit('untracked'))).reason).toContain('no tracker is running');
});
