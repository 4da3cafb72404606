import {
  type AnyJob,
  type Flow,
  type Job,
  type JobRecord,
  job,
  RecordError,
  type Step,
  type StepError,
  suggestNearest,
  toJob,
  UserError,
} from '@rowmill/core';
import { type TestOptions, type TestResult, testJob } from './test-job.ts';

/** A record as earlier steps would have left it. With `errors`, it has failed. */
export interface GivenRecord<Payload = unknown, Vars = Record<string, unknown>> {
  payload: Payload;
  vars?: Partial<Vars>;
  errors?: readonly Partial<StepError>[];
}

const RECORD_FIELDS = new Set(['index', 'key', 'input', 'payload', 'vars', 'failed', 'errors']);
const EARLIER = 'earlier';

/**
 * Runs one step of a job on the real engine, with its accept policy and expression and without a failure limit. Each
 * record is a payload, or `{ payload, vars, errors }`. `onStart` runs; the source and `onComplete` do not.
 */
export async function testStep<F extends Flow>(
  given: AnyJob<F>,
  name: F['steps'],
  records: Iterable<GivenRecord<unknown, F['anyVars']> | NonNullable<unknown> | null>,
  options?: TestOptions<F>,
): Promise<TestResult<F>> {
  const whole = toJob(given);
  const step = whole.steps.find((each) => each.name === name);
  if (!step) {
    const names = whole.steps.map((each) => each.name);
    throw new UserError('invalid', `Job "${whole.name}" has no step "${name}".${suggestNearest(name, names)}`);
  }

  const entering = Array.from(records, toGivenRecord);
  const alone: Job = {
    ...whole,
    maxFailedRecords: -1,
    maxFailedPercent: undefined,
    source: undefined,
    filter: undefined,
    atomic: false,
    verify: undefined,
    onComplete: undefined,
    steps: [...stepsLeadingTo(entering, name), step],
  };
  const result = await testJob(alone, { ...options, input: entering.map(({ payload }) => payload) });
  return { ...result, report: { ...result.report, steps: { [name]: result.report.steps[name] } } } as TestResult<F>;
}

function toGivenRecord(value: unknown): GivenRecord {
  const isRecord =
    typeof value === 'object' &&
    value !== null &&
    'payload' in value &&
    Object.keys(value).every((key) => RECORD_FIELDS.has(key));
  return isRecord ? value : { payload: value };
}

/** Stand-ins for the earlier steps. They give each record its variables, and fail it as its `errors` say. */
function stepsLeadingTo(records: GivenRecord[], tested: string): Step[] {
  const stepOf = ({ step = EARLIER }: Partial<StepError>) => (step === tested ? `${EARLIER} ${step}` : step);
  const names = new Set([stepOf({}), ...records.flatMap(({ errors = [] }) => errors.map(stepOf))]);

  return [...names].map((name) => {
    const handler = ({ index, vars }: JobRecord) => {
      const record = records[index - 1];
      Object.assign(vars, record?.vars);
      const error = record?.errors?.find((each) => stepOf(each) === name);
      if (error) throw new RecordError(error.type ?? 'Error', error.message);
    };
    const [step] = toJob(job(EARLIER).step(EARLIER, { acceptPolicy: 'ALL' }, (s) => s.tap(handler))).steps;
    return { ...(step as Step), name };
  });
}
