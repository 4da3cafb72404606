import { csvUpTo, upTo } from '../faults/support.ts';
import { type Client, TINY } from './measure.ts';

export interface Case {
  /** What `size` counts. */
  what: string;
  size: number;
  /** The size is that of something which the measured work should not feel at all. */
  flat?: boolean;
  schema?: string;
  jobs(size: number): string[];
  /** Not measured. */
  before?(client: Client, size: number): Promise<unknown>;
  /** It is called twice on one ledger: first with the size `TINY`, to warm up. */
  run(client: Client, size: number): Promise<unknown>;
}

const job = (steps: string, name = 'j') => `job('${name}', { maxFailedRecords: -1 })${steps}`;
/** Text that takes its whole size in memory, where `repeat` would share its pieces. */
const text = (kilobytes: number) => `Buffer.alloc(${kilobytes * 1000}, payload.n + ' ').toString()`;
const KEYED = 'create table rows (id int primary key, n int, body text)';
const UPSERT = `aggregate(upsertInto('rows', { key: 'id' }))`;
const ASYNC_STEP = `.step('wait', (s) => s.tap(async () => {}))`;

const BROKEN = `.step('broken', (s) => s.tap(() => { throw new JobError('no'); }))`;

/** Every second one gathers groups. */
const manySteps = (count: number) =>
  upTo(count)
    .map((n) => `.step('s${n}', (s) => s.tap(async () => {})${n % 2 ? '' : '.aggregate(() => {}, { size: 7 })'})`)
    .join('');

const run = async (client: Client, csv: string, expected, name = 'j') =>
  client.expect(await client.submit(name, csv), expected);
const succeed = (client: Client, size: number) => run(client, csvUpTo(size), { successfulRecords: size });
const fail = (client: Client, size: number) => run(client, csvUpTo(size), { failedRecords: size });

function readingFailures(what: string, type: string): Case {
  return {
    what,
    size: 20_000,
    jobs: () => [job(`.step('check', (s) => s.tap(({ index }) => { throw new RecordError(${type}, 'refused'); }))`)],
    async run(client, size) {
      const id = await fail(client, size);
      for (const filter of ['', '?step=check', '?type=T1']) await client.get(`/api/runs/${id}/failures.csv${filter}`);
    },
  };
}

/** Copies a run `count` times, with its rows in every table that has a `run_id`. `changes` are by column. */
async function copyRun({ sql }: Client, id: string, count: number, changes: Record<string, string> = {}) {
  const tables = await sql(
    `select table_name as name, array_agg(column_name::text) as columns from information_schema.columns
     where table_schema = 'rowmill' and is_identity = 'NO' and is_generated = 'NEVER' and coalesce(column_default, '') !~ 'nextval'
     group by table_name having table_name = 'runs' or bool_or(column_name = 'run_id') order by table_name <> 'runs'`,
  );
  for (const { name, columns } of tables) {
    const key = name === 'runs' ? 'id' : 'run_id';
    const values = columns.map((column) => (column === key ? `$1 || n` : (changes[column] ?? `t."${column}"`)));
    await sql(
      `insert into rowmill.${name} ("${columns.join('", "')}")
       select ${values} from rowmill.${name} t, generate_series(1, $2) as n where ${key} = $1`,
      [id, count],
    );
  }
  await sql('select pg_stat_force_next_flush()');
}

/** Every second record fails in its run, and passes in a retry. */
const HALF_FAIL = `.step('check', (s) => s.tap(({ index }, { run }) => {
  if (index % 2 === 0 && !run.partial) throw new RecordError('EVEN'); }))`;
const SAVE = `.step('save', (s) => s.map(({ payload }) => ({ id: payload.n })).${UPSERT})`;

async function retry(client: Client, id: string, records: number) {
  await client.expect(await client.control(id, 'retry'), { successfulRecords: records });
}

/** What people do with small runs from day to day. */
async function useRuns(client: Client) {
  const id = await run(client, csvUpTo(10), { failedRecords: 5 });
  await retry(client, id, 5);
  const rejected = await run(client, csvUpTo(12), { failedRecords: 6 });
  await run(client, await client.get(`/api/runs/${rejected}/failures.csv`), { successfulRecords: 6 });
  for (const path of ['?limit=10', '?job=j&limit=10', `/${id}`, `/${id}/throughput`, `/${id}/failures`]) {
    await client.get(`/api/runs${path}`);
  }
}

