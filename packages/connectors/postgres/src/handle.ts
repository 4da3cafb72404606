import type { DatabaseHandle } from '@rowmill/core';

/** A Postgres for `database` on a job, a step or `sql()`, or to read through `uses`. It may be behind a pooler. */
export function postgres(url: string | undefined): DatabaseHandle {
  return {
    kind: 'database',
    name: 'postgres',
    url,
    open: async (...given) => (await import('./other.ts')).openOther(...given),
  };
}
