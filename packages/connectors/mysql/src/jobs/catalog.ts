import type { Session } from '../driver/session.ts';
import { findTable, type MysqlTable } from '../tables/describe.ts';
import type { Statement } from './statement.ts';

/** What one transaction has looked up. A table that it has written cannot be altered until it ends. */
export class Catalog {
  readonly #session: Session;
  readonly #timeZone: string;
  readonly #tables = new Map<string, MysqlTable | undefined>();
  #writers: Set<string> | undefined;

  constructor(session: Session, timeZone: string) {
    this.#session = session;
    this.#timeZone = timeZone;
  }

  async find(name: string): Promise<MysqlTable | undefined> {
    if (!this.#tables.has(name)) this.#tables.set(name, await findTable(this.#session, name, this.#timeZone));
    return this.#tables.get(name);
  }

  async findAll(names: readonly string[]): Promise<MysqlTable[]> {
    const tables: (MysqlTable | undefined)[] = [];
    for (const name of names) tables.push(await this.find(name));
    return tables.filter((table) => table !== undefined);
  }

  /** Whether it calls a stored function that is not declared to only read. */
  async callsWriter({ calls }: Statement): Promise<boolean> {
    if (calls.length === 0) return false;
    if (!this.#writers) {
      const { rows } = await this.#session.run(
        `select lower(routine_name) from information_schema.routines
         where routine_type = 'FUNCTION' and routine_schema <> 'sys' and sql_data_access not in ('NO SQL', 'READS SQL DATA')`,
      );
      this.#writers = new Set(rows.map(([name]) => String(name)));
    }
    return calls.some((name) => this.#writers?.has(name.toLowerCase()));
  }

  forget(): void {
    this.#tables.clear();
    this.#writers = undefined;
  }
}
