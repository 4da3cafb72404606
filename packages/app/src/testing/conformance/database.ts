import assert from 'node:assert/strict';
import {
  classify,
  JobError,
  type Savepoint,
  type SavepointOwner,
  type StepDatabase,
  type Transaction,
} from '@rowmill/core';
import { rulesFor } from './rules.ts';

const TABLE = 'rowmill_check';
const OWNER: SavepointOwner = { id: () => 'check', kind: () => 'other', handlers: undefined, note() {} };

/** Rejects with the first rule that a database breaks. It creates the table `rowmill_check`, and drops it at the end. */
export async function checkDatabase(database: StepDatabase): Promise<void> {
  const rule = rulesFor('The database');
  const session = { name: 'rowmill check', timeZone: undefined, signal: new AbortController().signal };
  const reader = database.reader(session);

  async function inTransaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    const tx = database.begin({ ...session, allowsDdl: true, yieldLocks: false, onLost() {} });
    return work(tx).finally(() => tx.rollback());
  }
  function committed<T>(work: (savepoint: Savepoint) => Promise<T>): Promise<T> {
    return inTransaction(async (tx) => {
      const result = await inSavepoint(tx, work);
      await tx.commit();
      return result;
    });
  }
  const insert = (id: number) => (savepoint: Savepoint) =>
    savepoint.query(`insert into ${TABLE} (id) values (${reader.placeholder(1)})`, [id]);

  /** Asserts the table's rows, as a cursor reads them, and empties the table. */
  async function assertRows(expected: [id: number, note?: string][]): Promise<void> {
    const found: unknown[] = [];
    for await (const page of reader.cursor({ text: `select id, note from ${TABLE} order by id`, values: [] })) {
      found.push(...page.map(({ id, note }) => (note === null ? [id] : [id, note])));
    }
    assert.deepEqual(found, expected);
    await committed((savepoint) => savepoint.query(`delete from ${TABLE}`));
  }

  const create = `create table ${TABLE} (id integer primary key, note varchar(20), amount decimal(30, 2))`;
  await rule('a savepoint runs statements', () => committed((savepoint) => savepoint.query(create)));
  try {
    await rule('a commit keeps the writes, and a rollback undoes them', async () => {
      await committed(insert(1));
      await inTransaction((tx) => inSavepoint(tx, insert(2)));
      await assertRows([[1]]);
    });
    await rule("a savepoint's rollback undoes its own writes, and the transaction goes on", async () => {
      await inTransaction(async (tx) => {
        await inSavepoint(tx, insert(1));
        await assert.rejects(
          inSavepoint(tx, (savepoint) => insert(2)(savepoint).then(() => Promise.reject(new Error()))),
        );
        await assert.rejects(inSavepoint(tx, insert(1)));
        await inSavepoint(tx, insert(3));
        await tx.commit();
      });
      await assertRows([[1], [3]]);
    });
    await rule("a duplicate key is the record's trouble, and a missing table is the job's", async () => {
      const twice = committed((savepoint) => insert(1)(savepoint).then(() => insert(1)(savepoint)));
      await assert.rejects(twice, (error) => classify(error) === 'record');
      const missing = committed((savepoint) => savepoint.query(`select id from ${TABLE}_missing`));
      await assert.rejects(missing, (error) => classify(error) === 'job');
    });
    await rule('query refuses transaction control', () =>
      assert.rejects(committed((savepoint) => savepoint.query('commit'))),
    );
    await rule('values come back exactly', async () => {
      const amount = '1234567890123456789012345.10';
      await committed(async (savepoint) => {
        await savepoint.insert(TABLE, [{ id: 1, note: "é\t'\\N", amount }], () => []);
        assert.equal(
          (await savepoint.query<{ amount: unknown }>(`select amount from ${TABLE}`)).rows[0]?.amount,
          amount,
        );
      });
      await assertRows([[1, "é\t'\\N"]]);
    });

    const table = await rule('describeTable gives columns and unique keys, or a JobError', async () => {
      const table = await database.describeTable(TABLE, session);
      assert.deepEqual(
        table.columns.map(({ name, kind }) => `${name} ${kind}`),
        ['id integer', 'note text', 'amount decimal'],
      );
      assert.deepEqual(table.uniqueKeys, [['id']]);
      await assert.rejects(database.describeTable(`${TABLE}_missing`, session), JobError);
      return table;
    });
    const columns = table.columns.slice(0, 2);
    const cells = (...rows: string[][]) => ({ columns, sparse: new Set<never>(), rows });

    await rule('a bulk write refuses a bad row, and upserts by a key', async () => {
      await committed(({ tables }) => tables.writeCells({ table, key: [] }, cells(['1', 'a'], ['2', 'b'])));
      await assert.rejects(
        committed(({ tables }) => tables.writeCells({ table, key: [] }, cells(['4', 'x'], ['1', 'x']))),
      );
      await committed(({ tables }) =>
        tables.writeCells({ table, key: columns.slice(0, 1) }, cells(['2', 'c'], ['3', 'd'])),
      );
      await assertRows([
        [1, 'a'],
        [2, 'c'],
        [3, 'd'],
      ]);
    });
    await rule('writeEach names the rows that the table refuses, and writes the others', async () => {
      const rows = cells(['1', 'a'], ['1', 'again'], ['2', 'x'.repeat(21)], ['3', 'b']);
      const refusals = await committed(({ tables }) => tables.writeEach({ table, key: [] }, rows, true));
      assert.deepEqual(new Set(refusals.keys()), new Set([1, 2]));
      await assertRows([
        [1, 'a'],
        [3, 'b'],
      ]);
    });
  } finally {
    await committed((savepoint) => savepoint.query(`drop table ${TABLE}`));
  }
}

/** Makes the calls that the engine makes around a handler. */
async function inSavepoint<T>(tx: Transaction, work: (savepoint: Savepoint) => Promise<T>): Promise<T> {
  const savepoint = await tx.savepoint(OWNER);
  try {
    const result = await work(savepoint);
    await savepoint.check({ deferred: true });
    await savepoint.release();
    return result;
  } catch (error) {
    await savepoint.rollback({ timedOut: false });
    throw error;
  }
}
