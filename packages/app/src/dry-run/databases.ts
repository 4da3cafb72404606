import { type Database, type DatabaseHandle, type DryRunDatabase, redact, UserError } from '@rowmill/core';
import { Databases } from '@rowmill/engine';
import { type DryDatabase, type DrySetting, openDryDatabase } from './database.ts';
import type { DryRunResult } from './result.ts';

export interface DryDatabases {
  /** For the engine. None of them is the throwaway ledger's. */
  databases: Databases;
  written(): Pick<DryRunResult, 'tables' | 'statements'>;
}

export function dryDatabases(fallback: DatabaseHandle, setting: DrySetting): DryDatabases {
  const opened: { database: string; dry: DryDatabase }[] = [];

  async function wrap(real: Database, handle: DatabaseHandle): Promise<Database> {
    try {
      if (!('openDrySession' in real))
        throw new UserError('invalid', `The database of ${handle.name}() cannot take part in a dry run.`);
      const dry = await openDryDatabase(real as DryRunDatabase, setting);
      opened.push({ database: labelOf(handle), dry });
      return dry;
    } catch (error) {
      await real.close();
      throw error;
    }
  }

  return {
    databases: new Databases({ ledgerUrl: undefined, fallback, connections: 2, wrap }),
    written: () => ({
      tables: opened.flatMap(({ database, dry }) =>
        dry.writes.tables.map((rows) => ({ database, ...rows, table: plainName(rows.table, database) })),
      ),
      statements: opened.flatMap(({ database, dry }) =>
        dry.writes.statements.map(({ text, tried }) => ({ database, text: redact(text), tried })),
      ),
    }),
  };
}

/** Its kind and its name on the server, without the user or password. */
function labelOf({ name, url = '' }: DatabaseHandle): string {
  const path = URL.canParse(url) ? new URL(url).pathname.slice(1) : '';
  return path ? `${name} ${path}` : name;
}

/** Without quotes, and without the schema that needs no naming. */
function plainName(sql: string, database: string): string {
  const name = sql.replace(/["`]/g, '');
  const schema = ['public.', `${database.split(' ')[1]}.`].find((usual) => name.startsWith(usual));
  return name.slice(schema?.length);
}
