import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { failuresCsv, RecordError } from 'rowmill';

const version = process.env.JOB_VERSION ?? 'first';

/** Throws at a record's first attempt, in whichever process that is. */
function stumble(key) {
  if (existsSync(`attempts/${key}`)) return;
  writeFileSync(`attempts/${key}`, '');
  throw new Error('first attempt');
}

/** Every kind of step, for records `{ n }` that count from 1. Which of them fail depends on `n` alone. */
export function withSteps(source) {
  const retry = { attempts: 3, delay: 20 };
  return (version === 'reshaped' ? source.step('added', (s) => s.tap(() => process.exit(9))) : source)
    .step('write', { retry, concurrency: 2 }, (s) =>
      s
        .map(({ payload }) => ({ n: Number(payload.n), maps: (payload.maps ?? 0) + 1 }))
        .tap(async ({ key, payload: { n, maps } }, { db, run }) => {
          await sleep(20);
          await db.query('insert into written values ($1, $2, $3, $4)', [run.id, n, maps, version]);
          if (n % 10 === 0) await db.query('update tallies set tens = tens + 1 where run = $1', [run.id]);
          if (n % 17 === 0) throw new RecordError('REFUSED', 'a multiple of 17');
          if (n % 41 === 0) throw new Error('a multiple of 41');
          if (n % 13 === 0) stumble(key);
        }),
    )
    .step('sized', (s) =>
      s.aggregate(
        async (records, { db, run }) => {
          const ns = records.map(({ payload }) => payload.n);
          await db.query('insert into grouped values ($1, $2)', [run.id, JSON.stringify(ns)]);
        },
        { size: 7 },
      ),
    )
    .step('ordered', { retry }, (s) =>
      s.aggregate(
        async (records, { db, run }) => {
          await db.insert(
            'ordered',
            records.map(({ payload }) => ({ run: run.id, n: payload.n })),
          );
          if (records[0].payload.n % 4 === 1) stumble(`group-${records[0].key}`);
        },
        { size: 10, ordered: true },
      ),
    )
    .step('streamed', (s) =>
      s.stream(async (records, { db, run }) => {
        const ns = [];
        for await (const { payload } of records) if (ns.push(payload.n) === 3) await db.query("select 'mid-stream'");
        await db.query('insert into streamed values ($1, $2)', [run.id, JSON.stringify(ns)]);
      }),
    )
    .step('mail', { acceptPolicy: 'ONLY_FAILURES' }, (s) =>
      s.stream((records, { mail, run }) =>
        mail.send({
          to: 'ops@example.com',
          subject: run.id,
          attachments: [{ filename: 'failed.csv', content: failuresCsv(records) }],
        }),
      ),
    )
    .onComplete(noteEnding);
}

export function refuseSome({ payload }, { run }) {
  const n = Number(payload.n);
  if (n % 17 === 0 || n % 41 === 0) throw new RecordError('REFUSED');
  return { run: run.id, n };
}

export async function noteStart({ db, run }) {
  await db.query('insert into starts values ($1)', [run.id]);
  await db.query('insert into tallies values ($1, 0)', [run.id]);
}

export async function noteEnding({ status, successfulRecords, failedRecords }, { db, run }) {
  const values = [run.id, status, successfulRecords, failedRecords];
  await db.query('insert into endings (run, status, successful, failed) values ($1, $2, $3, $4)', values);
}
