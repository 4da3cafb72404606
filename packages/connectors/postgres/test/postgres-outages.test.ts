import { inspect } from 'node:util';
import { classify } from '@rowmill/core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { FAST_POSTGRES, freePort, type Server, startPostgres } from '../../../../test/support/servers.ts';
import { openPostgres } from '../src/index.ts';

let server: Server;
beforeAll(async () => {
  server = await startPostgres(FAST_POSTGRES);
});
afterAll(() => server.remove());

async function open(name = 'test', url = server.url, connections = 2) {
  const db = await openPostgres(url, { name, connections });
  onTestFinished(db.close);
  return db;
}
const troubleOf = (promise) => promise.then(() => 'none', classify);

test.each([
  [
    'an unreachable server',
    async () => ({ port: await freePort() }),
    /^Cannot reach Postgres at 127.0.0.1:\d+ \(.*ECONNREFUSED/,
  ],
  ['a wrong password', () => ({ password: 'not-the-password' }), /password authentication failed/],
  ['a missing password', () => ({ password: '' }), /asks for a password/],
  ['an unknown database', () => ({ pathname: '/nowhere' }), /database "nowhere" does not exist/],
])('%s gets one message, without the password', async (_what, change, message) => {
  const url = Object.assign(new URL(server.url), await change());
  const error = await open('test', url.href).catch((error) => error);
  expect(error).toMatchObject({ name: 'UserError', kind: 'unavailable', message: expect.stringMatching(message) });
  expect(inspect(error)).not.toContain(url.password || 'no password');
});

test.each(['localhost:5432/db', 'postgres://me:sec#ret@127.0.0.1/db'])('%s is not taken for a URL', async (url) => {
  await expect(open('test', url)).rejects.toThrow(/^The database URL must look like postgres:/);
});

test.each(['kill', 'stop'])('a %s is an outage for everything in hand, and all works again afterwards', async (end) => {
  const db = await open('test', server.url, 3);
  const heard = [];
  await db.listen(
    'news',
    (payload) => heard.push(payload),
    () => heard.push('reconnected'),
  );
  const [idle, busy] = await Promise.all([db.begin(), db.begin()]);
  const sleeping = troubleOf(busy.exec('select pg_sleep(60)'));
  const pages = db.cursor({ text: 'select generate_series(1, 1000)', values: [] })[Symbol.asyncIterator]();
  await pages.next();

  await server[end]();
  expect(await sleeping).toBe('outage');
  expect(await troubleOf(idle.copy('anything', Buffer.from('1\n')))).toBe('outage');
  expect(await troubleOf(idle.commit())).toBe('outage');
  await busy.rollback();
  // One page may have been fetched ahead.
  expect(await troubleOf(pages.next().then(() => pages.next()))).toBe('outage');
  expect(await troubleOf(db.query('select 1'))).toBe('outage');
  expect(await troubleOf(db.housekeeping.query('select 1'))).toBe('outage');

  await server.start();
  await expect.poll(() => heard, { timeout: 5000 }).toEqual(['reconnected']);
  const again = await Promise.all([db.begin(`notify news, 'back'`), db.begin()]);
  await Promise.all(again.map((transaction) => transaction.commit()));
  await expect.poll(() => heard).toEqual(['reconnected', 'back']);
});

test('a process shows under its name until it closes, whatever the URL says', async () => {
  const [watcher, watched] = await Promise.all([open(), open('watched', `${server.url}?application_name=other`)]);
  const present = async () =>
    (await watcher.query(`select from pg_stat_activity where application_name = 'watched'`)).rowCount;
  expect(await present()).toBe(1);
  await watched.begin();
  await watched.close();
  await expect.poll(present).toBe(0);
  expect(await troubleOf(watched.query('select 1'))).toBe('outage');
});

test('housekeeping goes on while transactions hold every connection, and can interrupt one', async () => {
  const db = await open();
  const [first, second] = await Promise.all([db.begin(), db.begin()]);
  const sleeping = first.queryExact('select pg_sleep(60)').catch((error) => error.code);
  const asleep = () => db.housekeeping.query(`select from pg_stat_activity where wait_event = 'PgSleep'`);
  await expect.poll(async () => (await asleep()).rowCount).toBe(1);
  await first.interrupt();
  expect(await sleeping).toBe('57014');
  await Promise.all([first.rollback(), second.rollback()]);
});
