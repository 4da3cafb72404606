import {
  aBoolean,
  aText,
  ConsentNeeded,
  classify,
  type GroupSink,
  JobError,
  readOptions,
  type SinkContext,
  type Table,
} from '@rowmill/core';
import { insertInto } from './insert.ts';
import { asJobError, TableWriter } from './table-writer.ts';

export interface ReplaceOptions {
  /** Lets a run replace a table of 50 rows or more with under half as many. */
  allowShrink?: boolean;
  /** Lets a run leave any number of rows, and so empty the table. */
  allowEmpty?: boolean;
}

type Counts = { old: number; staged: number };

const SIZEABLE_ROWS = 50;

/**
 * Replaces the rows of `table` with the run's, at the moment when the run completes. Readers see the old rows or
 * all of the new ones, and a run that stops or fails changes nothing. A retry, or a run of a corrected rejects file,
 * adds its rows instead.
 */
export function replaceTable(table: string, options: ReplaceOptions = {}): GroupSink<object> {
  aText(table, 'replaceTable: the table');
  const allowed = readOptions(`replaceTable("${table}")`, options, { allowShrink: aBoolean, allowEmpty: aBoolean });

  async function openStage(context: SinkContext): Promise<{ target: Table; stage: Table }> {
    const target = await context.connection.describeTable(table);
    return { target, stage: await blamingTheJob(table, context.connection.openStage(target, stageName(context))) };
  }

  const direct = insertInto(table);
  const staged = new TableWriter(table, async (context) => ({ table: (await openStage(context)).stage, key: [] }));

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
    write: (records, context) => (context.run.partial ? direct : staged).write(records, context),
    async publish(context, { forced }) {
      if (context.run.partial) return;
      const { target, stage } = await openStage(context);
      const approve =
        forced || allowed.allowEmpty ? undefined : (counts: Counts) => refuseToShrink(target, counts, allowed);
      await blamingTheJob(table, context.connection.swap(target, stage, approve));
    },
    discard: (context) => context.connection.dropStage(stageName(context)),
  };
}

/** A stage lasts as long as one step of one run. Run ids need no quoting. */
function stageName({ run, position }: SinkContext): string {
  return `stage_${run.id}_${position}`;
}

/** A file that was cut short, or a rejects file without its own columns, looks like a whole input. */
function refuseToShrink(target: Table, { old, staged }: Counts, allowed: ReplaceOptions): void {
  const empties = staged === 0 && old > 0;
  if (!empties && (allowed.allowShrink || old < SIZEABLE_ROWS || staged * 2 >= old)) return;
  const [has, option] = empties ? ['none', 'allowEmpty'] : [`only ${staged.toLocaleString('en-US')}`, 'allowShrink'];
  throw new ConsentNeeded([
    `Table "${target.name}" keeps its ${old.toLocaleString('en-US')} row${old === 1 ? '' : 's'}, because the run has ${has} to replace them with.`,
    `If that is usual for this job, pass { ${option}: true } to replaceTable.`,
  ]);
}

/** No single record can be blamed for what goes wrong with the table as a whole. */
function blamingTheJob<T>(table: string, work: Promise<T>): Promise<T> {
  return work.catch((error) => {
    if (error instanceof ConsentNeeded) throw error;
    if (classify(error) !== 'record') throw asJobError(table, error);
    throw new JobError(`Cannot replace the rows of table "${table}": ${error.message}.`, { cause: error });
  });
}
