import { insertInto, job, replaceTable } from 'rowmill';
import { describe, expect, test, vi } from 'vitest';
import { cancelRun } from '../../packages/engine/src/index.ts';
import { envFor, startRowmill } from '../support/rowmill.ts';
import { createGate, PATIENTLY } from '../support/waiting.ts';
import { KINDS, lostConnection, otherDatabase, rowsUpTo, upTo, withCommit } from './support.ts';

const TABLE = 'create table t (n integer)';
const saving = (database, options) =>
  job('j', { database, ...options }).step('save', (s) => s.aggregate(insertInto('t')));

const FAULTS = {
  'is lost on its way': () => Promise.reject(lostConnection()),
  'loses its answer': (commit) => commit().then(() => Promise.reject(lostConnection())),
};

describe.for(KINDS)('on %s', (kind) => {
  test.for(Object.keys(FAULTS))('when every other commit %s, each write is made once', async (fault) => {
    const other = await otherDatabase(kind, TABLE, 'create table log (n integer)');
    let commits = 0;
    const database = withCommit(other.handle, (commit) => (commits++ % 2 === 0 ? FAULTS[fault](commit) : commit()));
    const note = (db, n) => db.insert('log', [{ n }]);
    const every = job('j', { database, blockSize: 3, maxConcurrency: 1 })
      .onStart(({ db }) => note(db, 100))
      .from(async ({ db }) => note(db, 200).then(() => rowsUpTo(6)))
      .step('each', (s) => s.tap(({ payload }, { db }) => note(db, payload.n)))
      .step('groups', (s) =>
        s.aggregate((records, { db }) => note(db, 300 + records.length), { size: 4, ordered: true }),
      )
      .step('replace', (s) => s.aggregate(replaceTable('t')))
      .onComplete((_, { db }) => note(db, 400));
    const rowmill = await startRowmill('postgres', [every]);

    expect(await rowmill.run('j')).toMatchObject({
      status: 'completed',
      successfulRecords: 6,
      failedOnCompletePhase: false,
    });
    expect(await other.numbers('select n from log order by n')).toEqual([...upTo(6), 100, 200, 302, 304, 400]);
    expect(await other.numbers('select n from t order by n')).toEqual(upTo(6));
    expect(await other.numbers('select count(*) from rowmill_receipts')).toEqual([1]);
    expect(await rowmill.sql('select from rowmill.prepared_changes')).toEqual([]);
  });

  test.for([true, false])(
    'a cancel waits for a process that can tell whether a commit went through (%s)',
    async (committed) => {
      const other = await otherDatabase(kind, TABLE);
      const gate = createGate();
      const frozen = withCommit(other.handle, async (commit) => {
        if (committed) await commit();
        await gate.pass();
      });
      const first = await startRowmill('postgres', [saving(frozen)], { roles: ['dispatcher', 'worker'] });
      const id = await first.submit('j', rowsUpTo(3));
      await gate.reached;
      // As the tracker does once a lease has run out. The frozen holder keeps its transaction open.
      await first.exec(
        'update rowmill.tasks set lost_leases = array[lease], lease = null, holder = null, ticketed_at = null',
      );
      await cancelRun(first.engine, id);
      expect((await first.view(id)).reason).toMatch(/^Waiting to learn whether its last writes .* the job "j"/);

      const second = await startRowmill('postgres', [saving(other.handle)], { env: first.env });
      expect(await second.wait(id)).toMatchObject({ status: 'cancelled', successfulRecords: committed ? 3 : 0 });
      expect(await other.numbers('select count(*) from t')).toEqual([committed ? 3 : 0]);
      gate.open();
    },
  );

  test('a database that has lost the newest receipt pauses the run, until force accepts it', async () => {
    const other = await otherDatabase(kind, TABLE);
    const gate = createGate();
    const slow = job('j', { database: other.handle, blockSize: 1, maxConcurrency: 1 }).step('save', (s) =>
      s.tap(({ index }) => index === 2 && gate.pass()).aggregate(insertInto('t')),
    );
    const { submit, wait, resume, view } = await startRowmill('postgres', [slow]);
    const id = await submit('j', rowsUpTo(3));
    await gate.reached;
    await other.rows('delete from rowmill_receipts');
    gate.open();

    expect(await wait(id)).toMatchObject({
      status: 'paused',
      successfulRecords: 1,
      reason: expect.stringMatching(/restored from a backup/),
    });
    expect(await resume(id)).toMatchObject({ status: 'paused' });
    expect((await view(id)).needsConsent).toBe(true);
    expect(await resume(id, { force: true })).toMatchObject({ status: 'completed' });
    expect(await other.numbers('select n from t order by n')).toEqual([1, 2, 3]);
  });

  test('a changed URL or a lost ledger pauses the next run before it writes', async () => {
    const [old, fresh] = [await otherDatabase(kind, TABLE), await otherDatabase(kind, TABLE)];
    const env = await envFor('postgres');
    const first = await startRowmill('postgres', [saving(old.handle)], { env });
    await first.run('j', rowsUpTo(2));
    await first.stop();

    const moved = await startRowmill('postgres', [saving(fresh.handle)], { env });
    expect(await moved.run('j', rowsUpTo(3))).toMatchObject({
      status: 'paused',
      reason: expect.stringMatching(/URL may have changed/),
    });
    expect(await fresh.numbers('select n from t')).toEqual([]);

    const forgetful = await startRowmill('postgres', [saving(old.handle)]);
    // The tests' ledgers are copies of one.
    await forgetful.exec(`update rowmill.ledger set id = 'another'`);
    const paused = await forgetful.run('j', rowsUpTo(2));
    expect(paused).toMatchObject({ status: 'paused', reason: expect.stringMatching(/from another ledger/) });
    expect(await old.numbers('select count(*) from t')).toEqual([2]);
    expect(await forgetful.resume(paused.batchJobInstanceId, { force: true })).toMatchObject({ status: 'completed' });
    expect(await forgetful.run('j', rowsUpTo(1))).toMatchObject({ status: 'completed' });
    await vi.waitFor(
      async () => expect(await old.numbers('select count(*) from rowmill_receipts')).toEqual([1]),
      PATIENTLY,
    );
  });
});
