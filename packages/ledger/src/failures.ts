import { type Connection, SOURCE_STEP, type StepError } from '@rowmill/core';
import { joinBytes } from './packed.ts';

export interface FailureRow extends StepError {
  index: number;
  /** The step's position; -1 for `source`. */
  position: number;
  line: number | null;
  /** On a record's first failure only. */
  record: Uint8Array | null;
  /** Null unless the record kept its key from an earlier run. */
  key: string | null;
  inAggregator: boolean;
}

export async function insertFailures(tx: Connection, runId: string, failures: readonly FailureRow[]): Promise<void> {
  if (failures.length === 0) return;
  const [bytes, starts, lengths] = joinBytes(failures.map(({ record }) => record ?? new Uint8Array()));
  const described = failures.map(({ record: _, ...row }, at) => ({ ...row, start: starts[at], length: lengths[at] }));
  await tx.query(
    `insert into rowmill.failures (run_id, index, position, step, type, message, line, key, in_aggregator, record)
     select $1, index, position, step, type, message, line, key, "inAggregator",
       nullif(substring($3::bytea from start for length), '')
     from json_to_recordset($2) as f(
       index bigint, position int, step text, type text, message text, line bigint, key text, "inAggregator" bool,
       start int, length int)`,
    [runId, JSON.stringify(described), bytes],
  );
}

export interface FailureFilter {
  step?: string;
  type?: string;
}

/**
 * Every failure of the next `limit` failed records past the index `after` that match the filter, in input and then
 * step order. Each step and type is a range of an index, so a page costs the same however many failures there are.
 */
export async function selectFailures(
  db: Connection,
  runId: string,
  { step, type }: FailureFilter,
  { after, limit }: { after: number; limit: number },
): Promise<FailureRow[]> {
  const filtered = step !== undefined || type !== undefined;
  const matching = filtered
    ? `select f.index from rowmill.errors e
       left join rowmill.steps s on s.run_id = e.run_id and s.name = e.step and e.step <> '${SOURCE_STEP}'
       cross join lateral (
         select index from rowmill.failures
         where run_id = $1 and position = coalesce(s.position, -1) and type = e.type collate "C" and index > $2
         order by index limit $3) f
       where e.run_id = $1 and e.step = coalesce($4, e.step) and e.type = coalesce($5, e.type)`
    : 'select index from rowmill.failures where run_id = $1 and index > $2 and record is not null order by index limit $3';
  const { rows } = await db.query<FailureRow>(
    `select f.* from (select distinct index from (${matching}) m order by index limit $3) page cross join lateral (
       select index, position, step, type, message, line, record, key, in_aggregator as "inAggregator"
       from rowmill.failures
       where run_id = $1 and index = page.index offset 0) f
     order by index, position`,
    [runId, after, limit, ...(filtered ? [step, type] : [])],
  );
  return rows;
}
