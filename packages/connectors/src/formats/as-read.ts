import { type JobRecord, ORIGIN, type Origin, type Original, originalsOf } from '@rowmill/core';
import { originalsInRow, type SqlRowsLayout } from './sql-rows.ts';

/** What a record's source knew of its values beyond the parsed payload. */
export interface AsRead {
  /** For a record of a JSON file: its text. */
  json?: string;
  /** For a row from Postgres. */
  originals?: Original[];
}

export function asRead(record: JobRecord | undefined): AsRead {
  const origin = (record as { [ORIGIN]?: Origin } | undefined)?.[ORIGIN];
  if (!origin) return {};
  const { layout, raw } = origin;
  switch (layout.format) {
    case 'json':
    case 'jsonl':
      // A record that could not be read may reach a step for failures, and its text is no JSON.
      return layout.rules && record?.errors[0]?.step !== 'source' ? { json: raw as string } : {};
    case 'sql-rows':
      return { originals: originalsInRow(layout as SqlRowsLayout, raw as string) };
    case 'records':
      return { originals: originalsOf((raw as unknown[])[0]) };
    default:
      return {};
  }
}
