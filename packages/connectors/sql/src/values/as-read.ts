import { type JobRecord, ORIGIN, type Origin, type Original, originalsOf } from '@rowmill/core';
import { originalsInRow, type SqlRowsLayout } from '../source/sql-rows.ts';

/** What a record's source knew of its values beyond the parsed payload. */
export interface AsRead {
  /** For a record of a JSON file: its text. */
  json?: string;
  /** For a row from Postgres. */
  originals?: Original[];
}

function originOf(record: JobRecord | undefined): Origin | undefined {
  return (record as { [ORIGIN]?: Origin } | undefined)?.[ORIGIN];
}

/** In a run that 0.1 loaded, a string from a JSON file goes on being taken for JSON text. */
export function isFromJson(record: JobRecord | undefined): boolean {
  const layout = originOf(record)?.layout;
  return layout?.rules !== undefined && (layout.format === 'json' || layout.format === 'jsonl');
}

export function isImported(record: JobRecord | undefined): boolean {
  return originOf(record)?.layout.door === 'import';
}

/** Records from code may be rows of `db.query`. */
export function mayBeFromPostgres(record: JobRecord | undefined): boolean {
  const format = originOf(record)?.layout.format;
  return format === 'sql-rows' || format === 'records';
}

export function asRead(record: JobRecord | undefined): AsRead {
  const { layout, raw } = originOf(record) ?? {};
  if (layout?.format === 'sql-rows') return { originals: originalsInRow(layout as SqlRowsLayout, raw as string) };
  if (layout?.format === 'records') return { originals: originalsOf((raw as unknown[])[0]) };
  // A record that could not be read may reach a step for failures, and its text is no JSON.
  return isFromJson(record) && record?.errors[0]?.step !== 'source' ? { json: raw as string } : {};
}
