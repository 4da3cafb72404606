import { randomUUID } from 'node:crypto';
import { job, RecordError } from 'rowmill';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { startRowmill } from '../support/rowmill.ts';
import { idOf } from './support.ts';

test("a parameter's default is made once for a run and its retries, whichever process asks", async () => {
  const seen = [];
  const params = z.object({
    batch: z.string().default(randomUUID),
    site: z.string().transform((text) => new URL(text)),
  });
  const note = (_, context) => void seen.push(context.params);
  const jobs = [
    job('j', { params, maxFailedRecords: -1 })
      .onStart((context) => note(null, context))
      .step('s', (s) => s.tap(note).tap(() => Promise.reject(new RecordError('NO'))))
      .onComplete(note),
  ];
  const mill = await startRowmill('postgres', jobs, { roles: ['dispatcher', 'tracker'] });
  for (const role of ['worker', 'aggregator']) await startRowmill('postgres', jobs, { env: mill.env, roles: [role] });

  await mill.retry(idOf(await mill.run('j', [1], { params: { site: 'https://example.com/' } })));
  expect(seen).toEqual(Array(5).fill({ batch: seen[0].batch, site: new URL('https://example.com/') }));
});

const account = { account: z.coerce.number().optional() };

test.each([
  ['drops', z.object(account), 'There is no parameter "acount". The nearest is "account".'],
  ['refuses', z.strictObject(account), 'There is no parameter "acount". The nearest is "account".'],
  ['renames its own', z.object(account).transform((given) => ({ id: given.account })), 'The nearest is "account".'],
  ['keeps', z.looseObject(account), undefined],
  ['takes any', z.record(z.string(), z.string()), undefined],
])('an unknown parameter, under a schema that %s', async (_, params, message) => {
  const started = [];
  const mill = await startRowmill('postgres', [job('j', { params }).onStart(() => void started.push(true))]);

  expect(await mill.run('j', undefined, { params: { account: '7' } })).toMatchObject({ status: 'completed' });
  const report = await mill.run('j', undefined, { params: { acount: '7' } });
  expect(report.inputPhaseException).toEqual(
    message ? { type: 'INVALID', message: expect.stringContaining(message) } : null,
  );
  expect(started).toHaveLength(message ? 1 : 2);
});
