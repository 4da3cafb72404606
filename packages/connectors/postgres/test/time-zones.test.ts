import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase } from '../../../../test/support/servers.ts';
import { openPostgres } from '../src/index.ts';

const ZONES = [
  'Asia/Tokyo',
  'America/New_York',
  'Asia/Kathmandu',
  'Australia/Lord_Howe',
  'Africa/Monrovia',
  'UTC+3:30',
];
const EDGES = [
  ...['infinity', '-infinity', '0001-01-01 00:00:00+00', '0001-12-31 23:59:59.5+00 BC', '4713-01-01 00:00:00+00 BC'],
  ...['294276-12-30 23:59:59.999999+00', '1880-02-29 23:00:00+00', '2030-03-10 06:59:59+00', '2030-03-10 07:00:00+00'],
];

test('in any zone, an instant is read as it is in UTC, and becomes the local time that Postgres makes of it', async () => {
  const url = await createDatabase();
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client
    .query(`select setseed(0.25);
      select (timestamptz '1800-01-01Z' + random() * interval '100000 days')::text as at from generate_series(1, 500)`)
    .then((results) => results[1])
    .finally(() => client.end());
  const instants = [...EDGES, ...rows.map(({ at }) => at)];
  const db = await openPostgres(url, { name: 'test', connections: 1 });
  onTestFinished(db.close);

  for (const zone of ZONES) {
    const tx = await db.begin(`set local timezone = '${zone}'`);
    const both = 'select $1::timestamptz[] as read, $1::timestamptz[]::timestamp[] as wanted, $2::timestamp[] as got';
    const [{ read, wanted, got }] = (await tx.queryExact(both, [instants, instants]).finally(tx.rollback)).rows;
    expect(read, zone).toEqual(instants);
    expect(got, zone).toEqual(wanted);
  }
});

test('settings of the role or the URL change neither a null in an array nor how an interval is read', async () => {
  const options = encodeURIComponent('-c array_nulls=off -c intervalstyle=sql_standard -c client_encoding=LATIN1');
  const db = await openPostgres(`${await createDatabase()}?options=${options}`, { name: 'test', connections: 1 });
  onTestFinished(db.close);
  const query = `select ($1::text[])[1] is null as empty, -interval '1 day 2 hours' as span, length($2) as length`;
  expect((await db.queryExact(query, [[null], 'é'])).rows).toEqual([
    { empty: true, span: '-1 days -02:00:00', length: 1 },
  ]);
});
