import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { checkReadable, otherDatabaseOf, readSettings } from '@rowmill/app';
import { type AnyRow, hexText, type QueryResult, UserError } from '@rowmill/core';
import { runScript } from '@rowmill/postgres';
import { type OutputOptions, printResult, toJson } from '../output/json.ts';
import { table } from '../output/table.ts';
import { painterFor } from '../output/terminal.ts';
import { count } from '../output/wording.ts';
import { withEngine } from '../with-engine.ts';

interface SqlError extends Error {
  severity?: string;
  /** MySQL's. */
  sqlState?: string;
  routine?: string;
  position?: string;
  detail?: string;
  hint?: string;
}

export async function sql(query: string | undefined, options: OutputOptions & { file?: string }): Promise<void> {
  const { file } = options;
  if ((query === undefined) === (file === undefined)) {
    throw new UserError('invalid', 'Give either a query or -f FILE, as in: rowmill sql "select * from orders"');
  }
  const script = query ?? (await readScript(file as string));
  const result = await run(script).catch((error: SqlError) => {
    throw error.severity || error.sqlState ? explainSqlError(error, script, file) : error;
  });
  printResult(options, result.rows, () => (result.rowCount >= 0 ? formatResult(result) : 'Done.'));
}

/** In the database of `DATABASE_URL`. If the ledger is elsewhere, it is not opened. */
async function run(script: string): Promise<QueryResult<AnyRow>> {
  const handle = otherDatabaseOf(readSettings());
  if (!handle) return withEngine(({ database }) => runScript((use) => use(database), script));
  const database = await handle.open(handle.url as string, { connections: 1 });
  return database.execute<AnyRow>(script).finally(() => database.close());
}

async function readScript(file: string): Promise<string> {
  if (file !== '-') await checkReadable(file);
  const bytes = await buffer(file === '-' ? process.stdin : createReadStream(file));
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UserError('input', `${file} is not UTF-8 text. Save it as UTF-8.`);
  }
}

function explainSqlError({ message, position, detail, hint }: SqlError, script: string, file?: string): UserError {
  const line = position && `, line ${[...script].slice(0, Number(position)).join('').split('\n').length}`;
  const where = file === undefined ? '' : `${file}${line ?? ''}: `;
  return new UserError('input', [where + message, detail, hint].filter(Boolean).join('\n'));
}

function formatResult({ rows, rowCount }: QueryResult<AnyRow>): string {
  const tally = `${count(rowCount)} ${rowCount === 1 ? 'row' : 'rows'}`;
  if (rows[0] === undefined) return `Done, ${tally}.`;

  const cells = rows.map((row) => Object.values(row).map(formatCell));
  const columns = Object.keys(rows[0]).map((title, at) => ({
    title,
    right: cells.every((row) => /^(-?\d+(\.\d+)?)?$/.test(row[at] ?? '')),
  }));
  const paint = painterFor(process.stdout);
  return `${table(columns, cells, paint)}\n${paint('dim', `(${tally})`)}`;
}

function formatCell(value: unknown): string {
  if (value instanceof Uint8Array) return hexText(value);
  return typeof value === 'object' && value !== null ? toJson(value) : String(value ?? '');
}
