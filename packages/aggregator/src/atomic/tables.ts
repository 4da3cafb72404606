import {
  type CellRows,
  type Destination,
  JobError,
  type Refusals,
  type Report,
  type RowCells,
  type Table,
  type TableColumn,
  type Tables,
  textAsCells,
  unpack,
} from '@rowmill/core';
import { openStepHost, type RowsHead, runSinkHooks, stepsWithHook, type Work } from '@rowmill/engine';
import { type Staged, type StagedTable, selectStaged, selectStagedTables } from '@rowmill/ledger';
import { runHook } from '@rowmill/steps';
import type { Refused } from './refused.ts';

/**
 * Writes the run's staged rows in the open transaction, parent tables first, and has the transactional sinks publish.
 * Gives those sinks' steps. If `careful`, rows that a table refuses are added to `refused`. Otherwise they reject.
 */
export async function writeTables(work: Work, report: Report, refused: Refused, careful: boolean): Promise<number[]> {
  const { run, steps, transaction } = work;
  const host = await openStepHost(work);
  const inScope = <T>(use: (tables: Tables) => Promise<T>): Promise<T> =>
    runHook(host.open('publish'), ({ connection }) => use(connection));
  const transactional = [...steps.keys()].filter((step) => steps[step]?.aggregator?.sink?.transactional);
  const publishing = stepsWithHook(work, transactional, 'publish');
  const unpublished = new Set(publishing);

  const staged = await selectStagedTables(transaction.outside, run.id);
  // A constraint that waits for the commit may need rows of any table, so it is checked once, at the end.
  transaction.checkDeferred(false);
  for (const unit of await inScope((tables) => parentsFirst(tables, staged))) {
    const hasStage = await inScope(async (tables) => {
      if (careful) await tables.checkAtOnce();
      return writeUnit(work, tables, unit, careful ? refused : undefined);
    });
    // Later tables may refer to the rows that replace this one's.
    if (hasStage && unpublished.delete(unit.step)) await runSinkHooks(work, [unit.step], 'publish', report.steps);
  }
  await runSinkHooks(work, [...unpublished], 'publish', report.steps);
  transaction.checkDeferred();
  await inScope((tables) => tables.checkAtOnce());
  return publishing;
}

/** Otherwise in the order given. Tables that refer to each other keep that too. */
async function parentsFirst(tables: Tables, units: readonly StagedTable[]): Promise<StagedTable[]> {
  const sorted: StagedTable[] = [];
  const met = new Set<string>();
  async function add(target: string): Promise<void> {
    const own = units.filter((unit) => unit.target === target);
    if (!own[0] || met.has(target)) return;
    met.add(target);
    for (const parent of await tables.parentsOf(await tables.describeTable(own[0].name))) await add(parent);
    sorted.push(...own);
  }
  for (const { target } of units) await add(target);
  return sorted;
}

/** Gives whether any rows went to a stage. */
async function writeUnit(
  work: Work,
  tables: Tables,
  unit: StagedTable,
  refused: Refused | undefined,
): Promise<boolean> {
  const own = await tables.describeTable(unit.name);
  let stage: Table | undefined;
  for await (const rows of selectStaged<RowsHead>(work.transaction.outside, work.run.id, 'rows', unit)) {
    if (refused?.isFull) break;
    const { head, body } = rows;
    if (head.stage) stage ??= await tables.openStage(own, head.stage);
    const destination = { table: head.stage ? (stage as Table) : own, key: columnsOf(own, head.key) };
    if (refused) await writeCarefully(tables, destination, rows, refused);
    else if (head.sparse || !own.takesText) await tables.writeCells(destination, cellsOf(own, rows));
    else await tables.writeText(destination, { columns: columnsOf(own, head.columns), bytes: body });
  }
  return stage !== undefined;
}

async function writeCarefully(
  tables: Tables,
  destination: Destination,
  staged: Staged<RowsHead>,
  refused: Refused,
): Promise<void> {
  const { table, key } = destination;
  const { head, body, step } = staged;
  const { indexes, shared } = head;
  const isLeftOut = (at: number): boolean => !shared && refused.has(indexes[at] as number, step);
  let refusals: Refusals | undefined;
  if (!head.sparse && !shared && key.length === 0 && table.takesText && !indexes.some((_, at) => isLeftOut(at))) {
    refusals = await tables.writeTextAround(
      table,
      { columns: columnsOf(table, head.columns), bytes: body },
      indexes.length,
    );
    for (const [at, error] of refusals ?? []) refused.add({ step, error, index: indexes[at] as number });
  }
  if (refusals) return;

  const cells = cellsOf(table, staged);
  const places = [...cells.rows.keys()].filter((at) => !isLeftOut(at));
  const rows = places.map((at) => cells.rows[at] as RowCells);
  for (const [at, error] of await tables.writeEach(destination, { ...cells, rows }, false)) {
    if (shared) refused.addShared({ step, error, indexes, cells: rows[at] as RowCells });
    else refused.add({ step, error, index: indexes[places[at] as number] as number });
  }
}

function cellsOf(table: Table, { head, body }: Staged<RowsHead>): CellRows {
  const columns = columnsOf(table, head.columns);
  if (!head.sparse) return textAsCells({ columns, bytes: body });
  return { columns, sparse: new Set(columnsOf(table, head.sparse)), rows: unpack(body) };
}

function columnsOf(table: Table, names: readonly string[]): TableColumn[] {
  return names.map((name) => {
    const column = table.columns.find((each) => each.name === name);
    if (column) return column;
    throw new JobError(`Table "${table.name}" no longer has the column "${name}", for which the run has values.`);
  });
}
