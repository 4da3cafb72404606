import { job } from 'rowmill';
import { noteEnding, noteStart, refuseSome } from './steps.js';

// Its second step commits several times for each block.
export default job('quick', { maxFailedRecords: -1, duplicates: 'run' })
  .onStart(noteStart)
  .step('compute', (s) => s.map(refuseSome))
  .step('write', (s) =>
    s.tap(({ payload }, { db }) => db.query('insert into written values ($1, $2, 1)', [payload.run, payload.n])),
  )
  .onComplete(noteEnding);
