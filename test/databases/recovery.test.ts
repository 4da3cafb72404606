import { csv, insertInto, job, RecordError, replaceTable } from 'rowmill';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cancelRun, pauseRun } from '../../packages/engine/src/index.ts';
import { expireLeases } from '../../packages/ledger/src/index.ts';
import { startProxy } from '../chaos/proxy.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createGate, PATIENTLY } from '../support/waiting.ts';
import { KINDS, lostConnection, otherDatabase, rowsUpTo, withCommit } from './support.ts';

const TABLES = ['create table t (n integer)', 'create table endings (status text)'];
const noteEnding = ({ status }, { db }) => db.insert('endings', [{ status }]);

const overriding = (real, own) =>
  new Proxy(real, { get: (_, name) => own[name] ?? real[name]?.bind?.(real) ?? real[name] });

/** The same database, with the members that `replace` gives. */
const withMembers = (handle, replace) => ({
  ...handle,
  open: (...given) => handle.open(...given).then((database) => overriding(database, replace(database))),
});

const withDeletion = (handle, around) =>
  withMembers(handle, ({ receipts }) => ({
    receipts: { ...receipts, deleteOthers: (newest) => around(() => receipts.deleteOthers(newest)) },
  }));

/** The server hears of no rollback, as when a process is frozen or its connection is half open. */
const withoutRollback = (handle) =>
  withMembers(handle, (database) => ({
    begin(options) {
      const transaction = database.begin(options);
      onTestFinished(() => transaction.rollback());
      return overriding(transaction, { rollback: async () => {} });
    },
  }));

/** It commits twice: in onStart, and once the gate is open. */
const gated = (database, gate) =>
  job('j', { database })
    .onStart(({ db }) => db.insert('t', [{ n: 0 }]))
    .step('save', (s) => s.tap(gate.pass).aggregate(insertInto('t')));

function failing(times: number) {
  let calls = 0;
  return (call) => (calls++ < times ? Promise.reject(lostConnection()) : call());
}

