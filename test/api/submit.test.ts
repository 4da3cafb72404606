import { request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { startApi } from '@rowmill/api';
import { job } from 'rowmill';
import { afterAll, expect, test, vi } from 'vitest';
import { createGate, PATIENTLY } from '../support/waiting.ts';
import { numbers, serve } from './serve.ts';

let seen = [];
let gate = createGate();
const jobs = [
  job('echo', { duplicates: 'run' }).step('look', (s) =>
    s.tap(({ payload }, { params, run }) => seen.push({ payload, params, run })),
  ),
  job('gated', { duplicates: 'run' }).step('wait', (s) => s.tap(() => gate.pass())),
  job('nothing'),
];

const api = await serve('redis', jobs);
afterAll(() => api.stop());

async function echo(body, headers, query = '') {
  seen = [];
  const answer = await api.post(`/api/jobs/echo/runs?wait=true${query}`, body, headers);
  expect(answer).toMatchObject({ status: 200, body: { status: 'completed' } });
  return seen;
}
const countOf = async (table) => Number((await api.sql(`select count(*) from rowmill.${table}`))[0].count);

test('a submission is answered with 202 and the place of its run', async () => {
  const { status, headers, body } = await api.submit('echo', numbers(3));
  expect([status, headers.location]).toEqual([202, `/api/runs/${body.id}`]);
  await expect.poll(() => api.run(body.id), PATIENTLY).toMatchObject({ status: 'completed', successfulRecords: 3 });
});

const CSV = 'name,price\ncrème,5 €\n';
const FORM = 'application/x-www-form-urlencoded';
const ROW = { name: 'crème', price: '5 €' };
test.each([
  ['CSV', CSV, { 'content-type': 'text/csv' }],
  ['JSON', JSON.stringify([ROW]), { 'content-type': 'application/json' }],
  ['JSON Lines', `${JSON.stringify(ROW)}\n`, { 'content-type': 'application/x-ndjson' }],
  ['gzip', gzipSync(CSV), { 'content-type': 'text/csv', 'content-encoding': 'gzip' }],
  ['a gzipped file', gzipSync(CSV), { 'content-type': 'application/gzip' }, '&name=a.csv.gz'],
  [
    'a legacy charset',
    Buffer.from('name,price\ncr\xe8me,5 \x80\n', 'latin1'),
    { 'content-type': 'Text/CSV; charset="windows-1252"' },
  ],
  ["CSV under curl's default type", CSV, { 'content-type': FORM }, '&name=a.csv'],
  ['one line of JSON from curl', JSON.stringify([ROW]), { 'content-type': FORM }, '&name=a.json'],
  ['a file with no type', CSV, { 'content-disposition': 'attachment; filename="a.csv"' }],
])('%s gives the same record', async (_, body, headers, query) => {
  expect((await echo(body, headers, query)).map(({ payload }) => payload)).toEqual([ROW]);
});

test('a job gets its parameters exactly, and the name of its input without a folder', async () => {
  const query = new URLSearchParams({ params: '{"region":"EU","id":9007199254740993}', name: '../in/März.csv' });
  expect(await echo(CSV, {}, `&${query}`)).toMatchObject([
    { params: { region: 'EU', id: 9007199254740993n }, run: { inputName: 'März.csv' } },
  ]);
});

test.each([{}, { 'content-type': 'application/json' }, { 'content-type': FORM }])(
  'a job that needs no input starts without a body, with headers %j',
  async (headers) => {
    const { body } = await api.post('/api/jobs/nothing/runs?wait=true', undefined, headers);
    expect(body).toMatchObject({ job: 'nothing', status: 'completed', totalRecords: 0 });
  },
);

test('a repeated Idempotency-Key gives the first run, also when the calls come at once', async () => {
  const before = await countOf('runs');
  const headers = { 'content-type': 'text/csv', 'idempotency-key': 'monday' };
  const send = () => api.post('/api/jobs/echo/runs', numbers(2), headers);
  const answers = [...(await Promise.all([send(), send(), send()])), await send()];
  expect(answers.map(({ status }) => status)).toEqual([202, 202, 202, 202]);
  expect(new Set(answers.map(({ body }) => body.id)).size).toBe(1);
  expect(await countOf('runs')).toBe(before + 1);
});

test.each([
  ['an unknown job', 'ecko/runs', CSV, {}, 404, /"ecko".*"echo"/],
  ['an unknown job with a large body', 'ecko/runs', numbers(1_000_000), {}, 404, /"ecko"/],
  ['a misspelled parameter', 'echo/runs?wiat=true', CSV, {}, 400, /no query parameter "wiat".*nearest is "wait"/],
  ['a wrong value', 'echo/runs?wait=soon', CSV, {}, 400, /wait must be boolean, but is 'soon'/],
  ['parameters that are no object', 'echo/runs?params=[1]', CSV, {}, 400, /params must be a JSON object/],
  ['a form', 'echo/runs', CSV, { 'content-type': 'multipart/form-data; boundary=x' }, 415, /--data-binary/],
  ['Brotli', 'echo/runs', CSV, { 'content-encoding': 'br' }, 415, /"br" cannot be read/],
  ['a garbled content type', 'echo/runs', CSV, { 'content-type': 'csv' }, 415, /Content-Type/],
  ['what curl -d makes of a file', 'echo/runs?name=a.csv', 'a,b1,2', { 'content-type': FORM }, 400, /--data-binary/],
  ['a garbled path', '%zz/runs', CSV, {}, 400, /not a valid url/],
])('%s is refused with its cause, and leaves no run', async (_, path, body, headers, status, cause) => {
  const before = await countOf('runs');
  const answer = await api.post(`/api/jobs/${path}`, body, headers);
  expect(answer.headers['content-type']).toMatch(/^application\/problem\+json/);
  expect(answer).toMatchObject({ status, body: { status, detail: expect.stringMatching(cause) } });
  expect(await countOf('runs')).toBe(before);
});

test('an upload is stored while it arrives, and leaves nothing when it breaks off', async () => {
  const before = await countOf('runs');
  const orphans = () => countOf('inputs where run_id not in (select id from rowmill.runs)');
  const upload = request(`${api.url}/api/jobs/echo/runs`, { method: 'POST', headers: { 'content-type': 'text/csv' } });
  upload.on('error', () => {}).write(numbers(1_000_000));
  await expect.poll(orphans, PATIENTLY).toBeGreaterThan(0);

  upload.destroy();
  await expect.poll(orphans, PATIENTLY).toBe(0);
  expect(await countOf('runs')).toBe(before);
  expect(JSON.stringify(api.logs)).not.toContain('A request failed');
});

test('a caller that stops waiting leaves its run going', async () => {
  gate = createGate();
  const caller = new AbortController();
  const options = { method: 'POST', body: numbers(1), signal: caller.signal };
  const answer = fetch(`${api.url}/api/jobs/gated/runs?wait=true&name=a.csv`, options);
  await gate.reached;
  caller.abort();
  await expect(answer).rejects.toThrow('aborted');

  gate.open();
  const latest = async () => (await api.get('/api/runs?job=gated&limit=1')).body.runs[0].status;
  await expect.poll(latest, PATIENTLY).toBe('completed');
});

test('a server that stops tells waiting callers where their run is, and cuts a stalled upload off', async () => {
  gate = createGate();
  const second = await startApi(api.engine, { port: 0, full: true });
  const stalled = request(`${second.url}/api/jobs/echo/runs`, { method: 'POST' });
  const cutOff = vi.fn();
  stalled.on('error', cutOff).write('n\n');
  const waiting = fetch(`${second.url}/api/jobs/gated/runs?wait=true&name=a.csv`, { method: 'POST', body: numbers(1) });
  await gate.reached;

  await second.stop();
  const answer = await waiting;
  expect(answer.status).toBe(503);
  await expect.poll(() => cutOff).toHaveBeenCalled();
  gate.open();
  const run = async () => (await api.get(answer.headers.get('location'))).body.status;
  await expect.poll(run, PATIENTLY).toBe('completed');
});
