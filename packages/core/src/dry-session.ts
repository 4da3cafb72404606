import type { QueryResult } from './context.ts';
import type { Database, StepDatabase } from './database.ts';
import type { AnyRow } from './reader.ts';

/** How long a dry run waits for a lock. */
export const DRY_LOCK_SECONDS = 2;

export interface RowChanges {
  /** With its schema, quoted for SQL. */
  table: string;
  inserted: number;
  updated: number;
  deleted: number;
}

/**
 * One transaction that is never committed. The transactions that `begin` gives are savepoints of it, and only one is
 * open at a time. They get no receipt.
 */
export interface DrySession extends Pick<StepDatabase, 'begin' | 'reader'> {
  /** For use between transactions. Without it, these calls do not see what the session has written. */
  readonly inside?: Pick<Database, 'read' | 'describeTable'>;
  /** Whether a rollback undoes DDL. Where it does not, a hook's DDL is not sent. */
  readonly undoesDdl: boolean;
  /** Whether the statement makes, alters, empties or drops something that is not temporary. */
  isDdl(text: string): boolean;
  /** For use inside a savepoint: a query with `$1` placeholders, whose failure leaves the savepoint as it was. */
  peek(text: string, values: readonly unknown[]): Promise<AnyRow[]>;
  /** For use inside a savepoint: calls `run`, which sends the statement `text`, and tells which rows that changed. */
  measure(text: string, run: () => Promise<QueryResult<unknown>>): Promise<RowChanges[]>;
  /** Rolls everything back. It never rejects. */
  close(): Promise<void>;
}

/** A database that is not one of these refuses a dry run. */
export interface DryRunDatabase extends Database {
  /** `name` marks the session on the server. */
  openDrySession(name: string): Promise<DrySession>;
}
