import fc from 'fast-check';
import { job, RecordError } from 'rowmill';
import { expect, test } from 'vitest';
import { tryJob } from '../command/try-job.ts';
import { otherDatabase } from '../databases/support.ts';
import { startRowmill } from '../support/rowmill.ts';
import { column, errorsOf, upTo } from './support.ts';

// Whether something happens to a record depends on its index alone, so the order of blocks cannot matter.
const every = fc.option(fc.integer({ min: 2, max: 7 }), { nil: undefined, freq: 2 });
const hits = (nth, index) => nth !== undefined && index % nth === 0;

const stepPlan = fc.record({
  acceptPolicy: fc.constantFrom('NO_FAILURES', 'NO_FAILURES', 'ONLY_FAILURES', 'ALL'),
  passOver: every,
  throwFor: every,
  flakyFor: every,
  refuse: every,
  writes: fc.boolean(),
  bulk: fc.boolean(),
  pure: fc.boolean(),
  concurrency: fc.constantFrom(1, 1, 3),
  aggregator: fc.constantFrom('none', 'block', 'sized', 'ordered', 'stream', 'groupBy', 'orderBy'),
  size: fc.integer({ min: 1, max: 9 }),
});
const jobPlan = fc.record({
  atomic: fc.boolean(),
  /** For an atomic job. */
  limit: fc.constantFrom(-1, 0, 20),
  records: fc.integer({ min: 0, max: 90 }),
  blockSize: fc.option(fc.integer({ min: 3, max: 30 }), { nil: undefined }),
  steps: fc.array(stepPlan, { minLength: 1, maxLength: 4 }),
});

/** One record at a time through one step at a time. */
function model(plan) {
  const records = upTo(plan.records).map((index) => ({ index, payload: { trail: '' }, vars: {}, errors: [] }));
  const result = { steps: {}, aggregated: [], written: [], totals: {} };
  for (const [at, step] of plan.steps.entries()) {
    const name = `s${at}`;
    const counts = { accepted: 0, skipped: 0, failed: 0 };
    const aggregated = [];
    const blocked = new Set();
    let total = 0;
    for (const record of records) {
      const { index, errors } = record;
      if (errors.length > 0 && step.acceptPolicy === 'NO_FAILURES') blocked.add(index % step.size);
      const fail = (type) => {
        blocked.add(index % step.size);
        errors.push([index, name, type]);
        counts.failed++;
      };
      const fits = step.acceptPolicy === 'ALL' || errors.length > 0 === (step.acceptPolicy === 'ONLY_FAILURES');
      if (!fits || hits(step.passOver, index)) {
        counts.skipped++;
        continue;
      }
      counts.accepted++;
      record.payload.trail += name;
      if (step.bulk) record.vars[name] = index * 10;
      if (hits(step.throwFor, index)) {
        fail('THROWN');
        continue;
      }
      if (step.writes) result.written.push(`${name} ${index}`);
      if (step.aggregator === 'orderBy' && blocked.has(index % step.size)) fail('BLOCKED');
      else if (step.aggregator !== 'none' && aggregated.push(index) && hits(step.refuse, index)) fail('REFUSED');
      else total += index;
    }
    result.totals[name] = String(total);
    result.steps[name] = counts;
    result.aggregated.push(aggregated);
  }
  return { ...result, records };
}

function build(name, plan, seen, database?, input?) {
  let chain = job(name, {
    maxFailedRecords: plan.atomic ? plan.limit : -1,
    blockSize: plan.blockSize,
    atomic: plan.atomic,
    database,
  });
  if (input) chain = chain.from(input);
  for (const [at, step] of plan.steps.entries()) {
    const { acceptPolicy, concurrency, size } = step;
    const tried = new Set();
    const groups = [];
    seen.groups.push(groups);
    const take = (records) => {
      groups.push(records.map(({ index }) => index));
      for (const record of records) if (hits(step.refuse, record.index)) record.fail(new RecordError('REFUSED'));
    };
    const acceptExpression = ({ index }) => !hits(step.passOver, index);
    const pure = step.pure && !step.writes && step.aggregator !== 'stream';
    const options = { acceptPolicy, pure, concurrency, acceptExpression, retry: { attempts: 2, delay: 1 } };

    chain = chain.step(`s${at}`, options, (s) => {
      let verbs = s.tap(({ payload }) => {
        payload.trail += `s${at}`;
      });
      verbs = verbs.total(`s${at}`, ({ index }) => index);
      if (step.bulk) verbs = verbs.setAll(`s${at}`, (records) => records.map(({ index }) => index * 10));
      if (step.writes)
        verbs = verbs.tap(({ index }, { db }) =>
          plan.atomic
            ? db.insert('written', [{ job: name, mark: `s${at} ${index}` }])
            : db.query('insert into written values ($1, $2)', [name, `s${at} ${index}`]),
        );
      verbs = verbs.tap(({ index }) => {
        if (hits(step.flakyFor, index) && !tried.has(index) && tried.add(index)) throw new Error('only once');
        if (hits(step.throwFor, index)) throw new RecordError('THROWN');
      });
      if (step.aggregator === 'none') return verbs;
      if (step.aggregator === 'block') return verbs.aggregate(take);
      if (step.aggregator.endsWith('By'))
        return verbs.aggregate(take, { [step.aggregator]: ({ index }) => index % size });
      if (step.aggregator !== 'stream') return verbs.aggregate(take, { size, ordered: step.aggregator === 'ordered' });
      return verbs.stream(async (records) => {
        const all = [];
        for await (const record of records) all.push(record);
        take(all);
      });
    });
  }
  return chain.step('end', { acceptPolicy: 'ALL' }, (s) =>
    s.tap(({ index, payload, vars, errors, input }) => {
      expect(input).toEqual({ trail: '' });
      seen.records.push({ index, payload, vars, errors: errors.map(({ step, type }) => [index, step, type]) });
    }),
  );
}

