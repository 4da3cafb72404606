import { job } from 'rowmill';
import { noteEnding, noteStart, refuseSome } from './steps.js';

// Its second step commits several times for each block.
export default job('quick', { maxFailedRecords: -1, duplicates: 'run' })
  .onStart(noteStart)
  .step('compute', (s) => s.map(refuseSome))
  .step('write', (s) =>
    s.tap(async ({ payload }, { db, submit }) => {
      await db.query('insert into written (run, n, maps) values ($1, $2, 1)', [payload.run, payload.n]);
      if (payload.n % 100 !== 0) return;
      await db.query("select 'submitting'");
      // With no idempotency key, so that a repeat shows.
      await submit('spawned', [payload]);
    }),
  )
  .onComplete(noteEnding);
