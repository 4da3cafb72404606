import { dryRun, readSettings, toSubmission } from '@rowmill/app';
import { toJob } from '@rowmill/core';
import { pino } from 'pino';
import { returnPglite, takePglite } from '../support/ledgers.ts';
import { createDatabase } from '../support/servers.ts';

/** A dry run in this process. `url` is `DATABASE_URL`, and `bytes` are the input. */
export async function tryJob(given, { url, bytes, ...options }: Record<string, unknown> = {}) {
  const scratch = await takePglite();
  return dryRun({
    settings: readSettings({ DATABASE_URL: url ?? (await createDatabase()) }),
    log: pino({ level: 'silent' }),
    makeJob: async () => toJob(given),
    limit: 1000,
    input: await toSubmission(bytes, { name: 'input.csv' }),
    scratch,
    ...options,
  }).finally(() => returnPglite(scratch));
}
