import { csv, decimal, job, optional, text } from 'rowmill';
import { afterAll, expect, test } from 'vitest';
import { serve } from './serve.ts';

const payloads = [];
const reports = [];
const api = await serve('postgres', [
  job('prices', { maxFailedRecords: -1 })
    .from(csv({ columns: { item: optional(text()), price: decimal() } }))
    .step('look', (s) => s.tap(({ payload }) => payloads.push(payload)))
    .onComplete((report) => reports.push(report)),
]);
afterAll(() => api.stop());

const upload = (body, query = {}, headers = {}) =>
  api.post(`/api/jobs/prices/runs?wait=true&${new URLSearchParams(query)}`, body, {
    'content-type': 'text/csv',
    ...headers,
  });

test('an upload states its dialect, and the report lists the rows that were passed over', async () => {
  const body = Buffer.from('Prices\nitem~|~price\n"crème~|~1.250\n# soon\n-~|~3\nx~|~free\nTotal~|~1.253', 'latin1');
  const { body: report } = await upload(body, {
    delimiter: '~|~',
    quote: 'false',
    comment: '#',
    skipFooterRows: '1',
    decimalMark: ',',
    nulls: '-,NULL',
    encoding: 'latin1',
  });
  const passedOver = {
    total: 3,
    lines: [
      { line: 1, reason: 'title', text: 'Prices' },
      { line: 4, reason: 'comment', text: '# soon' },
      { line: 7, reason: 'skipFooterRows', text: 'Total~|~1.253' },
    ],
  };
  expect(payloads).toEqual([
    { item: '"crème', price: '1250' },
    { item: null, price: '3' },
  ]);
  const id = report.batchJobInstanceId;
  expect([report, reports[0], await api.run(id)].map((each) => each.passedOver)).toEqual(Array(3).fill(passedOver));

  const retry = await api.post(`/api/runs/${id}/retry`);
  await expect
    .poll(() => reports[1], { timeout: 30_000 })
    .toMatchObject({ batchJobInstanceId: retry.body.id, passedOver: null });
});

test('a wrong reading option is refused before a run is made', async () => {
  expect(await upload('item,price\na,1', { skipRows: 'two' })).toMatchObject({
    status: 400,
    body: { detail: "skipRows must be a whole number of 0 or more, but is 'two'." },
  });
});

test('a program is told of a query parameter, and a person in a browser how to save the file', async () => {
  const body = Buffer.from('item,price\ncrème,1', 'latin1');
  const advice = async (headers) => (await upload(body, {}, headers)).body.loadingPhaseException.message;
  expect(await advice()).toContain('the query parameter encoding=windows-1252');
  expect(await advice({ origin: api.url, 'sec-fetch-site': 'same-origin' })).toContain('"CSV UTF-8"');
});
