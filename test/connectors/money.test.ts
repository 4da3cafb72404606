import { insertInto, job, sql, upsertInto } from 'rowmill';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { column } from '../engine/support.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase, FAST_POSTGRES, type Server, startPostgres } from '../support/servers.ts';

let server: Server;
beforeAll(async () => {
  server = await startPostgres(FAST_POSTGRES, ['de_DE', 'is_IS']);
}, 60_000);
afterAll(() => server.remove());

const sparse = (s) => s.map(({ payload }) => (payload.id === 1 ? { ...payload, note: 'x' } : payload));
const WAYS = {
  copy: (s) => s.aggregate(insertInto('t')),
  arrays: (s) => s.aggregate(upsertInto('t', { key: 'id' })),
  json: (s) => sparse(s).aggregate(insertInto('t')),
  each: (s) => sparse(s).aggregate(upsertInto('t', { key: 'id' })),
  insert: (s) => s.tap(({ payload }, { db }) => db.insert('t', [payload])),
  query: (s) => s.tap(({ payload }, { db }) => db.query('insert into t values ($1, $2, $3)', Object.values(payload))),
};

test.for([
  ['C', ['12.50', '-1234567.49', '0.05', '7.00']],
  ['de_DE.UTF-8', ['12.50', '-1234567.49', '0.05', '7.00']],
  ['is_IS.UTF-8', ['13', '-1234567', '0', '7']],
])('money is written and read as a plain decimal where lc_monetary is %s', async ([locale, amounts]) => {
  const read = [];
  const jobs = [
    ...Object.entries(WAYS).map(([name, way]) => job(name).step('s', way)),
    job('read')
      .from(sql('select amount, list from t order by id'))
      .step('s', (s) => s.tap(({ payload }) => read.push(payload))),
  ];
  const env = { DATABASE_URL: `${await createDatabase(server.url)}?options=-c%20lc_monetary%3D${locale}` };
  const rowmill = await startRowmill('postgres', jobs, { env });
  await rowmill.exec(`create domain price as money;
    create table t (id int primary key, amount price, list money[], note text default '')`);
  const records = ['12.50', -1234567.49, '.05', '7'].map((amount, at) => ({ id: at + 1, amount, list: [amount] }));

  for (const name of Object.keys(WAYS)) {
    await rowmill.exec('delete from t');
    await rowmill.run(name, records);
    expect(await column(rowmill, 'select amount::numeric from t where amount = list[1] order by id'), name).toEqual(
      amounts,
    );
  }
  await rowmill.run('read');
  expect(read).toEqual(amounts.map((amount) => ({ amount, list: [amount] })));
  expect(await column(rowmill, 'select amount from t order by id')).toEqual(amounts);
});
