import { insertInto, job, RecordError, upsertInto } from 'rowmill';
import { noteEnding, noteStart } from './steps.js';

// The table of parts refuses multiples of 41, so the rows are replayed more than once. Every third size is rejected.
export default job('whole', { atomic: true, maxFailedRecords: -1, blockSize: 30 })
  .onStart(noteStart)
  .from(({ params }) => Array.from({ length: params.count }, (_, at) => ({ n: at + 1 })))
  .step('write', (s) =>
    s
      .map(({ payload }, { run }) => ({ run: run.id, n: payload.n }))
      .tap(async ({ payload }, { db, submit }) => {
        await db.insert('written', [{ ...payload, maps: 1 }]);
        if (payload.n % 17 === 0) throw new RecordError('REFUSED');
        if (payload.n % 100 === 0) await submit('spawned', [payload]);
      })
      .aggregate(insertInto('parts')),
  )
  .step('merge', (s) =>
    s
      .map(({ payload }) => ({ ...payload, slot: payload.n % 45 }))
      .aggregate(upsertInto('latest', { key: ['run', 'slot'] })),
  )
  .verify(async ({ totalRecords }, { db }) => {
    await db.query("select 'verifying'");
    return totalRecords % 3 !== 0;
  })
  .onComplete(noteEnding);
