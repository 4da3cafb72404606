import { job, replaceTable } from 'rowmill';
import { noteEnding, noteStart, refuseSome } from './steps.js';

/** Its write commits with the load. */
async function* records({ params, db, run }) {
  await db.query('insert into loads values ($1)', [run.id]);
  for (let n = 1; n <= params.count; n++) yield { n };
}

// A trigger on the table notes each row as it is published.
export default job('reloaded', { maxFailedRecords: -1, blockSize: 30 })
  .onStart(noteStart)
  .from(records)
  .step('replace', (s) => s.map(refuseSome).aggregate(replaceTable('offers', { allowShrink: true })))
  .onComplete(noteEnding);
