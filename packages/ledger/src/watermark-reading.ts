import type { Connection, FailedKey, OpenWatermark, RowVersion } from '@rowmill/core';
import type { WatermarkRow } from './watermarks.ts';

const KEYS_PER_PAGE = 10_000;

/** What a run's load reads of its watermark, and notes for the run's ending. */
export function watermarkFor(ledger: Connection, current: WatermarkRow, runId: string): OpenWatermark {
  const asArrays = (rows: readonly RowVersion[]) => [rows.map((row) => row.key), rows.map((row) => row.position)];
  let knowsAny: Promise<boolean> | undefined;
  return {
    current,

    async *failedKeys() {
      for (let after: string | undefined = ''; after !== undefined; ) {
        const { rows }: { rows: FailedKey[] } = await ledger.query<FailedKey>(
          `select key, position::text, run_id as "runId", index from rowmill.watermark_failed_keys
           where watermark_id = $1 and key > $2 order by key limit $3`,
          [current.id, after, KEYS_PER_PAGE],
        );
        if (rows.length > 0) yield rows;
        after = rows[KEYS_PER_PAGE - 1]?.key;
      }
    },

    async findKnown(versions) {
      knowsAny ??= hasKeys(ledger, current.id);
      if (!(await knowsAny)) return new Set();
      // `offset 0` holds the planner to an index probe per row: the tables change too fast for their statistics.
      const { rows } = await ledger.query<{ place: number }>(
        `select place::integer - 1 as place
         from unnest($2::text[], $3::numeric[]) with ordinality as page(key, position, place)
         where exists (
             select from rowmill.watermark_rows r
             where r.watermark_id = $1 and r.key = page.key and r.position = page.position offset 0)
           or exists (
             select from rowmill.watermark_failed_keys f where f.watermark_id = $1 and f.key = page.key offset 0)`,
        [current.id, ...asArrays(versions)],
      );
      return new Set(rows.map((row) => row.place));
    },

    async propose({ column, keyColumns, value, since, sincePosition, pending }) {
      await ledger.query('delete from rowmill.watermark_proposals where run_id = $1', [runId]);
      // There is no proposal if the watermark has been set by hand since it was read, and none is left if it is set later.
      const { rows } = await ledger.query<{ id: number }>(
        `insert into rowmill.watermark_proposals
           (run_id, watermark_id, column_name, key_columns, value, since, since_position, pending)
         select $1, id, $3, to_jsonb($4::text[]), $5, $6, $7, $8 from rowmill.watermarks
         where id = $2 and since = $9 and column_name is not distinct from $10 returning id`,
        [runId, current.id, column, keyColumns, value, since, sincePosition, pending, current.since, current.column],
      );
      return async (versions) => {
        if (versions.length === 0) return;
        await ledger.query(
          `insert into rowmill.watermark_proposed_rows (proposal_id, keys, positions)
           select id, $2::text[], $3::numeric[] from rowmill.watermark_proposals where id = $1`,
          [rows[0]?.id, ...asArrays(versions)],
        );
      };
    },
  };
}

/** A first run has none, and is spared looking up each of its rows. */
async function hasKeys(ledger: Connection, id: number): Promise<boolean> {
  const { rowCount } = await ledger.query(
    `select where exists (select from rowmill.watermark_rows where watermark_id = $1)
       or exists (select from rowmill.watermark_failed_keys where watermark_id = $1)`,
    [id],
  );
  return rowCount > 0;
}
