import { Readable } from 'node:stream';
import { type AnyRow, asBuffer, classifyAs, RecordError } from '@rowmill/core';
import type { Connection, FieldPacket, QueryOptions, ResultSetHeader } from 'mysql2';
import { classified, type MysqlError, type Warning } from './errors.ts';
import type { Server } from './server.ts';

/** A statement's answer, as the driver has read it. */
export interface Answer {
  fields: FieldPacket[];
  rows: unknown[][];
  /** The rows that it gave, or else those that it found to write. */
  count: number;
  /** How many there are. Undefined for an answer with rows, which does not say. */
  warnings: number | undefined;
}

type Callback = (error: MysqlError | null, result?: unknown, fields?: unknown) => void;

const LOAD_CHUNK_BYTES = 256 * 1024;

/** Geometry stays in the server's own bytes, which keep everything and can be written back. */
const typeCast: QueryOptions['typeCast'] = (field, next) => (field.type === 'GEOMETRY' ? field.buffer() : next());

/** One connection. Its errors say whose trouble they are. */
export class Session {
  readonly server: Server;
  /** It must not be used again, because it has state that cannot be undone. */
  spoiled = false;
  /** While this is set, statements are refused with it. */
  refusal: unknown;
  /** The `time_zone` that it was last given. */
  timeZone: string | undefined;
  readonly #connection: Connection;
  #abandon: ((error: Error) => void) | undefined;

  constructor(connection: Connection, server: Server) {
    this.server = server;
    // A statement's own rejection reports a broken connection.
    this.#connection = connection.on('error', () => {});
  }

  get id(): number {
    return this.#connection.threadId;
  }

  /** A statement is running. */
  get busy(): boolean {
    return this.#abandon !== undefined;
  }

  /** Text as an SQL string, whatever the session's `sql_mode` is. */
  literal(text: string | null): string {
    return this.#connection.escape(text);
  }

  /** Sends the text as it is. With `timeout`, a server that does not answer is an outage. */
  run(sql: string, timeout?: number): Promise<Answer> {
    return this.#send((done) => this.#connection.query({ sql, timeout }, done)).then(toAnswer);
  }

  /** For Rowmill's own questions. Values are strings or null. */
  async ask<Row = AnyRow>(sql: string): Promise<Row[]> {
    const { fields, rows } = await this.run(sql);
    const named = (row: unknown[]) => fields.map(({ name }, at) => [name, row[at] === null ? null : String(row[at])]);
    return rows.map((row) => Object.fromEntries(named(row)));
  }

  /** As a prepared statement, so that no value is read as SQL, and floats keep their digits. */
  execute(sql: string, values: unknown[]): Promise<Answer> {
    return this.#send((done) => this.#connection.execute({ sql, values, typeCast }, done)).then(toAnswer);
  }

  async fieldsOf(sql: string): Promise<FieldPacket[]> {
    const [statement] = await this.#send((done) => this.#connection.prepare(sql, done));
    const { columns } = statement as { columns: FieldPacket[] };
    this.#connection.unprepare(sql);
    return columns;
  }

  /** As `execute`, a row at a time. The session is spoiled unless all are read. */
  async *stream(sql: string, values: unknown[], hasGeometry: boolean): AsyncGenerator<unknown[]> {
    const rows = this.#connection
      .execute({ sql, values, ...(hasGeometry && { typeCast }) })
      .stream({ highWaterMark: 16 });
    this.#abandon = (error) => rows.destroy(error);
    this.#connection.once('error', this.#abandon);
    this.spoiled = true;
    try {
      yield* rows;
    } catch (error) {
      throw classified(error as MysqlError, this.server.isMariadb);
    }
    this.#connection.off('error', this.#abandon);
    this.#abandon = undefined;
    this.spoiled = false;
  }

  /** For `LOAD DATA LOCAL`. Whatever file the server asks for, it gets these bytes. */
  load(sql: string, bytes: Uint8Array): Promise<Answer> {
    const whole = asBuffer(bytes);
    const size = Math.min(LOAD_CHUNK_BYTES, this.server.maxBytes);
    function* chunks(): Generator<Buffer> {
      for (let at = 0; at < whole.length; at += size) yield whole.subarray(at, at + size);
    }
    const infileStreamFactory = (): Readable => Readable.from(chunks());
    return this.#send((done) => this.#connection.query({ sql, infileStreamFactory }, done)).then(toAnswer);
  }

  /** Those of the statement that gave the answer, which must be the last. */
  async warningsOf(answer: Answer): Promise<Warning[]> {
    if (answer.warnings === 0) return [];
    const { rows } = await this.run('show warnings');
    return rows.map(([, code, message]) => ({ code: Number(code), message: String(message) }));
  }

  /** The server would break the connection instead, which looks like an outage. */
  refuseIfTooLarge(bytes: number): void {
    if (bytes <= this.server.maxBytes) return;
    throw new RecordError(
      'TOO_LARGE',
      `The statement has ${bytes.toLocaleString('en-US')} bytes, which is more than the database's max_allowed_packet.`,
    );
  }

  async setTimeZone(timeZone: string): Promise<void> {
    if (this.timeZone === timeZone) return;
    this.timeZone = undefined;
    await this.run(`set time_zone = ${this.literal(timeZone)}`);
    this.timeZone = timeZone;
  }

  async applySettings(): Promise<void> {
    await this.run(this.server.settings);
    this.timeZone = undefined;
  }

  /** The server then undoes its transaction, and frees its locks. */
  destroy(): void {
    this.spoiled = true;
    this.#abandon?.(classifyAs(Object.assign(new Error('The connection has been closed.'), { fatal: true }), 'outage'));
    this.#connection.destroy();
    (this.#connection as Connection & { stream: Readable }).stream.destroy();
  }

  #send(start: (done: Callback) => void): Promise<[result: unknown, fields: unknown]> {
    if (this.refusal) return Promise.reject(this.refusal);
    return new Promise((resolve, reject) => {
      const done: Callback = (error, result, fields) => {
        this.#abandon = undefined;
        if (!error) return resolve([result, fields]);
        if (!error.sqlState || error.fatal) this.spoiled = true;
        reject(classified(error, this.server.isMariadb));
      };
      this.#abandon = done;
      try {
        start(done);
      } catch (error) {
        done(error as Error);
      }
    });
  }
}

/** A procedure or a script gives several results. Its first set of rows counts. */
function toAnswer([result, fields]: [unknown, unknown]): Answer {
  const lists = fields as (FieldPacket[] | undefined)[] | undefined;
  if (Array.isArray(result) && lists?.some((list) => list === undefined || Array.isArray(list))) {
    const first = Math.max(0, lists.findIndex(Boolean));
    return { ...toAnswer([result[first], lists[first]]), warnings: undefined };
  }
  if (Array.isArray(result) && fields)
    return { fields: fields as FieldPacket[], rows: result, count: result.length, warnings: undefined };
  const { affectedRows = 0, warningStatus } = result as ResultSetHeader;
  return { fields: [], rows: [], count: affectedRows, warnings: warningStatus };
}
