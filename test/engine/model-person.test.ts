import { cancelRun, listRuns } from '@rowmill/engine';
import fc from 'fast-check';
import { csv, insertInto, integer, job, RecordError, replaceTable, text, UserError, upsertInto } from 'rowmill';
import { expect, test } from 'vitest';
import { startRowmill } from '../support/rowmill.ts';
import { column, idOf } from './support.ts';

// A row's fault says where it fails: as it is read, in a handler, or at the table.
const row = fc.record({
  key: fc.integer({ min: 1, max: 4 }),
  fault: fc.constantFrom('none', 'none', 'none', 'source', 'handler', 'table'),
});
const deed = fc.record({
  kind: fc.constantFrom(
    'send',
    'send',
    'retry',
    'retry',
    'download',
    'download',
    'correct',
    'correct',
    'correct',
    'resume',
    'cancel',
    'fix',
  ),
  which: fc.nat(),
  /** Picks the rows of a rejects file that are corrected, left as they are or deleted. */
  edits: fc.array(fc.constantFrom('correct', 'correct', 'leave', 'delete'), { minLength: 5, maxLength: 5 }),
  reversed: fc.boolean(),
  /** The person does it twice, without waiting. */
  twice: fc.constantFrom(false, false, true),
});
const story = fc.record({
  sink: fc.constantFrom('insert', 'upsert', 'replace'),
  audit: fc.constantFrom('none', 'none', 'earlier step', 'same step'),
  maxFailedRecords: fc.constantFrom(-1, -1, 0, 2),
  blockSize: fc.constantFrom(undefined, 2),
  files: fc.array(fc.array(row, { minLength: 1, maxLength: 8 }), { minLength: 1, maxLength: 3 }),
  deeds: fc.array(deed, { minLength: 8, maxLength: 20 }),
});

const uidOf = (file, at) => 100 * (file + 1) + at;
const csvOf = (rows, file) =>
  `uid,key,amount,fault\n${rows.map(({ key, fault }, at) => `${uidOf(file, at)},${key},${fault === 'source' ? 'x' : 1},${fault}\n`).join('')}`;
const corrected = (line) => line.replace(/^(\d+,\d+),\w+,\w+,/, '$1,1,none,');

function build(name, { sink, audit, maxFailedRecords, blockSize }, state) {
  const write = ({ payload }, { db }) => db.query(`insert into ${name}_audit values ($1)`, [payload.uid]);
  const check = ({ payload }) => {
    if (payload.fault === 'handler' && !state.fixed) throw new RecordError('BUG');
  };
  const target = { insert: insertInto(name), upsert: upsertInto(name, { key: 'key' }), replace: replaceTable(name) }[
    sink
  ];
  return job(name, { maxFailedRecords, blockSize })
    .from(csv({ columns: { uid: integer(), key: integer(), amount: integer(), fault: text() } }))
    .step('first', (s) => (audit === 'earlier step' ? s.tap(write) : s))
    .step('save', (s) => (audit === 'same step' ? s.tap(write) : s).tap(check).aggregate(target));
}

