import type { Cluster } from './cluster.ts';

/** One statement, so that it sees one moment. */
const ENDED_RUNS = `
  select id, job, status, endings, loaded, exceptions, total::int, successful::int, failed::int,
    coalesce(input->>'name', idempotency_key) as name,
    (select coalesce(json_agg(json_build_object('n', index, 'step', step, 'type', type) order by index), '[]')
     from rowmill.failures where run_id = r.id) as failures,
    (select json_object_agg(name, accepted - failed) from rowmill.steps where run_id = r.id) as passed,
    (select coalesce(sum(count), 0)::int from rowmill.errors where run_id = r.id) as errors,
    (select count(*)::int from rowmill.blocks where run_id = r.id) as blocks,
    (select count(*)::int from rowmill.tasks where run_id = r.id) as tasks
  from rowmill.runs r where ended_at is not null`;

/** Each table that has a column `run`, with the order in which its rows are read. */
const ORDERS = {
  starts: 'run',
  loads: 'run',
  tallies: 'run',
  written: 'n',
  parts: 'n',
  grouped: 'run',
  ordered: 'arrival',
  streamed: 'run',
  spawned: 'n',
  endings: 'arrival',
};

/** What the ledger says of each ended run, with the run's rows in the jobs' tables. */
export async function readEndedRuns({ sql, jobSql }: Pick<Cluster, 'sql' | 'jobSql'>) {
  // The ledger comes first, since a run that has ended writes no more.
  const runs = await sql(ENDED_RUNS);
  const tables = {};
  for (const [table, order] of Object.entries(ORDERS))
    tables[table] = await jobSql(`select * from ${table} order by ${order}`);

  return runs.map((run) => {
    const rows = (table: string) => tables[table].filter((row) => row.run === run.id);
    const numbers = (table: string) => rows(table).map(({ n }) => n);
    const lists = (table: string) => rows(table).map(({ ns }) => JSON.parse(ns));
    return {
      ...run,
      starts: rows('starts').length,
      loads: rows('loads').length,
      tens: rows('tallies').reduce((sum, { tens }) => sum + tens, 0),
      written: numbers('written'),
      parts: numbers('parts'),
      remapped: rows('written').flatMap(({ n, maps }) => (maps === 1 ? [] : n)),
      groups: lists('grouped'),
      ordered: numbers('ordered'),
      streamed: lists('streamed'),
      spawned: numbers('spawned'),
      endingRows: rows('endings'),
    };
  });
}
