import { job, RecordError, sql } from 'rowmill';
import { expect } from 'vitest';
import { findWatermarks } from '../../packages/engine/src/index.ts';
import { startRowmill } from '../support/rowmill.ts';

/**
 * A job that reads the table `t`. `read(params)` runs it and gives the ids that arrived; those in `failing` fail.
 * `settings` are the job's, `env` is Rowmill's, and the other options are the source's.
 */
export async function startSync(
  backend,
  { type = 'timestamptz', query = 'select * from t', limit = -1, settings = {}, filter, env, ...options } = {},
) {
  const failing = new Set();
  let arrived = [];
  const sync = job('sync', { maxFailedRecords: limit, ...settings })
    .from(sql(query, { watermark: 'changed', key: 'id', ...options }), { filter })
    .step('check', (s) =>
      s.tap(({ payload }) => {
        if (failing.has(payload.id)) throw new RecordError('NO');
      }),
    )
    .step('note', (s) => s.tap(({ index, payload }) => arrived.push([index, payload.id])));
  const mill = await startRowmill(backend, [sync], { env });
  await mill.exec(`create table t (id int, changed ${type}, shop text default 'a')`);
  return {
    ...mill,
    failing,
    add: (...rows) =>
      Promise.all(
        rows.map(([id, changed, shop = 'a']) => mill.sql('insert into t values ($1, $2, $3)', [id, changed, shop])),
      ),
    watermark: async () => (await findWatermarks(mill.engine, 'sync'))[0]?.watermark ?? undefined,
    remembered: async () => Number((await mill.sql('select count(*) from rowmill.watermark_rows'))[0].count),
    async read(params?) {
      arrived = [];
      expect((await mill.run('sync', undefined, { params })).loadingPhaseException).toBeNull();
      return arrived.sort(([a], [b]) => a - b).map(([, id]) => id);
    },
  };
}