function reportFor({ atomic, limit, records: total }, { records, steps, totals }) {
  const failed = records.filter(({ errors }) => errors.length > 0).length;
  const status =
    atomic && limit >= 0 && failed > limit ? 'rejected' : failed > 0 ? 'completed_with_failures' : 'completed';
  return { status, loadedRecords: total, successfulRecords: total - failed, failedRecords: failed, steps, totals };
}

test('dry runs of random jobs report what the model gives, and write nothing', { timeout: 180_000 }, async () => {
  const other = await otherDatabase('postgres', 'create table written (job text, mark text)');
  for (const plan of fc.sample(jobPlan, { numRuns: 8, seed: 4 })) {
    const expected = model(plan);
    const input = upTo(plan.records).map(() => ({ trail: '' }));
    const { report, tables } = await tryJob(build('j', plan, { groups: [], records: [] }, other.handle, input));
    expect(report, JSON.stringify(plan)).toMatchObject(reportFor(plan, expected));
    expect(tables[0]?.inserted ?? 0, JSON.stringify(plan)).toBe(
      report.status === 'rejected' ? 0 : expected.written.length,
    );
  }
  expect(await other.column('select mark from written')).toEqual([]);
});

const ascending = (a, b) => a - b;

test.each([
  ['redis', 40, 1],
  ['postgres', 12, 2],
  ['embedded', 8, 3],
])('random jobs on %s give what a sequential model gives', { timeout: 180_000 }, async (backend, numRuns, seed) => {
  const plans = fc.sample(jobPlan, { numRuns, seed });
  const seen = plans.map(() => ({ groups: [], records: [] }));
  const rowmill = await startRowmill(
    backend,
    plans.map((plan, at) => build(`j${at}`, plan, seen[at])),
  );
  await rowmill.exec('create table written (job text, mark text)');

  for (const [at, plan] of plans.entries()) {
    const label = JSON.stringify(plan);
    const expected = model(plan);

    const report = await rowmill.run(
      `j${at}`,
      upTo(plan.records).map(() => ({ trail: '' })),
    );

    expect(report, label).toMatchObject(reportFor(plan, expected));
    expect(
      seen[at].records.sort((a, b) => a.index - b.index),
      label,
    ).toEqual(expected.records);
    expect(await errorsOf(rowmill, report), label).toEqual(expected.records.flatMap(({ errors }) => errors));
    expect((await column(rowmill, `select mark from written where job = 'j${at}'`)).sort(), label).toEqual(
      report.status === 'rejected' ? [] : expected.written.sort(),
    );

    for (const [position, { aggregator, size }] of plan.steps.entries()) {
      const groups = seen[at].groups[position];
      const indexes = expected.aggregated[position];
      const inOrder = aggregator === 'ordered' || aggregator === 'stream';
      expect(inOrder ? groups.flat() : groups.flat().sort(ascending), label).toEqual(indexes);
      expect(
        groups.filter((group) => group.length === 0),
        label,
      ).toEqual([]);
      const ofKey = (all) => upTo(size).map((key) => all.filter((index) => index % size === key % size));
      if (aggregator === 'orderBy') expect(ofKey(groups.flat()), label).toEqual(ofKey(indexes));
      if (aggregator === 'groupBy')
        expect(groups.toSorted(), label).toEqual(
          ofKey(indexes)
            .filter(({ length }) => length > 0)
            .toSorted(),
        );
      if (aggregator === 'stream') expect(groups.length, label).toBe(Math.min(1, indexes.length));
      if (aggregator === 'sized' || aggregator === 'ordered') {
        const sizes = upTo(Math.ceil(indexes.length / size)).map((nth) =>
          Math.min(size, indexes.length - (nth - 1) * size),
        );
        expect(
          groups.map(({ length }) => length),
          label,
        ).toEqual(sizes);
      }
    }
  }
});
