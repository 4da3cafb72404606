export { createGate, PATIENTLY } from '../support/waiting.ts';

export const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);

/** One column of a query, as a list. */
export const column = async (rowmill, query) => (await rowmill.sql(query)).map((row) => Object.values(row)[0]);

/** `[index, step, type]` for each error of each failed record. */
export const errorsOf = async (rowmill, report) =>
  (await rowmill.failures(report.batchJobInstanceId)).flatMap(({ index, errors }) =>
    errors.map(({ step, type }) => [index, step, type]),
  );

export const idOf = (report) => report.batchJobInstanceId;
