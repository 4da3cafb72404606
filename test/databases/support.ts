import { mysql, postgres } from 'rowmill';
import { onTestFinished } from 'vitest';
import { createMysqlDatabase } from '../support/mariadb.ts';
import { createDatabase } from '../support/servers.ts';

const MAKERS = {
  postgres: { create: createDatabase, handleOf: postgres },
  mysql: { create: createMysqlDatabase, handleOf: mysql },
};

export const KINDS = Object.keys(MAKERS);

/** A new database that is not a ledger's, with these statements run in it. */
export async function otherDatabase(kind, ...statements) {
  const { create, handleOf } = MAKERS[kind];
  return databaseAt(handleOf(await create()), ...statements);
}

export async function databaseAt(handle, ...statements) {
  const { url } = handle;
  const database = await handle.open(url, { connections: 2 });
  onTestFinished(() => database.close());
  for (const statement of statements) await database.execute(statement);
  const rows = async (text) => (await database.execute(text, [])).rows;
  const column = async (text) => (await rows(text)).map((row) => Object.values(row)[0]);
  return { url, handle, rows, column, numbers: async (text) => (await column(text)).map(Number) };
}

/** The same database, whose commits of transactions with a receipt go through `around`. */
export function withCommit(handle, around) {
  async function open(...given) {
    const database = await handle.open(...given);
    function begin(options) {
      const transaction = database.begin(options);
      let written = false;
      return {
        savepoint: (owner) => transaction.savepoint(owner),
        rollback: () => transaction.rollback(),
        async prepare(receipt) {
          written = await transaction.prepare(receipt);
          return written;
        },
        commit: () => (written ? around(() => transaction.commit(), options) : transaction.commit()),
      };
    }
    return new Proxy(database, {
      get: (real, name) => (name === 'begin' ? begin : (real[name]?.bind?.(real) ?? real[name])),
    });
  }
  return { ...handle, open };
}

export const upTo = (last) => Array.from({ length: last }, (_, at) => at + 1);
export const rowsUpTo = (last) => upTo(last).map((n) => ({ n }));
export const lostConnection = () => Object.assign(new Error('The connection is lost.'), { code: 'ECONNRESET' });
