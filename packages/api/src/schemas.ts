import { PASS_REASONS, type Report, type RunView, STATUSES } from '@rowmill/core';

type Fields = Record<string, object>;

export const string = { type: 'string' };
export const integer = { type: 'integer' };
export const boolean = { type: 'boolean' };
export const number = { type: 'number' };
export const time = { type: 'string', format: 'date-time' };
export const status = { type: 'string', enum: STATUSES };
/** Text that goes into a query, where Postgres would refuse a NUL. */
export const name = { type: 'string', minLength: 1, maxLength: 255, pattern: '^[^\\x00]*$' };

export const ref = (id: string) => ({ $ref: `${id}#` });
export const listOf = (items: object) => ({ type: 'array', items });
export const orNull = (schema: object) => ({ anyOf: [schema, { type: 'null' }] });
export const described = (schema: object, description: string) => ({ ...schema, description });

/** An object that has all of these fields. */
export const objectOf = (properties: Fields) => ({ type: 'object', properties, required: Object.keys(properties) });
/** An object that may have these fields, and no others. */
export const optionsOf = (properties: Fields) => ({ type: 'object', properties, additionalProperties: false });

export const runId = objectOf({ id: name });
export const pageSize = { type: 'integer', minimum: 1, maximum: 1000, default: 50 };

/** A route's answers: the given ones, and a problem for everything else. */
export function answers(byStatus: Fields): Fields {
  const content = { 'application/problem+json': { schema: ref('Problem') } };
  return { ...byStatus, default: { description: 'What went wrong.', content } };
}

const errorSummary = objectOf({ type: string, message: string });

const report: Record<keyof Report, object> = {
  batchJobInstanceId: described(string, "The run's id."),
  job: string,
  status,
  reason: described(orNull(string), 'Why the run is paused, stopped, skipped or waiting.'),
  totalRecords: integer,
  loadedRecords: integer,
  processedRecords: described(integer, 'Successful plus failed.'),
  successfulRecords: integer,
  failedRecords: integer,
  unprocessedRecords: integer,
  alreadyDoneRecords: described(
    integer,
    'Failed records that it did not load, because another run has put them right.',
  ),
  recordsLeftToOtherRuns: described(integer, 'Failed records that it did not load, because another run has them.'),
  supersededRecords: described(
    integer,
    'Records that an upsert did not write, because a later one has written their key.',
  ),
  elapsedTimeInMillis: number,
  failedOnInputPhase: boolean,
  inputPhaseException: orNull(errorSummary),
  failedOnLoadingPhase: boolean,
  loadingPhaseException: orNull(errorSummary),
  failedOnCompletePhase: boolean,
  onCompletePhaseException: orNull(errorSummary),
  steps: { type: 'object', additionalProperties: objectOf({ accepted: integer, skipped: integer, failed: integer }) },
  errors: listOf(objectOf({ type: string, step: string, count: integer, message: described(string, 'A sample.') })),
  passedOver: described(
    orNull({
      ...objectOf({
        total: integer,
        lines: listOf(objectOf({ line: integer, reason: { ...string, enum: PASS_REASONS }, text: string })),
        columns: listOf(objectOf({ column: integer, line: integer, text: string })),
      }),
      required: ['total', 'lines'],
    }),
    'The rows of a CSV file or workbook that are not records, with the first few for each reason. Null in lists.',
  ),
};

const run: Record<keyof RunView, object> = {
  ...report,
  inputName: orNull(string),
  retryOf: described(orNull(string), 'The run whose failed records this one tries again.'),
  takesFailuresOf: described(listOf(string), 'The runs whose failed records this one took.'),
  failuresTakenBy: described(listOf(string), 'The runs that took some of its failed records.'),
  openFailures: described(integer, 'Its failed records that no later run has put right.'),
  needsConsent: described(boolean, 'It was skipped or paused for a risk, which resuming it with force accepts.'),
  abandoned: described(boolean, 'The command that started it has ended. Resume it to hand it to the services.'),
  createdAt: time,
  startedAt: orNull(time),
  endedAt: orNull(time),
  progress: objectOf({
    fraction: described(number, 'From 0 to 1.'),
    recordsPerSecond: number,
    etaMillis: orNull(number),
    steps: listOf(objectOf({ name: string, waiting: integer, aggregator: orNull(string), acceptPolicy: string })),
  }),
};

const problem = objectOf({ type: string, title: string, status: integer, detail: string });

export const force = described(boolean, 'Accept the risks for which the call is refused without this.');

export const SHARED_SCHEMAS = [
  { $id: 'Report', ...objectOf(report) },
  { $id: 'Run', ...objectOf(run) },
  {
    $id: 'Problem',
    ...problem,
    properties: { ...problem.properties, risks: described(listOf(string), 'What force would accept.') },
  },
];