export const CASES: Record<string, Case> = {
  failures: readingFailures('failures, downloaded', `'T1'`),
  types: readingFailures('failures with a type each, downloaded', `'T' + index`),

  keys: {
    what: 'upserts of ten keys',
    size: 50_000,
    schema: KEYED,
    jobs: () => [job(`.step('save', (s) => s.map(({ index }) => ({ id: index % 10, n: index })).${UPSERT})`)],
    run: succeed,
  },

  steps: {
    what: 'steps',
    size: 200,
    jobs: (size) => [job(manySteps(size)), `job('stuck', { blockSize: 1 })${BROKEN}${manySteps(250)}`],
    // A table of one page costs a third of what any larger one does, so another run fills the ledger past that.
    before: (client) => run(client, csvUpTo(1000), { status: 'paused' }, 'stuck'),
    run: (client) => succeed(client, 10),
  },

  blocks: {
    what: 'blocks',
    size: 2000,
    jobs: () => [`job('j', { blockSize: 1 }).step('group', (s) => s.aggregate(() => {}, { size: 7, ordered: true }))`],
    run: succeed,
  },

  waiting: {
    what: 'runs waiting beside a few others',
    size: 100_000,
    flat: true,
    schema: KEYED,
    jobs: () => [job(HALF_FAIL + SAVE), job(BROKEN, 'stuck')],
    async before(client, size) {
      await run(client, csvUpTo(1), { status: 'paused' }, 'stuck');
      await copyRun(client, await client.submit('stuck'), size);
    },
    async run(client, size) {
      await useRuns(client);
      if (size > TINY) await client.control(await client.submit('stuck', csvUpTo(2)), 'cancel');
    },
  },

  history: {
    what: 'ended runs before a few others',
    size: 20_000,
    flat: true,
    schema: KEYED,
    jobs: () => [job(HALF_FAIL + SAVE)],
    async before(client, size) {
      await copyRun(client, await run(client, csvUpTo(3), { failedRecords: 1 }), size, {
        content: 'md5(n::text)',
        first_records: 'array[md5(n::text)]',
      });
    },
    run: useRuns,
  },

  lookup: {
    what: 'entries from onStart, for as many records as before',
    size: 10_000,
    flat: true,
    jobs: (size) => [
      job(`.onStart(() => ({ table: Object.fromEntries(Array.from({ length: ${size} }, (_, n) => ['k' + n, { n }])) }))
        .step('look', (s) => s.set('found', ({ index, vars }) => vars.table['k' + (index % 10)].n).tap(() => {}))
        .step('again', (s) => s.tap(async ({ vars }) => vars.table.k1.n))`),
    ],
    run: (client, size) => succeed(client, size > TINY ? 20_000 : size),
  },

  retries: {
    what: 'upserts, half of them through a retry and through a rejects file',
    size: 40_000,
    schema: KEYED,
    jobs: () => [job(HALF_FAIL + SAVE)],
    async run(client, size) {
      const failedRecords = Math.floor(size / 2);
      await retry(client, await run(client, csvUpTo(size), { failedRecords }), failedRecords);
      const id = await run(client, csvUpTo(size), { failedRecords });
      await run(client, await client.get(`/api/runs/${id}/failures.csv`), { successfulRecords: failedRecords });
    },
  },

  endings: {
    what: 'failed records, whose retries are paused, resumed, cancelled and purged',
    // At twice this, the indexes of claims gain a level, which alone takes up most of the allowance.
    size: 10_000,
    jobs: () => [
      job(`.step('check', (s) => s.tap(({ index }, { run }) => {
        if (!run.partial || index === 1) throw new RecordError('NO'); }))${BROKEN}`),
    ],
    async run(client, size) {
      const id = await fail(client, size);
      for (const _ of upTo(2)) {
        const paused = await client.expect(await client.control(id, 'retry', { force: true }), { status: 'paused' });
        for (const path of ['/metrics', '/api/overview']) await client.get(path);
        await client.expect(await client.control(paused, 'resume'), { status: 'paused' });
        await client.expect(await client.control(paused, 'cancel'), { status: 'cancelled' });
      }
      if (size > TINY) await client.purge();
    },
  },

  watermark: {
    what: 'rows behind a watermark, half of them read again',
    size: 30_000,
    schema: `${KEYED}; create table changes (n int primary key, at timestamptz not null default now())`,
    jobs: () => [
      job(`.from(sql('select * from changes', { watermark: 'at', key: 'n' }))
        .step('check', (s) => s.tap(({ payload }) => { if (payload.n % 2 === 0) throw new RecordError('EVEN'); }))${SAVE}`),
    ],
    async run(client, size) {
      await client.sql('insert into changes select generate_series(1, $1) on conflict do nothing', [size]);
      for (const _ of upTo(2)) await run(client, '', { failedRecords: Math.floor(size / 2) });
    },
  },

  wide: {
    what: 'rows given 100 KB each before an async step',
    size: 5000,
    jobs: () => [
      job(`.step('fill', (s) => s.set('text', ({ payload }) => ${text(100)}))
        .step('last', (s) => s.map(async ({ payload }) => ${text(100)}))`),
    ],
    run: succeed,
  },

  'wide-retry': {
    what: 'failed records of 400 KB, read in On Complete, retried and downloaded',
    size: 1000,
    jobs: () => [
      job(`.step('fill', (s) => s.set('text', ({ payload }) => ${text(400)}))
        .step('check', (s) => s.tap((_, { run }) => { if (!run.partial) throw new RecordError('NO'); }))
        .onComplete(async (_, { failures }) => { for await (const _ of failures()); })`),
    ],
    async run(client, size) {
      const id = await fail(client, size);
      await retry(client, id, size);
      await run(client, await client.get(`/api/runs/${id}/failures.csv`), { alreadyDoneRecords: size });
    },
  },

  'wide-upsert': {
    what: 'upserts of 100 KB',
    size: 4000,
    schema: KEYED,
    jobs: () => [
      job(`.step('save', (s) => s.map(({ payload }) => ({ id: payload.n, body: ${text(100)} })).${UPSERT})`),
    ],
    run: succeed,
  },

  'wide-query': {
    what: 'rows of a query that grow to 100 KB after 5,000 small ones',
    size: 4000,
    schema: 'create table sizes (size int)',
    jobs: () => [
      job(`.from(sql(\`select n, repeat('x', case when n > 5000 then 100000 else 1 end) as body
        from generate_series(1, 5000 + (select size from sizes)) as n\`))${ASYNC_STEP}`),
    ],
    async run(client, size) {
      await client.sql(`truncate sizes; insert into sizes values (${size})`);
      await run(client, '', { successfulRecords: 5000 + size });
    },
  },

  stream: {
    what: 'records failed in a stream',
    size: 500_000,
    jobs: () => [
      job(`.step('all', (s) => s.stream(async (records) => {
        for await (const record of records) record.fail(new Error('Refused ' + record.index)); }))`),
    ],
    run: fail,
  },
};
