import type { RowChanges } from '@rowmill/core';

/** A statement that makes, alters, empties or drops something. */
export interface Ddl {
  text: string;
  /** False where the database could not have undone it. */
  tried: boolean;
}

/** What a savepoint, a transaction or a whole dry run has written in one database. */
export class Writes {
  readonly #tables = new Map<string, RowChanges>();
  readonly #statements = new Map<string, Ddl>();

  get tables(): RowChanges[] {
    return [...this.#tables.values()];
  }

  get statements(): Ddl[] {
    return [...this.#statements.values()];
  }

  addRows({ table, inserted = 0, updated = 0, deleted = 0 }: Partial<RowChanges> & { table: string }): void {
    if (inserted + updated + deleted === 0) return;
    const sum = this.#tables.get(table) ?? { table, inserted: 0, updated: 0, deleted: 0 };
    sum.inserted += inserted;
    sum.updated += updated;
    sum.deleted += deleted;
    this.#tables.set(table, sum);
  }

  addStatement(statement: Ddl): void {
    this.#statements.set(statement.text, statement);
  }

  add(other: Writes): void {
    for (const rows of other.tables) this.addRows(rows);
    for (const statement of other.statements) this.addStatement(statement);
  }
}
