import { insertInto, job } from 'rowmill';
import { noteEnding, noteStart } from './steps.js';

// A handler of `quick` submits its runs.
export default job('spawned', { schedulingStrategy: 'ROUND_ROBIN' })
  .onStart(noteStart)
  .step('save', (s) => s.aggregate(insertInto('spawned')))
  .onComplete(noteEnding);
