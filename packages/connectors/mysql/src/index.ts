import type { DatabaseHandle } from '@rowmill/core';

/** A MySQL or MariaDB for `database` on a job, a step or `sql()`, or to read through `uses`. */
export function mysql(url: string | undefined): DatabaseHandle {
  return {
    kind: 'database',
    name: 'mysql',
    url,
    open: async (...given) => (await import('./database.ts')).openMysql(...given),
  };
}