/** Does what the product allows without force, and shrugs at a refusal. */
function personFor(mill, name, plan, state) {
  const downloads = [];
  const tries = (call) =>
    call.catch((error) => {
      if (!(error instanceof UserError && error.kind === 'conflict')) throw error;
    });
  const runs = async () => (await listRuns(mill.engine, { job: name, limit: 1000 })).reverse();
  const pick = (list, which) => list[which % list.length];
  const onSome =
    (fits, act) =>
    async ({ which }) => {
      const run = pick((await runs()).filter(fits), which);
      if (run) await act(idOf(run));
    };
  const hasFailures = ({ failedRecords }) => failedRecords > 0;
  const send = (file) => mill.run(name, csvOf(plan.files[file], file), { name: `file ${file}.csv` });

  async function fix() {
    state.fixed = true;
    await mill.exec(`alter table ${name} drop constraint if exists fits`);
  }

  const deeds = {
    send: ({ which }) => send(which % plan.files.length),
    retry: onSome(hasFailures, mill.retry),
    resume: onSome(
      ({ status }) => status === 'stopped' || status === 'skipped',
      (id) => mill.resume(id, { maxFailedRecords: -1 }),
    ),
    // Cancelling a whole run gives up its records, and cancelling between two writes leaves a choice that needs force.
    cancel: onSome(
      ({ status, takesFailuresOf }) =>
        status === 'stopped' && takesFailuresOf.length > 0 && plan.audit === 'none' && plan.sink !== 'replace',
      (id) => cancelRun(mill.engine, id).then(() => mill.wait(id)),
    ),
    download: onSome(hasFailures, async (id) => downloads.push(await mill.rejects(id))),
    async correct({ which, edits, reversed }) {
      if (downloads.length === 0) return;
      const [header, ...lines] = pick(downloads, which).trimEnd().split('\r\n');
      const edited = lines.flatMap(
        (line, at) => ({ correct: corrected(line), leave: line, delete: [] })[pick(edits, at)],
      );
      await mill.run(name, [header, ...(reversed ? edited.reverse() : edited)].join('\n'), { name: 'rejects.csv' });
    },
    fix: ({ which }) => which % 3 === 0 && fix(),
  };

  return {
    runs,
    does: (deed) =>
      Promise.all(Array.from({ length: deed.twice ? 2 : 1 }, () => tries(Promise.resolve(deeds[deed.kind](deed))))),
    /** Fixes the job, sends what was never sent, and follows the reports' advice until nothing changes. */
    async finishes() {
      await fix();
      const sent = new Set((await runs()).map(({ inputName }) => inputName));
      for (const file of plan.files.keys()) if (!sent.has(`file ${file}.csv`)) await send(file);
      for (let round = 0; round < 3; round++) {
        for (const run of (await runs()).reverse()) {
          if (run.status === 'stopped' && !run.needsConsent)
            await tries(mill.resume(idOf(run), { maxFailedRecords: -1 }));
        }
        for (const { batchJobInstanceId: id } of (await runs()).reverse()) {
          if ((await mill.view(id)).openFailures === 0) continue;
          const step = plan.audit === 'none' ? undefined : 'source';
          const [header, ...lines] = (await mill.rejects(id, { step })).trimEnd().split('\r\n');
          if (lines.length > 0)
            await tries(mill.run(name, [header, ...lines.map(corrected)].join('\n'), { name: 'rejects.csv' }));
          await tries(mill.retry(id));
        }
      }
    },
  };
}

/** The uids that the table must end with, given the files that were loaded, in order. */
function expectedUids({ sink, files }, loaded) {
  const rows = (file) => files[file].map(({ key }, at) => [key, uidOf(file, at)]);
  if (sink === 'upsert') return [...new Map(loaded.flatMap(rows)).values()];
  return (sink === 'insert' ? [...files.keys()] : loaded.slice(-1)).flatMap(rows).map(([, uid]) => uid);
}

const ascending = (a, b) => a - b;
const [STORIES, SEED] = [process.env.STORIES, process.env.SEED].map((text) => text && Number(text));

test.each([
  ['redis', STORIES ?? 18, SEED ?? 1],
  ['embedded', 3, 2],
])(
  'on %s, a person who repeats and reorders files, retries and rejects files gets each record written once',
  { timeout: 900_000 },
  async (backend, numRuns, seed) => {
    const plans = fc.sample(story, { numRuns, seed });
    const states = plans.map(() => ({ fixed: false }));
    const mill = await startRowmill(
      backend,
      plans.map((plan, at) => build(`j${at}`, plan, states[at])),
    );

    for (const [at, plan] of plans.entries()) {
      const name = `j${at}`;
      await mill.exec(`create table ${name}_audit (uid int); create table ${name} (
      uid int, key int ${plan.sink === 'upsert' ? 'unique' : ''}, amount int, fault text constraint fits check (fault <> 'table'))`);
      const person = personFor(mill, name, plan, states[at]);
      const uidsIn = (table) => column(mill, `select uid from ${table} order by uid`);
      const label = async () => {
        const history = (await person.runs()).map((run) =>
          [
            idOf(run),
            run.inputName ?? `retry of ${run.retryOf}`,
            run.status,
            run.successfulRecords,
            run.failedRecords,
            run.openFailures,
            run.reason ?? run.loadingPhaseException?.message,
          ].join(' '),
        );
        return `${name} ${JSON.stringify({ ...plan, deeds: undefined })}\n${history.join('\n')}\n`;
      };

      for (const deed of [{ kind: 'send', which: 0 }, ...plan.deeds]) {
        await person.does(deed);
        for (const uids of [await uidsIn(name), await uidsIn(`${name}_audit`)]) {
          if (new Set(uids).size < uids.length) expect.fail(`Written twice: ${uids}\n${await label()}`);
        }
      }
      await person.finishes();

      const loaded = (await person.runs())
        .filter(({ inputName, loadedRecords }) => inputName?.startsWith('file') && loadedRecords > 0)
        .map(({ inputName }) => Number(/\d+/.exec(inputName)));
      expect(await uidsIn(name), await label()).toEqual(expectedUids(plan, loaded).sort(ascending));
      const audited = await uidsIn(`${name}_audit`);
      expect(audited, await label()).toEqual([...new Set(audited)]);
      if (plan.audit !== 'none') expect(audited, await label()).toEqual(expect.arrayContaining(await uidsIn(name)));
    }
  },
);
