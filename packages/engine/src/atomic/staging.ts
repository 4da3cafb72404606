// The steps of an atomic run write nothing. What they would write is kept in the ledger, with the block's progress.

import { randomUUID } from 'node:crypto';
import {
  type CellRows,
  type Connectors,
  countLines,
  type Database,
  type Destination,
  type FileContent,
  JobError,
  type JobRecord,
  type KeyLog,
  pack,
  type QueryResult,
  type Refusals,
  type Savepoint,
  type Store,
  type Table,
  type Tables,
  type TextRows,
  type WriteOptions,
} from '@rowmill/core';
import type { NewRun, PostgresSavepoint } from '@rowmill/ledger';
import type { TaskScope } from '../transaction/scope.ts';
import type { TaskTransaction } from '../transaction/task-transaction.ts';
import type { FileHead, RowsHead } from './staged.ts';

const CHUNK_BYTES = 1024 * 1024;

/** An atomic run has no late records to guard against, and the keys of one that is rejected must not count. */
export const NO_KEY_LOG: KeyLog = {
  compare: async ({ indexes }) => ({ order: [...indexes.keys()], overtaken: new Map() }),
  add: async () => {},
};

/** What stands behind `db`, `connection` and `storeFor` in one task of an atomic run. */
export class Staging {
  readonly #transaction: TaskTransaction;
  readonly #connectors: Connectors;
  readonly #other: Database | undefined;
  readonly #inLane: boolean;
  readonly #described = new Map<string, Promise<Table>>();

  /** `other` is the job's database, unless that is the ledger's. */
  constructor(transaction: TaskTransaction, connectors: Connectors, other: Database | undefined, inLane: boolean) {
    this.#transaction = transaction;
    this.#connectors = connectors;
    this.#other = other;
    this.#inLane = inLane;
  }

  describeTable(name: string): Promise<Table> {
    const { ledgerDatabase, settings } = this.#transaction;
    const table = this.#described.get(name) ?? (this.#other ?? ledgerDatabase).describeTable(name, settings);
    this.#described.set(name, table);
    table.catch(() => this.#described.delete(name));
    return table;
  }

  query<Row>(scope: TaskScope, text: string, values: readonly unknown[]): Promise<QueryResult<Row>> {
    if (this.#other) return this.#other.read(text, values, this.#transaction.settings);
    return scope.use((savepoint) => (savepoint as PostgresSavepoint).read(text, values));
  }

  inserter(scope: TaskScope, step: number): Savepoint['insert'] {
    return (table, rows, recordsOf) =>
      this.#connectors.insertRows(this.tables(scope, step, recordsOf(rows.length - 1), false), table, rows, recordsOf);
  }

  submitter(scope: TaskScope, step: number): (run: NewRun) => Promise<boolean> {
    return async (run) => {
      refuseInSource(scope);
      const firstIndex = scope.records?.length === 1 ? (scope.records[0]?.index ?? 0) : 0;
      await scope.stage({ kind: 'run', target: run.id, step, firstIndex, head: null, body: pack(run) });
      return true;
    };
  }

  /** `rowForEach`: the rows are those of `records`, in order, as a sink's are. */
  tables(scope: TaskScope, step: number, records: readonly JobRecord[], rowForEach: boolean): Tables {
    // A lane's groups must be written in the order in which they were made, which is not that of their first records.
    const firstIndex = this.#inLane ? 0 : (records[0]?.index ?? 0);
    async function stage({ table, key }: Destination, rows: TextRows | CellRows): Promise<Refusals> {
      const count = 'bytes' in rows ? countLines(rows) : rows.rows.length;
      if (count === 0) return new Map();
      refuseInSource(scope);
      const owners = ownersOf(records, count, rowForEach, 'bytes' in rows ? undefined : rows.positions);
      const names = (columns: Iterable<{ name: string }>): string[] => Array.from(columns, ({ name }) => name);
      const head: RowsHead = {
        table: table.name,
        stage: table.stage,
        key: names(key),
        columns: names(rows.columns),
        sparse: 'bytes' in rows ? undefined : names(rows.sparse),
        ...owners,
      };
      const body = 'bytes' in rows ? rows.bytes : pack(rows.rows);
      await scope.stage({ kind: 'rows', target: table.sql, step, firstIndex, head, body });
      return new Map();
    }
    const onlyAtTheEnd = (): Promise<never> =>
      Promise.reject(new JobError('In an atomic job, a sink can do that only in its hooks.'));
    return {
      describeTable: (name) => this.describeTable(name),
      writeText: async (destination, rows) => void (await stage(destination, rows)),
      writeCells: async (destination, rows) => void (await stage(destination, rows)),
      writeTextAround: (table, rows) => stage({ table, key: [] }, rows),
      writeEach: stage,
      openStage: async (table, name) => ({ ...table, stage: name }),
      swap: onlyAtTheEnd,
      dropStage: onlyAtTheEnd,
      parentsOf: onlyAtTheEnd,
      checkAtOnce: onlyAtTheEnd,
    };
  }
}

function refuseInSource({ label }: TaskScope): void {
  if (label === 'load') throw new JobError("An atomic job's source can only read. Write in a step.");
}

function ownersOf(
  records: readonly JobRecord[],
  count: number,
  rowForEach: boolean,
  positions: readonly number[] | undefined,
): Pick<RowsHead, 'indexes' | 'shared'> {
  const indexes = records.map(({ index }) => index);
  if (indexes.length === 1) return { indexes: Array(count).fill(indexes[0]) };
  if (rowForEach && positions) return { indexes: positions.map((at) => indexes[at] as number) };
  return rowForEach && count === indexes.length ? { indexes } : { indexes, shared: true };
}

/** The store, with writes that wait for the run's commit. */
export function stagingStore(store: Store, scope: TaskScope, step: number): Store {
  async function write(path: string, content: FileContent, options: WriteOptions = {}): Promise<boolean> {
    if (options.overwrite === false && (await store.stat(path))) return false;
    const head: FileHead = { options };
    let [parts, bytes] = [[] as Uint8Array[], 0];
    for await (const part of typeof content === 'string' || content instanceof Uint8Array ? [content] : content) {
      bytes += parts[parts.push(Buffer.from(part)) - 1]?.length ?? 0;
      if (bytes < CHUNK_BYTES) continue;
      head.chunks ??= randomUUID();
      await scope.stage({
        kind: 'chunk',
        target: head.chunks,
        step,
        firstIndex: 0,
        head: null,
        body: Buffer.concat(parts),
      });
      [parts, bytes] = [[], 0];
    }
    await scope.stage({ kind: 'file', target: path, step, firstIndex: 0, head, body: Buffer.concat(parts) });
    return true;
  }
  const refuse = (): Promise<never> =>
    Promise.reject(new JobError('In an atomic job, a sink can move or delete files only in its hooks.'));
  return {
    resolve: (...given) => store.resolve(...given),
    list: (pattern) => store.list(pattern),
    stat: (path) => store.stat(path),
    open: (...given) => store.open(...given),
    write,
    move: refuse,
    delete: refuse,
  };
}
