export { checkDatabase } from '../testing/conformance/database.ts';
export { checkFormat, type FormatSample } from '../testing/conformance/format.ts';
export { checkSink, type SinkSample, type SinkTrial } from '../testing/conformance/sink.ts';
export { checkSource, type SourceSample } from '../testing/conformance/source.ts';
export { checkStore } from '../testing/conformance/store.ts';
export { checkTrigger, type TriggerSample } from '../testing/conformance/trigger.ts';
export type { SentMail } from '../testing/mailbox.ts';
export { type TestJobOptions, type TestOptions, type TestResult, testJob } from '../testing/test-job.ts';
export { type GivenRecord, testStep } from '../testing/test-step.ts';
