import { isDeepStrictEqual } from 'node:util';
import { type Cluster, until } from './cluster.ts';
import { DATABASES, type DatabaseKind } from './databases.ts';

/** One job runs on a schedule, so there is not always a quiet moment at once. */
const PATIENCE = 30_000;

/** What the commit protocol has left in the jobs' database or the ledger, once all runs have ended. */
export async function findLeftovers({ sql, jobSql }: Cluster, kind: DatabaseKind): Promise<string[]> {
  const { lockHolders, tableNames } = DATABASES[kind];

  async function look(): Promise<string[]> {
    const ids = (rows) => rows.map(({ id }) => id).sort();
    const receipts = await jobSql('select id, job, run from rowmill_receipts');
    const newest = await sql('select receipt as id from rowmill.job_databases where receipt is not null');
    const found = {
      "Receipts other than each job's newest": isDeepStrictEqual(ids(receipts), ids(newest)) ? [] : [receipts, newest],
      Locks: await jobSql(lockHolders),
      'Staging tables': (await jobSql(tableNames)).filter(({ name }) => /^rowmill_(?!receipts$)/.test(name)),
      'Prepared outcomes': await sql('select distinct receipt from rowmill.prepared_changes'),
    };
    return Object.entries(found).flatMap(([what, rows]) =>
      rows.length ? `${what} are left: ${JSON.stringify(rows)}` : [],
    );
  }

  const deadline = Date.now() + PATIENCE;
  return until(async () => {
    const problems = await look();
    return problems.length === 0 || Date.now() > deadline ? problems : undefined;
  }, 250);
}
