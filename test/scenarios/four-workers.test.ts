import { fileURLToPath } from 'node:url';
import { afterAll, test } from 'vitest';
import { createProject } from '../command/project.ts';
import { redisUrl } from '../support/servers.ts';
import { startSmtp } from '../support/smtp.ts';
import { example, expectPolicies, expectSales, SALES_TABLES } from './expected.ts';

const smtp = await startSmtp();
const { env, spawn, json, query } = await createProject({}, { migrated: false });
Object.assign(env, { REDIS_URL: redisUrl(), SMTP_URL: smtp.url });

const jobs = [example('sales/job.ts'), fileURLToPath(new URL('policies.ts', import.meta.url))];
const processes = ['dispatcher,aggregator,tracker', 'worker', 'worker', 'worker', 'worker'].map((roles) =>
  spawn('serve', ...jobs, '--roles', roles),
);
afterAll(() => Promise.all([smtp.stop(), ...processes.map((each) => each.stop())]));
await Promise.all(processes.map((each) => each.waitFor(/"roles"/)));

test('sales gives its results with four worker processes, Redis and a mail server', async () => {
  await query(SALES_TABLES);
  const report = await json('submit', 'sales', example('sales/data/sales.csv'), '--wait');
  await processes[0].waitFor(/"msg":"summary"/);

  const logs = processes.flatMap(({ output }) =>
    output.stderr
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line)),
  );
  await expectSales({ report, query, messages: smtp.messages, logs });
});

test('accept policies give their results with four worker processes', async () => {
  await expectPolicies({ report: await json('submit', 'policies', '--wait'), query });
});