describe.for(KINDS)('on %s', (kind) => {
  test('a process that wakes in its deletion of receipts leaves those of its successor alone', async () => {
    const other = await otherDatabase(kind, ...TABLES);
    const saving = (database) =>
      job('j', { database })
        .step('save', (s) => s.aggregate(insertInto('t')))
        .onComplete(noteEnding);
    const [frozen, deleted] = [createGate(), createGate()];
    let calls = 0;
    const late = withDeletion(other.handle, (remove) =>
      calls++ === 0 ? frozen.pass().then(remove).then(deleted.reach) : remove(),
    );
    const first = await startRowmill('postgres', [saving(late)]);
    const id = await first.submit('j', rowsUpTo(2));
    await frozen.reached;
    // As the tracker does once a lease has run out.
    await first.exec('update rowmill.tasks set lease = null, holder = null, ticketed_at = null');

    expect(await first.wait(id)).toMatchObject({ status: 'completed' });
    frozen.open();
    await deleted.reached;
    expect(await first.run('j', rowsUpTo(1))).toMatchObject({ status: 'completed' });
  });

  test("a lost transaction's locks are freed even when its task has no next holder", async () => {
    const other = await otherDatabase(kind, 'create table t (n integer)', 'insert into t values (0)');
    const gate = createGate();
    const lost = withCommit(other.handle, () => gate.pass().then(() => Promise.reject(lostConnection())));
    const counting = job('j', { database: withoutRollback(lost) }).step('count', (s) =>
      s.tap((_, { db }) => db.query('update t set n = n + 1')),
    );
    const { submit, engine } = await startRowmill('postgres', [counting]);
    const id = await submit('j', rowsUpTo(1));
    await gate.reached;
    await pauseRun(engine, id);
    gate.open();

    await other.rows('update t set n = n + 10');
    expect(await other.numbers('select n from t')).toEqual([10]);
  });

  test.for([
    ['clears up after a short outage', 2, 1],
    ['ends without a database that is gone', Number.POSITIVE_INFINITY, 2],
  ])('a cancelled run %s', async ([, failures, receipts]) => {
    const other = await otherDatabase(kind, ...TABLES);
    const gate = createGate();
    const slow = gated(withDeletion(other.handle, failing(failures)), gate);
    const { submit, wait, engine, exec, sql } = await startRowmill('postgres', [slow]);
    const id = await submit('j', rowsUpTo(1));
    await gate.reached;
    await cancelRun(engine, id);
    gate.open();
    await vi.waitFor(async () => {
      if (receipts > 1)
        await exec(`update rowmill.tasks set outage_since = now() - interval '2 min' where kind = 'complete'`);
      expect(await sql('select from rowmill.runs where ended_at is null')).toEqual([]);
    }, PATIENTLY);

    expect(await wait(id)).toMatchObject({ status: 'cancelled', successfulRecords: 1 });
    expect(await other.numbers('select count(*) from rowmill_receipts')).toEqual([receipts]);
  });

  test('a cancelled run does not count the time with a frozen process as an outage', async () => {
    const other = await otherDatabase(kind, ...TABLES);
    const [gate, frozen] = [createGate(), createGate()];
    const afterwards = failing(2);
    let calls = 0;
    const database = withDeletion(other.handle, (remove) => (calls++ === 0 ? frozen.pass() : afterwards(remove)));
    const { submit, wait, engine, exec } = await startRowmill('postgres', [gated(database, gate)]);
    const id = await submit('j', rowsUpTo(1));
    await gate.reached;
    await cancelRun(engine, id);
    gate.open();
    await frozen.reached;
    await vi.waitFor(async () => {
      await exec(
        `update rowmill.tasks set (outage_since, renewed_at) = (now() - interval '2 min', now() - interval '2 min')`,
      );
      expect(await expireLeases(engine.database, () => [])).toHaveLength(1);
    }, PATIENTLY);

    expect(await wait(id)).toMatchObject({ status: 'cancelled' });
    expect(await other.numbers('select count(*) from rowmill_receipts')).toEqual([1]);
  });

  test('a run that may not publish still ends stopped when its completion starts again after On Complete', async () => {
    const other = await otherDatabase(kind, ...TABLES, 'insert into t values (7)');
    const refusing = job('j', { database: withDeletion(other.handle, failing(1)), maxFailedRecords: -1 })
      .step('save', (s) => s.tap(() => Promise.reject(new RecordError('BAD'))).aggregate(replaceTable('t')))
      .onComplete(noteEnding);
    const { run } = await startRowmill('postgres', [refusing]);

    expect(await run('j', rowsUpTo(2))).toMatchObject({ status: 'stopped' });
    expect(await other.column('select status from endings')).toEqual(['stopped']);
  });

  test('On Complete does not commit an ending that a cancel has overtaken', async () => {
    const other = await otherDatabase(kind, ...TABLES);
    const gate = createGate();
    const ending = job('j', { database: other.handle })
      .step('save', (s) => s.aggregate(insertInto('t')))
      .onComplete((report, context) => gate.pass().then(() => noteEnding(report, context)));
    const { submit, wait, exec } = await startRowmill('postgres', [ending]);
    const id = await submit('j', rowsUpTo(1));
    await gate.reached;
    // As a cancel does that has not yet seen the claim of the completion.
    await exec(`update rowmill.runs set ending = 'cancelled'`);
    gate.open();

    expect(await wait(id)).toMatchObject({ status: 'cancelled' });
    expect(await other.column('select status from endings')).toEqual(['cancelled']);
  });

  test("a rejects file loads again when the commit of its filter's writes is lost", async () => {
    const other = await otherDatabase(kind, ...TABLES);
    let around = (commit) => commit();
    let fixed = false;
    const filtering = job('j', { database: withCommit(other.handle, (commit) => around(commit)), maxFailedRecords: -1 })
      .from(csv(), { filter: (_, { db }) => db.insert('t', [{ n: 1 }]).then(() => true) })
      .step('check', (s) => s.tap(() => fixed || Promise.reject(new RecordError('BAD'))));
    const { run, rejects } = await startRowmill('postgres', [filtering]);
    const { batchJobInstanceId: id } = await run('j', 'n\n1\n');
    [around, fixed] = [failing(1), true];

    expect(await run('j', await rejects(id))).toMatchObject({ status: 'completed', successfulRecords: 1 });
    expect(await other.numbers('select n from t')).toEqual([1, 1]);
  });

  test('a process that freezes in its test for a receipt does not keep others from the answer', async () => {
    const other = await otherDatabase(kind);
    const gate = createGate();
    const proxy = await startProxy(other.url, (statement, transaction) =>
      /^rollback/i.test(statement) && transaction.includes('insert into rowmill_receipts') ? gate.reach : undefined,
    );
    const [frozen, next] = await Promise.all(
      [proxy.url, other.url].map((url) => other.handle.open(url, { connections: 1 })),
    );
    onTestFinished(() => Promise.all([proxy.close(), frozen.close(), next.close()]));
    const receipt = { id: 'a', ledger: 'l', job: 'j', run: 'r' };
    await next.receipts.ensure();
    frozen.receipts.wasCommitted(receipt).catch(() => {});
    await gate.reached;

    expect(await next.receipts.wasCommitted(receipt)).toBe(false);
  });
});
