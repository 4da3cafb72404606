import { setTimeout as sleep } from 'node:timers/promises';
import { job } from 'rowmill';
import { noteEnding, noteStart, refuseSome } from './steps.js';

/** Slow enough that a lane takes several transactions. */
async function inOrder(records, { db }) {
  await sleep(120);
  await db.query("select 'in a lane'");
  await db.insert(
    'ordered',
    records.map(({ payload }) => payload),
  );
}

async function together(records, { db, run }) {
  await db.query("select 'a whole key'");
  await db.query('insert into grouped values ($1, $2)', [
    run.id,
    JSON.stringify(records.map(({ payload }) => payload.n)),
  ]);
}

export default job('keyed', { maxFailedRecords: -1, blockSize: 15 })
  .onStart(noteStart)
  .from(({ params }) => Array.from({ length: params.count }, (_, at) => ({ n: at + 1 })))
  .step('compute', (s) => s.map(refuseSome))
  .step('send', (s) => s.aggregate(inOrder, { orderBy: ({ input }) => input.n % 4 }))
  .step('group', (s) => s.aggregate(together, { groupBy: ({ payload }) => payload.n % 9 }))
  .onComplete(noteEnding);
