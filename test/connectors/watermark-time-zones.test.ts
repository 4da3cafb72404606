import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { setWatermark } from '../../packages/engine/src/index.ts';
import { createDatabase } from '../support/servers.ts';
import { startSync } from './sync.ts';

/** Reads `t` from a database in `zone`, whose clock stands at `now`. */
async function startInZone(zone, type, { now = '2021-06-01 12:00Z', ...options } = {}) {
  const url = await createDatabase();
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  const set = (setting) => client.query(`alter database ${new URL(url).pathname.slice(1)} set ${setting}`);
  await set(`timezone = '${zone}'`);
  await set('search_path = public, pg_catalog');
  await client.query(`create table t (id int, changed ${type});
    create function public.now() returns timestamptz language sql as $$ select timestamptz '${now}' $$`);
  const add = (id, changed) => client.query('insert into t values ($1, $2)', [id, changed]);
  return { ...(await startSync('postgres', { url, ...options })), add, set };
}

test("with a zoned column as watermark and key, a change of the database's zone changes nothing", async () => {
  const mill = await startInZone('Asia/Tokyo', 'timestamptz', { key: ['id', 'changed'] });
  await mill.add(1, '2020-01-01 00:00Z');
  await mill.add(2, '2020-01-02 00:00Z');
  mill.failing.add(1);
  expect([await mill.read(), await mill.watermark()]).toEqual([[2], '2020-01-02 00:00:00+00']);
  await mill.set(`timezone = 'America/New_York'`);
  await mill.add(3, '2020-01-02 00:00Z');
  mill.failing.clear();
  expect([await mill.read(), await mill.watermark()]).toEqual([[1, 3], '2020-01-02 00:00:00+00']);
});

test.each([
  ['timestamptz', '2020-01-02', '2020-01-01 23:59Z', '2020-01-02 00:00Z'],
  ['timestamp', '2020-01-02', '2020-01-01 23:59', '2020-01-02 00:00'],
  ['timestamp', '2020-01-02T00:00Z', '2020-01-02 08:59', '2020-01-02 09:00'],
])('in Tokyo, a %s watermark that is set to %s passes over %s and starts at %s', async (type, value, before, first) => {
  const mill = await startInZone('Asia/Tokyo', type);
  await mill.add(1, before);
  await mill.add(2, first);
  await setWatermark(mill.engine, 'sync', value);
  expect([await mill.read(), await mill.read()]).toEqual([[2], []]);
});

test.each([
  ['New York time', 'America/New_York', '2021-06-01 08:00', {}],
  ['New York time under a job in UTC', 'America/New_York', '2021-06-01 08:00', { timeZone: 'UTC' }],
  ['UTC on a Tokyo database', 'Asia/Tokyo', '2021-06-01 12:00', {}],
])('a timestamp in the future hides no row that is stamped in %s', async (_, zone, stamp, settings) => {
  const mill = await startInZone(zone, 'timestamp', { settings });
  await mill.add(1, '2999-01-01');
  await mill.read();
  await mill.add(2, stamp);
  expect([await mill.read(), await mill.read()]).toEqual([[2], []]);
});

test('the hour that is repeated when the clocks go back is read', async () => {
  const mill = await startInZone('America/New_York', 'timestamp', { now: '2021-11-07 01:58-04' });
  await mill.add(1, '2021-11-07 01:57');
  await mill.read();
  await mill.add(2, '2021-11-07 01:02');
  expect([await mill.read(), await mill.read()]).toEqual([[2], []]);
});
