// Compiled by builder-types.test.ts, never run. An `@ts-expect-error` above a line that compiles is itself an error.
import { type GroupSink, job, limiter, resource, type Source } from '@rowmill/core';
import { z } from 'zod';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function is<Expected>(): <Actual>(
  value: Actual,
  ...proof: Same<Actual, Expected> extends true ? [] : [never]
) => void;

declare const typedFile: Source<{ id: number }, Record<string, string>>;
declare const objectSink: GroupSink<object>;

const orders = job('orders').from([{ id: 1, note: 'a' }]);

// Payloads and variables flow through verbs and steps.
orders
  .step('one', (s) =>
    s
      .set('label', async ({ payload }) => `#${payload.id}`)
      .setAll('twice', async (records) => records.map(({ payload }) => payload.id * 2))
      .map(({ payload, vars }) => ({ total: payload.id + vars.twice })),
  )
  .step('two', (s) =>
    s
      .tap(({ payload, vars, input }) => {
        is<{ total: number }>()(payload);
        is<{ label: string; twice: number }>()(vars);
        is<{ id: number; note: string }>()(input);
        // @ts-expect-error an unknown variable
        vars.lable;
        // @ts-expect-error a field of an earlier payload
        payload.id;
      })
      .aggregate(objectSink),
  )
  .step('failures', { acceptPolicy: 'ONLY_FAILURES' }, (s) =>
    s
      .tap(({ payload, vars, errors }) => {
        is<{ id: number; note: string } | { total: number }>()(payload);
        is<string | undefined>()(vars.label);
        is<'source' | 'one' | 'two' | 'failures' | undefined>()(errors[0]?.step);
      })
      .map(() => 'only failed records become this'),
  )
  .step('last', (s) =>
    s.stream(async (records) => {
      for await (const { payload } of records) is<{ total: number }>()(payload);
    }),
  )
  .onComplete((report, { failures }) => {
    is<number>()(report.steps.two.accepted);
    // @ts-expect-error an unknown step
    report.steps.three;
    failures();
  });

// A step with an accept expression may leave a record as it was.
orders
  .step('some', { acceptExpression: ({ payload }) => payload.id > 1 }, (s) => s.set('n', () => 1).map(() => 'text'))
  .step('next', (s) =>
    s.tap(({ payload, vars }) => {
      is<string | { id: number; note: string }>()(payload);
      is<number | undefined>()(vars.n);
    }),
  );

// Other options do not widen anything.
orders
  .step('all', { concurrency: 2, retry: { attempts: 3 } }, (s) => s.parse(z.object({ id: z.string() })))
  .step('next', (s) => s.tap(({ payload }) => is<{ id: string }>()(payload)));

// An accept expression sees what its policy lets through.
orders
  .step('a', (s) => s.set('n', () => 1))
  .step('b', { acceptPolicy: 'ALL', acceptExpression: ({ vars }) => is<number | undefined>()(vars.n) }, (s) => s);

// Parameters, resources and first variables.
job('context', {
  params: z.object({ limit: z.coerce.number() }),
  uses: { api: resource(async () => ({ get: () => 'x' })), limit: limiter({ max: 1, per: '1s' }) },
})
  .onStart(async ({ params }) => ({ most: params.limit }))
  .from(
    async function* ({ api }) {
      yield String(api.get());
    },
    { filter: ({ payload, vars }) => payload.length < vars.most },
  )
  .step('a', { acceptPolicy: 'ALL' }, (s) =>
    s.tap(async ({ payload, vars }, { params, limit }) => {
      is<string>()(payload);
      is<number>()(vars.most);
      // @ts-expect-error an unknown parameter
      params.limt;
      await limit.take();
    }),
  );

// An unreadable row's payload is its input.
job('typed')
  .from(typedFile)
  .step('a', (s) => s.tap(({ payload }) => is<{ id: number }>()(payload)))
  .step('b', { acceptPolicy: 'ALL' }, (s) => s.tap(({ payload }) => is<number | string>()(payload.id)));

// Without a source or a schema, nothing needs annotations.
job('loose').step('a', (s) => s.tap(({ payload }, { params }) => payload.anything + params.anything));

// A pure step's context has nothing that writes.
orders.step('a', { pure: true }, (s) =>
  s.tap((_, context) => {
    context.log.info(context.run.id);
    // @ts-expect-error no db
    context.db;
  }),
);
orders.step('a', { pure: false }, (s) => s.tap((_, { db }) => db.query('select')));

// @ts-expect-error a repeated step name
orders.step('a', (s) => s).step('a', (s) => s);
// @ts-expect-error the reserved step name
orders.step('source', (s) => s);
// @ts-expect-error a verb after the aggregator
orders.step('a', (s) => s.aggregate(() => {}).tap(() => {}));
// @ts-expect-error a step that returns nothing
orders.step('a', () => {});
// @ts-expect-error a sink of objects given numbers
orders.step('a', (s) => s.map(() => 1).aggregate(objectSink));
// @ts-expect-error an unknown option
job('a', { maxFailed: 1 });
