import type { QueryResult, SqlColumn } from '@rowmill/core';
import { classifyAs, QUERY_CANCELED, sqlStateOf } from '@rowmill/core';

/** Postgres or PGlite, inside a transaction or not. A lost connection rejects with an error that classifies as an outage. */
export interface Connection {
  /** One of the engine's own statements, prepared once per connection. `bigint` is a number, `timestamptz` a Date. */
  query<Row>(text: string, values?: readonly unknown[]): Promise<QueryResult<Row>>;
  /**
   * Exactly one statement that is a job's, or built at run time. Values are exact: `bigint`, `numeric`, dates and
   * timestamps are strings, and JSON and arrays are parsed without rounding.
   */
  queryExact<Row>(text: string, values?: readonly unknown[]): Promise<QueryResult<Row>>;
  /** Runs a query for its columns alone, as `queryExact` would read them. */
  describe(text: string, values: readonly unknown[]): Promise<SqlColumn[]>;
  /** Any number of statements without parameters, in one round trip. */
  exec(script: string): Promise<void>;
  /** Up to `length` bytes: a query's one `bytea` column, joined. They travel as they are, and not as hex text. */
  selectBytes(text: string, length: number): Promise<Uint8Array>;
  /** `COPY target FROM` the data, in text format unless `options` (what goes inside `WITH (...)`) says otherwise. */
  copy(target: string, data: Uint8Array, options?: string): Promise<number>;
}

export interface PgTransaction extends Connection {
  /**
   * As `exec`, for a few fixed statements. If each is under 64 characters, they cost next to nothing when `queryExact`
   * follows before the event loop's next turn.
   */
  lead(statements: readonly string[]): Promise<void>;
  /** Undoes what a job has done to the session, `SET LOCAL` too, except for what `checkPrepared` does. */
  readonly resetScript: string;
  /** Drops the statements that a job has prepared, and has the engine's prepared again if it has dropped those. */
  checkPrepared(): Promise<void>;
  /** Rejects when the server answers `ROLLBACK`, as it does after a failed statement. */
  commit(): Promise<void>;
  /** Never rejects, and does nothing once the transaction has ended. */
  rollback(): Promise<void>;
  /** The server's process. */
  readonly pid: number;
  /** A statement is running. */
  busy(): boolean;
  /** Stops the statement that is running, where the database can. It then rejects with `reason`, if that is given. */
  interrupt(reason?: Error): Promise<void>;
}

/** A connection whose every call goes through `run`, which finds the real one. */
export function forward(run: <T>(use: (connection: Connection) => Promise<T>) => Promise<T>): Connection {
  return {
    query: (text, values) => run((connection) => connection.query(text, values)),
    queryExact: (text, values) => run((connection) => connection.queryExact(text, values)),
    describe: (text, values) => run((connection) => connection.describe(text, values)),
    exec: (script) => run((connection) => connection.exec(script)),
    selectBytes: (text, length) => run((connection) => connection.selectBytes(text, length)),
    copy: (target, data, options) => run((connection) => connection.copy(target, data, options)),
  };
}

/** Rethrows the error of a statement that no record can have made slow. */
export function waitOutTimeout(error: Error): never {
  throw sqlStateOf(error) === QUERY_CANCELED ? classifyAs(error, 'outage') : error;
}
