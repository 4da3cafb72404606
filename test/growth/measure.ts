import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { cpuSeconds, peakMegabytes } from '../../bench/usage.js';
import { until } from '../chaos/cluster.ts';
import { ALL_ROLES, openBench } from '../faults/support.ts';
import type { Server } from '../support/servers.ts';
import type { Case } from './cases.ts';

/** `fresh`: gathered again all through the run. `stale`: gathered after a tiny run. `none`: never gathered. */
export const STATISTICS = ['fresh', 'stale', 'none'] as const;

export interface Servers {
  cli: string;
  postgres: Server;
  redis: Server;
}

/** Only what other work on the machine does not add to: no elapsed time. */
export interface Cost {
  /** The buffers that each statement touched plus the rows that it gave or changed, by its text. */
  statements: Map<string, number>;
  /** The statement that took longest, as a hint at where Postgres's CPU went. */
  slowest: string;
  cpuSeconds: { rowmill: number; postgres: number };
  peakMegabytes: number;
}

const ANALYZE = `do $$ declare name text; begin
  for name in select format('%I.%I', schemaname, tablename) from pg_tables where schemaname in ('rowmill', 'public')
  loop execute 'analyze ' || name; end loop; end $$`;
const ANALYZE_INTERVAL = 1000;
export const TINY = 20;

/** Runs a case at one size, in a new process that has every role, on a new ledger. */
export async function measure(
  { cli, postgres, redis }: Servers,
  { jobs, schema, before, run }: Case,
  size: number,
  statistics: (typeof STATISTICS)[number],
): Promise<Cost> {
  const bench = await openBench(jobs(size), {
    cli,
    postgresUrl: postgres.url,
    redisUrl: redis.url,
    schema: `create extension pg_stat_statements; ${schema ?? ''}`,
    direct: true,
  });
  // A connection of its own, so that its CPU time can be left out.
  const analyst = new pg.Client(bench.databaseUrl);
  try {
    await analyst.connect();
    const member = await bench.add(`api,${ALL_ROLES}`);
    const { pid } = member.process.child;
    const analyze = async () => statistics === 'fresh' && (await analyst.query(ANALYZE));
    const client = clientOf(bench, member.serving?.url, analyze);
    await run(client, TINY);
    if (statistics === 'stale') await analyst.query(ANALYZE);
    // Rows that would take hours to come have come at once, so the tracker gets one look at them.
    await before?.(client, size).then(() => sleep(2000));
    await analyze();

    await bench.sql('select pg_stat_statements_reset()');
    const used = () => [cpuSeconds(pid), cpuSeconds(postgres.pid()) - cpuSeconds(analyst.processID)];
    const usedBefore = used();
    const running = run(client, size).then(() => true);
    while (!(await Promise.race([running, sleep(ANALYZE_INTERVAL, false)]))) await analyze();
    const [rowmill, server] = used().map((seconds, at) => seconds - usedBefore[at]);
    if (bench.crashes.length > 0) throw new Error(`The process crashed: ${bench.crashes[0]}`);

    const rows = await bench.sql(
      `select query, sum(rows + shared_blks_hit + shared_blks_read + temp_blks_read)::float8 as cost
       from pg_stat_statements where query not in ($1, 'select pg_stat_statements_reset()') group by query
       order by sum(total_exec_time) desc`,
      [ANALYZE],
    );
    const statements = new Map<string, number>();
    for (const { query, cost } of rows) {
      // Postgres keeps the literals of a utility statement, and of others the first text that it saw.
      const text = query.replace(/\s+/g, ' ').replace(/(?<!do E)'[^']*'|\$?\b\d+|\b(true|false|null)\b/g, '?');
      statements.set(text, (statements.get(text) ?? 0) + cost);
    }
    return {
      statements,
      slowest: [...statements.keys()][0],
      cpuSeconds: { rowmill, postgres: server },
      peakMegabytes: peakMegabytes(pid),
    };
  } finally {
    await analyst.end();
    await bench.stop();
  }
}

export type Client = ReturnType<typeof clientOf>;

/** It goes through the API, so that the measured process does the work. */
function clientOf(bench, url: string | undefined, analyze: () => Promise<unknown>) {
  async function send(path: string, request?: RequestInit): Promise<Response> {
    const response = await fetch(url + path, request);
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response;
  }
  const post = async (path: string, body: string, type: string) =>
    (await send(path, { method: 'POST', body, headers: { 'content-type': type } })).json();

  return {
    sql: bench.sql,
    get: async (path: string) => (await send(path)).text(),
    /** Gives the run's id, as `control` does. */
    submit: async (job: string, csv = ''): Promise<string> =>
      (await post(`/api/jobs/${job}/runs?force=true`, csv, 'text/csv')).id,
    control: async (id: string, verb: string, options = {}): Promise<string> =>
      (await post(`/api/runs/${id}/${verb}`, JSON.stringify(options), 'application/json')).id ?? id,
    /** Starts a tracker that keeps nothing, and waits until it has purged every run that has ended. */
    async purge() {
      const tracker = await bench.add('tracker', { env: { ROWMILL_RETENTION: '1ms' } });
      await until(
        async () => (await bench.sql('select from rowmill.runs where ended_at is not null limit 1')).length === 0,
      );
      await tracker.retire('SIGTERM');
    },
    /** Waits for the run, and throws unless its report has these values. */
    async expect(id: string, expected: Record<string, unknown>): Promise<string> {
      const view = await bench.wait(id);
      if (Object.entries(expected).some(([name, value]) => view[name] !== value)) {
        throw new Error(`Expected ${JSON.stringify(expected)}, but got ${JSON.stringify(view).slice(0, 1500)}`);
      }
      await analyze();
      return id;
    },
  };
}
