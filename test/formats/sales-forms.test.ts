import { join } from 'node:path';
import { connect, csv, date, decimal, insertInto, integer, job, text, xlsx } from 'rowmill';
import { afterAll, expect, test } from 'vitest';
import { serve } from '../api/serve.ts';
import { createFolder, runCommand } from '../support/command.ts';
import { FORMS } from './sales-forms.ts';

const columns = {
  Region: text(),
  Country: text(),
  'Order Date': date(),
  'Order ID': integer(),
  'Units Sold': integer(),
  'Unit Price': decimal(),
  'Total Profit': decimal(),
};
const store = (name, source) =>
  job(name, { schedulingStrategy: 'ROUND_ROBIN', duplicates: 'run' })
    .from(source)
    .step('store', (s) =>
      s.map(({ payload }, { run }) => ({ ...payload, run: run.id })).aggregate(insertInto('sales')),
    );

const service = await serve('postgres', [store('csv', csv({ columns })), store('xlsx', xlsx({ columns }))]);
const { env } = service;
const client = await connect({ databaseUrl: env.DATABASE_URL });
afterAll(() => Promise.all([client.close(), service.stop()]));

await service.exec(`create table sales (run text, region text, country text, order_date date, order_id bigint,
  units_sold integer, unit_price numeric(12, 2), total_profit numeric(12, 2))`);

async function expectTheSalesTable(report) {
  expect(report).toMatchObject({ status: 'completed', successfulRecords: 9 });
  const rows = await service.sql(
    `select concat_ws('|', region, country, order_date, order_id, units_sold, unit_price, total_profit) as row
     from sales where run = $1 order by order_id`,
    [report.batchJobInstanceId],
  );
  expect(rows.map(({ row }) => row)).toEqual(TABLE);
}

const TABLE = [
  'Sub-Saharan Africa|Rwanda|2013-02-01|115456712|5062|651.21|639077.50',
  'Europe|Angola|2011-04-23|135425221|4187|668.27|693911.51',
  'Europe|Russia|2014-05-02|341417157|1779|651.21|224598.75',
  'Sub-Saharan Africa|Sao Tome and Principe|2014-06-20|514321792|8102|9.33|19525.82',
  'Australia and Oceania|Solomon Islands|2015-02-04|547995746|2974|255.28|285087.64',
  'Australia and Oceania|Côte d’Ivoire|2010-05-28|669165933|9925|255.28|951410.50',
  'Sub-Saharan Africa|Republic of the Congo|2015-07-14|770463311|6070|81.73|152114.20',
  'Sub-Saharan Africa|Burkina Faso|2012-07-17|871543967|8082|154.06|510216.66',
  'Central America and the Caribbean|Grenada|2012-08-22|963881480|2804|205.70|248406.36',
];

test.concurrent.each(FORMS)(
  'the sales file gives one table from a path and through HTTP: %s',
  async (form, content, options) => {
    const { name = 'sales.csv', encoding } = options ?? {};
    const jobName = name.endsWith('.xlsx') ? 'xlsx' : 'csv';

    const cwd = createFolder({ [name]: content });

    // The command opens a path as the client does, so only forms with a name or flag of their own need a process.
    if (options || form === 'plain') {
      const args = ['submit', jobName, name, '--wait', '--json', ...(encoding ? ['--encoding', encoding] : [])];
      const { stdout, stderr } = await runCommand(args, { cwd, env });
      expect(stdout, stderr).not.toBe('');
      await expectTheSalesTable(JSON.parse(stdout));
    } else {
      await expectTheSalesTable(await (await client.submit(jobName, join(cwd, name))).wait());
    }

    const headers = { 'content-type': encoding ? `text/csv; charset=${encoding}` : 'application/octet-stream' };
    await expectTheSalesTable((await service.post(`/api/jobs/${jobName}/runs?wait=true`, content, headers)).body);
  },
);
