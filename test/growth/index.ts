import { FAST_POSTGRES, startPostgres, startRedis } from '../support/servers.ts';
import { CASES, type Case } from './cases.ts';
import { type Cost, measure, STATISTICS } from './measure.ts';

const MAX_GROWTH = 12;
/** For what should cost the same at any size. */
const MAX_FLAT_GROWTH = 2;
/** One statement alone may grow this much more, as its index gains a level. A quadratic one grows a hundredfold. */
const STATEMENT_ALLOWANCE = 2;
/** A statement with less than this share of the small run's cost counts as having had it. */
const LEAST_SHARE = 0.01;
const MAX_MEGABYTES = 400;
/** Below these, the cost is mostly that of timers and of a coarse clock, so the small run counts as having cost this. */
const LEAST = { buffers: 1000, cpuSeconds: 0.5 };

interface Options {
  cli: string;
  scaled(count: number): number;
  /** Names of cases and of kinds of statistics. By default: every case, with fresh and with stale statistics. */
  picked: string[];
  report(what: string, figure: string, fine: boolean): void;
}

/**
 * Runs each case at a tenth of its size and at the whole. Every statement that reaches Postgres is judged on its own,
 * so a new query is covered as soon as a case sends it.
 */
export async function checkGrowth({ cli, scaled, picked, report }: Options): Promise<void> {
  const known = [...Object.keys(CASES), ...STATISTICS];
  const unknown = picked.find((name) => !known.includes(name));
  if (unknown) throw new Error(`The growth check has no part "${unknown}". It has ${known.join(', ')}.`);
  const pick = <T extends string>(all: readonly T[], usual = all) =>
    all.some((name) => picked.includes(name)) ? all.filter((name) => picked.includes(name)) : usual;

  const settings = { ...FAST_POSTGRES, autovacuum: 'off', shared_preload_libraries: 'pg_stat_statements' };
  const [postgres, redis] = await Promise.all([startPostgres(settings), startRedis()]);
  const seen = new Set<string>();
  try {
    for (const name of pick(Object.keys(CASES))) {
      const tested = CASES[name];
      const size = scaled(tested.size / 10);
      for (const statistics of pick(STATISTICS, ['fresh', 'stale'])) {
        const tenth = await measure({ cli, postgres, redis }, tested, size, statistics);
        const whole = await measure({ cli, postgres, redis }, tested, 10 * size, statistics);
        report(`${10 * size} ${tested.what}, statistics: ${statistics}`, ...judge(tested, tenth, whole));
        for (const text of whole.statements.keys()) seen.add(text);
      }
    }
    report('growth', `${seen.size} different statements measured`, seen.size > 0);
  } finally {
    await Promise.all([postgres.remove(), redis.remove()]);
  }
}

function judge({ flat }: Case, tenth: Cost, whole: Cost): [figure: string, fine: boolean] {
  const limit = flat ? MAX_FLAT_GROWTH : MAX_GROWTH;
  const total = ({ statements }: Cost) => [...statements.values()].reduce((sum, cost) => sum + cost, 0);
  const compare = (what: string, small: number, large: number, least: number, allowance = 1) => ({
    figure: `${what} ${Number(small.toFixed(1))} to ${Number(large.toFixed(1))}`,
    fine: large <= allowance * limit * Math.max(small, least),
  });
  const totals = [
    compare('buffers and rows', total(tenth), total(whole), LEAST.buffers),
    compare('CPU seconds of Postgres', tenth.cpuSeconds.postgres, whole.cpuSeconds.postgres, LEAST.cpuSeconds),
    compare('of Rowmill', tenth.cpuSeconds.rowmill, whole.cpuSeconds.rowmill, LEAST.cpuSeconds),
    { figure: `peak ${whole.peakMegabytes} MB`, fine: whole.peakMegabytes <= MAX_MEGABYTES },
  ];
  const least = Math.max(LEAST.buffers, LEAST_SHARE * total(tenth));
  const outgrown = [...whole.statements]
    .map(([text, cost]) =>
      compare(`${quote(text)}:`, tenth.statements.get(text) ?? 0, cost, least, STATEMENT_ALLOWANCE),
    )
    .filter(({ fine }) => !fine);
  const figures = (checks: typeof totals) => checks.map(({ figure }) => figure);
  const hint = totals[1].fine ? '' : `${quote(whole.slowest)}: the slowest`;
  return [
    figures(totals).join(', ') + figures(outgrown).join('') + hint,
    outgrown.length === 0 && totals.every(({ fine }) => fine),
  ];
}

function quote(statement: string): string {
  return `\n         ${statement.length > 200 ? `${statement.slice(0, 80)} ... ${statement.slice(-120)}` : statement}`;
}
