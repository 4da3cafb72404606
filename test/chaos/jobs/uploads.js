import { job } from 'rowmill';
import { noteStart, withSteps } from './steps.js';

export default withSteps(
  job('uploads', { maxFailedRecords: -1, duplicates: 'run', blockSize: 25, schedulingStrategy: 'ROUND_ROBIN' }).onStart(
    noteStart,
  ),
);
