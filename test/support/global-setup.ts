import { FAST_MARIADB, startMariadb } from './mariadb.ts';
import { FAST_POSTGRES, startPostgres, startRedis } from './servers.ts';

/** One Postgres, one MariaDB and one Redis for the whole test run. The test processes inherit their addresses. */
export default async function setup() {
  const [postgres, mariadb, redis] = await Promise.all([
    // Autovacuum would visit the database of every finished test once a minute.
    startPostgres({ ...FAST_POSTGRES, autovacuum: 'off' }),
    startMariadb(FAST_MARIADB),
    startRedis(),
  ]);
  process.env.ROWMILL_TEST_POSTGRES = postgres.url;
  process.env.ROWMILL_TEST_MARIADB = mariadb.url;
  process.env.ROWMILL_TEST_REDIS = redis.url;
  return async () => {
    await Promise.all([postgres.remove(), mariadb.remove(), redis.remove()]);
  };
}
