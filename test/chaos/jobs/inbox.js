import { job, onFile } from 'rowmill';
import { noteStart, withSteps } from './steps.js';

// Each run stops at its limit, and is resumed without one.
export default withSteps(
  job('inbox', { maxFailedRecords: 2, duplicates: 'run', blockSize: 15, maxConcurrency: 3 })
    .on(onFile('inbox/*.csv', { moveTo: 'done' }))
    .onStart(noteStart),
);
