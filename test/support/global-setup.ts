import { FAST_POSTGRES, startPostgres, startRedis } from './servers.ts';

/** One Postgres and one Redis for the whole test run. The test processes inherit their addresses. */
export default async function setup() {
  // Autovacuum would visit the database of every finished test once a minute.
  const [postgres, redis] = await Promise.all([startPostgres({ ...FAST_POSTGRES, autovacuum: 'off' }), startRedis()]);
  process.env.ROWMILL_TEST_POSTGRES = postgres.url;
  process.env.ROWMILL_TEST_REDIS = redis.url;
  return async () => {
    await Promise.all([postgres.remove(), redis.remove()]);
  };
}
