import {
  aBoolean,
  aText,
  type Connection,
  ConsentNeeded,
  classify,
  type GroupSink,
  JobError,
  readOptions,
  type SinkContext,
} from '@rowmill/core';
import { insertInto } from './insert.ts';
import { asTablesRefusal, dropStage, ensureStage, stageName } from './stage.ts';
import { swapRows } from './swap.ts';
import { describeTable, type Table } from './table.ts';
import { asJobError, tableWriter } from './table-writer.ts';

export interface ReplaceOptions {
  /** Lets a run replace a table of 50 rows or more with under half as many. */
  allowShrink?: boolean;
  /** Lets a run leave any number of rows, and so empty the table. */
  allowEmpty?: boolean;
}

const SIZEABLE_ROWS = 50;

/**
 * Replaces the rows of `table` with the run's, at the moment when the run completes. Readers see the old rows or
 * all of the new ones, and a run that stops or fails changes nothing. A retry, or a run of a corrected rejects file,
 * adds its rows instead.
 */
export function replaceTable(table: string, options: ReplaceOptions = {}): GroupSink<object> {
  aText(table, 'replaceTable: the table');
  const allowed = readOptions(`replaceTable("${table}")`, options, { allowShrink: aBoolean, allowEmpty: aBoolean });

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
    return {
      table: { ...target, sql: `rowmill.${stage}`, takesCopy: true },
      key: [],
      reword: (error) => asTablesRefusal(error, stage, target),
    };
  });

  return {
    kind: 'sink',
    takes: 'groups',
    ordered: false,
    transactional: true,
    repeatable: true,
    staged: true,
    overwrites: 'always',
    async prepare(context) {
      await openStage(context);
    },
    write: (records, context) => (context.run.partial ? addToTable : addToStage.write)(records, context),
    condense: addToStage.condense,
    async publish(context, { forced }) {
      if (context.run.partial) return;
      const { target, stage } = await openStage(context);
      await blamingTheJob(
        table,
        swap(context.connection, target, `rowmill.${stage}`, forced ? { allowEmpty: true } : allowed),
      );
    },
    discard: dropStage,
  };
}

async function swap(connection: Connection, target: Table, stage: string, allowed: ReplaceOptions): Promise<void> {
  await connection.exec(`lock table ${target.sql} in share row exclusive mode`);
  if (!allowed.allowEmpty) await refuseToShrink(connection, target, stage, allowed);
  await swapRows(connection, target, stage);
}

/** A file that was cut short, or a rejects file without its own columns, looks like a whole input. */
async function refuseToShrink(
  connection: Connection,
  target: Table,
  stage: string,
  allowed: ReplaceOptions,
): Promise<void> {
  const { rows } = await connection.queryExact<{ old: string; staged: string }>(
    `select (select count(*) from ${target.sql}) as old, (select count(*) from ${stage}) as staged`,
  );
  const [old, staged] = [Number(rows[0]?.old), Number(rows[0]?.staged)];
  const empties = staged === 0 && old > 0;
  if (!empties && (allowed.allowShrink || old < SIZEABLE_ROWS || staged * 2 >= old)) return;
  const [has, option] = empties ? ['none', 'allowEmpty'] : [`only ${staged.toLocaleString('en-US')}`, 'allowShrink'];
  throw new ConsentNeeded([
    `Table "${target.name}" keeps its ${old.toLocaleString('en-US')} row${old === 1 ? '' : 's'}, because the run has ${has} to replace them with.`,
    `If that is usual for this job, pass { ${option}: true } to replaceTable.`,
  ]);
}

async function refuseCascades(connection: Connection, target: Table): Promise<void> {
  const { rows } = await connection.query<{ child: string }>(
    `select conrelid::regclass::text as child from pg_constraint
     where contype = 'f' and confrelid = to_regclass($1) and conrelid <> confrelid and confdeltype in ('c', 'n', 'd')`,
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
    if (error instanceof ConsentNeeded) throw error;
    if (classify(error) !== 'record') throw asJobError(table, error);
    throw new JobError(`Cannot replace the rows of table "${table}": ${error.message}.`, { cause: error });
  });
}
