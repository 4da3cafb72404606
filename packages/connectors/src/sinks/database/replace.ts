import {
  aBoolean,
  type Connection,
  classify,
  type GroupSink,
  JobError,
  RecordError,
  readOptions,
  type SinkContext,
  UserError,
} from '@rowmill/core';
import { aText } from '../../arguments.ts';
import { insertInto } from './insert.ts';
import { dropStage, ensureStage, stageName } from './stage.ts';
import { describeTable, type Table } from './table.ts';
import { asJobError, tableWriter } from './table-writer.ts';

export interface ReplaceOptions {
  /** Lets a run with no rows empty the table. */
  allowEmpty?: boolean;
}

/**
 * Replaces the rows of `table` with the run's, at the moment when the run completes. Readers see the old rows or
 * all of the new ones, and a run that stops or fails changes nothing. A retry, or a run of a corrected rejects file,
 * adds its rows instead.
 */
export function replaceTable(table: string, options: ReplaceOptions = {}): GroupSink<object> {
  aText(table, 'replaceTable: the table');
  const { allowEmpty = false } = readOptions(`replaceTable("${table}")`, options, { allowEmpty: aBoolean });

  async function openStage(context: SinkContext): Promise<{ target: Table; stage: string }> {
    const target = await describeTable(context.connection, table);
    await refuseCascades(context.connection, target);
    const stage = stageName(context);
    await blamingTheJob(table, ensureStage(context.connection, target, stage));
    return { target, stage };
  }

  const addToTable = insertInto(table).write;
  const addToStage = tableWriter(table, async (context) => {
    const { target, stage } = await openStage(context);
    const bareName = target.sql.replace(/^("[^"]*"|[^.]*)\.|"/g, '');
    return {
      table: { ...target, sql: `rowmill.${stage}`, takesCopy: true },
      key: [],
      reword: ({ type, message }) => new RecordError(type, message.replaceAll(stage, bareName)),
    };
  });

  return {
    kind: 'sink',
    takes: 'groups',
    ordered: false,
    transactional: true,
    repeatable: true,
    async prepare(context) {
      const { retryOf } = context.run;
      await (retryOf ? refuseIfUnpublished(context, retryOf, table) : openStage(context));
    },
    write: (records, context) => (context.run.partial ? addToTable : addToStage.write)(records, context),
    condense: addToStage.condense,
    async publish(context) {
      if (context.run.partial) return;
      const { target, stage } = await openStage(context);
      await blamingTheJob(table, swap(context.connection, target, `rowmill.${stage}`, allowEmpty));
    },
    discard: dropStage,
  };
}

/** A stopped run still has its stage. Once resumed, it would delete the rows that a retry had added. */
async function refuseIfUnpublished(context: SinkContext, id: string, table: string): Promise<void> {
  const stage = `rowmill.${stageName(context, id)}`;
  if ((await context.connection.query('select where to_regclass($1) is not null', [stage])).rowCount === 0) return;
  throw new UserError('input', `Run ${id} has not replaced table "${table}" yet. Resume it first, then retry it.`);
}

/** DELETE, since TRUNCATE or a rename would block readers, and show an older snapshot an empty table. */
async function swap(connection: Connection, target: Table, stage: string, allowEmpty: boolean): Promise<void> {
  await connection.exec(`lock table ${target.sql} in share row exclusive mode`);
  if (!allowEmpty) {
    const emptied = `select where exists (select from ${target.sql}) and not exists (select from ${stage})`;
    if ((await connection.queryExact(emptied)).rowCount > 0) {
      throw new JobError(
        `Table "${target.name}" keeps its rows, because the run has none to replace them with. ` +
          'To let a run empty it, pass { allowEmpty: true } to replaceTable.',
      );
    }
  }
  const columns = target.columns.flatMap((column) => (column.generated ? [] : [column.sql])).join(', ');
  // One statement, so that other tables' foreign keys are checked against the new rows. The count makes the delete go first.
  await connection.exec(
    `with old as (delete from ${target.sql} returning 1)
     insert into ${target.sql} (${columns}) overriding system value
     select ${columns} from ${stage} where (select count(*) from old) >= 0`,
  );
}

async function refuseCascades(connection: Connection, target: Table): Promise<void> {
  const { rows } = await connection.query<{ child: string }>(
    `select conrelid::regclass::text as child from pg_constraint
     where contype = 'f' and confrelid = to_regclass($1) and conrelid <> confrelid and confdeltype in ('c', 'n', 'd')
       and connamespace <> 'rowmill'::regnamespace`,
    [target.sql],
  );
  if (!rows[0]) return;
  throw new JobError(
    `Replacing table "${target.name}" would delete or change rows of "${rows[0].child}", whose foreign key has an ` +
      'ON DELETE action. Use upsertInto instead.',
  );
}

/** No single record can be blamed for what goes wrong with the table as a whole. */
async function blamingTheJob(table: string, work: Promise<void>): Promise<void> {
  await work.catch((error) => {
    if (classify(error) !== 'record') throw asJobError(table, error);
    throw new JobError(`Cannot replace the rows of table "${table}": ${error.message}.`, { cause: error });
  });
}
