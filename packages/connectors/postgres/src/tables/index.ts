import { type Refusals, sqlStateOf, type Table, type Tables } from '@rowmill/core';
import type { Connection } from '../driver/connection.ts';
import { type Attempting, copyAroundRefusals } from './copy-around.ts';
import { describeTable } from './describe.ts';
import { asTablesRefusal, dropStage, openStage, type StagePrefix } from './stage.ts';
import { swap } from './swap.ts';
import { writeCells, writeText } from './write-all.ts';
import { isRefusal, writeEach } from './write-each.ts';

/** Two rows of one upsert have spelled a key differently. One by one, they fit. */
const SAME_KEY_TWICE = '21000';

/** What needs no savepoint. */
export function plainWrites(connection: Connection): Pick<Tables, 'describeTable' | 'writeText' | 'writeCells'> {
  return {
    describeTable: (name) => describeTable(connection, name),
    writeText: (destination, rows) => writeText(connection, destination, rows),
    writeCells: (destination, rows) => writeCells(connection, destination, rows),
  };
}

export function tablesOn(connection: Attempting, prefix: StagePrefix = 'rowmill.'): Tables {
  return {
    ...plainWrites(connection),
    async writeTextAround(table, rows, count) {
      const refusals = await copyAroundRefusals(connection, table, rows, count);
      return refusals && reworded(table, refusals);
    },
    async writeEach(destination, rows, suspect) {
      try {
        if (!suspect)
          return await connection.attempt(() => writeCells(connection, destination, rows)).then(() => new Map());
      } catch (error) {
        if (!isRefusal(error) && sqlStateOf(error) !== SAME_KEY_TWICE) throw error;
      }
      return reworded(destination.table, await writeEach(connection, destination, rows));
    },
    openStage: (table, name) => openStage(connection, table, name, prefix),
    swap: (...tables) => swap(connection, ...tables),
    dropStage: (name) => dropStage(connection, prefix + name),
    async parentsOf({ sql }) {
      const { rows } = await connection.query<{ sql: string }>(
        `select format('%s.%I', p.relnamespace::regnamespace, p.relname) as sql
         from pg_constraint k join pg_class p on p.oid = k.confrelid where k.conrelid = to_regclass($1) and k.contype = 'f'`,
        [sql],
      );
      return rows.map((row) => row.sql);
    },
    checkAtOnce: async () => void (await connection.exec('set constraints all immediate')),
  };
}

function reworded(table: Table, refusals: Refusals): Refusals {
  const { stage } = table;
  return stage ? new Map(Array.from(refusals, ([at, error]) => [at, asTablesRefusal(error, stage, table)])) : refusals;
}
