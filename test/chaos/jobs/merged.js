import { job, upsertInto } from 'rowmill';
import { noteEnding, noteStart, refuseSome } from './steps.js';

/** Long enough for a block to be worth waiting for its turn. */
function* records({ params }) {
  for (let n = 1; n <= params.count; n++) yield { n, padding: 'x'.repeat(6000) };
}

// A trigger on the table notes each row as it arrives.
export default job('merged', { maxFailedRecords: -1, blockSize: 40 })
  .onStart(noteStart)
  .from(records)
  .step('compute', (s) => s.map(refuseSome))
  .step('merge', { pure: true }, (s) =>
    s
      .map(({ payload }) => ({ ...payload, slot: payload.n % 45 }))
      .aggregate(upsertInto('latest', { key: ['run', 'slot'] })),
  )
  .onComplete(noteEnding);
