import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { findWatermarks, setWatermark } from '../../packages/engine/src/index.ts';
import { startSync } from './sync.ts';

/** Shop 1 has the newer rows. */
async function startShops(values, { backend = 'postgres', ...options } = {}) {
  const mill = await startSync(backend, { query: 'select * from t where shop = $1', values, ...options });
  await mill.add([11, '2021-01-01', '1'], [12, '2021-01-02', '1'], [21, '2020-01-01', '2'], [22, '2020-01-02', '2']);
  return {
    ...mill,
    set: (value, params?) => setWatermark(mill.engine, 'sync', value, params),
    find: (params?) => findWatermarks(mill.engine, 'sync', params),
    warnings: () => mill.logs.filter(({ level }) => level === 40).map(({ msg }) => msg),
  };
}

const byShop = ({ params }) => [params.shop];

test.each(['embedded', 'postgres'])('on %s, each shop has its own watermark and failed rows', async (backend) => {
  const mill = await startShops(byShop, { backend });
  mill.failing.add(11);
  expect([await mill.read({ shop: 1 }), await mill.read({ shop: 2 })]).toEqual([[12], [21, 22]]);
  mill.failing.clear();
  expect([await mill.read({ shop: '2' }), await mill.read({ shop: '1', note: 'x' })]).toEqual([[], [11]]);
  expect(await mill.find()).toEqual([
    { params: { shop: '1' }, watermark: '2021-01-02 00:00:00+00' },
    { params: { shop: '2' }, watermark: '2020-01-02 00:00:00+00' },
  ]);
});

test('a parameter that the filter reads has a watermark for each value', async () => {
  const filter = ({ payload }, { params }) => payload.shop === String(params.shop);
  const mill = await startShops(undefined, { query: 'select * from t', filter });
  const reads = [];
  for (const params of [{ shop: 1 }, { shop: 2 }, { shop: '1', note: 'x' }]) reads.push(await mill.read(params));
  expect(reads).toEqual([[11, 12], [21, 22], []]);
});

const afterAQuery = async (context) => [(await context.db.query('select 1')).rowCount && context.params.shop];

test.each([
  ['a default in the function', ({ params: { shop = 1 } }) => [shop], {}],
  ['a spread over defaults', ({ params }) => [{ shop: 1, ...params }.shop], {}],
  ['a test for the name', ({ params }) => ['shop' in params ? params.shop : 1], {}],
  ['a default in the schema', afterAQuery, { params: z.looseObject({ shop: z.coerce.number().default(1) }) }],
])('with %s, the default shop has one watermark however it is asked for', async (_, values, settings) => {
  const mill = await startShops(values, { settings });
  const reads = [];
  for (const params of [{ note: 'x' }, { shop: 2 }, { shop: '1', note: 'y' }, {}]) reads.push(await mill.read(params));
  expect(reads).toEqual([[11, 12], [21, 22], [], []]);
});

test('a parameter counts only in the runs that read it, and whether or not the query gets it', async () => {
  const mill = await startShops(({ params }) => [params.mode === 'one' ? params.shop : 1]);
  expect(await mill.read({ mode: 'main', shop: 2 })).toEqual([11, 12]);
  expect(await mill.read({ mode: 'main', shop: 3 })).toEqual([]);
  expect(await mill.read({ mode: 'one', shop: 2 })).toEqual([21, 22]);
  expect(await mill.read({ mode: 'backup' })).toEqual([11, 12]);
});

test('Object.values reads every parameter', async () => {
  const mill = await startShops(({ params }) => Object.values(params));
  const reads = [];
  for (const shop of [1, 2, '1']) reads.push(await mill.read({ shop }));
  expect(reads).toEqual([[11, 12], [21, 22], []]);
});

describe('a watermark that is set by hand', () => {
  test('is that of the parameters given, and among several they must be given', async () => {
    const mill = await startShops(byShop);
    await mill.read({ shop: 1 });
    expect(await mill.set('2021-01-02')).toEqual({ params: { shop: '1' }, watermark: '2021-01-02' });
    await mill.read({ shop: 2 });
    await expect(mill.set('none')).rejects.toThrow(
      'Job "sync" has 2 watermarks: shop=1; shop=2. Say with --param which one to set.',
    );
    await mill.set('none', { shop: '2', note: 'x' });
    expect([await mill.read({ shop: 1 }), await mill.read({ shop: 2 })]).toEqual([[12], [21, 22]]);
    expect([await mill.find({ shop: '3' }), (await mill.find({ shop: '2' })).length]).toEqual([[], 1]);
  });

  test('without parameters is that of the runs that have none, if there are such', async () => {
    const mill = await startShops(({ params }) => [params.shop ?? 1]);
    for (const params of [{}, { shop: 2 }]) await mill.read(params);
    await mill.set('none');
    expect([await mill.read(), await mill.read({ shop: 2 })]).toEqual([[11, 12], []]);
  });

  test('waits for the first run with its parameters, or without any for the first run', async () => {
    const mill = await startShops(byShop);
    await mill.set('2020-01-02');
    await mill.set('2021-01-02', { shop: '1' });
    const reads = [];
    for (const shop of [1, 2, 1]) reads.push(await mill.read({ shop }));
    expect(reads).toEqual([[12], [22], []]);
    expect(mill.warnings()).toEqual([
      'Job "sync" had no such watermark. This one waits for the first run, whatever its parameters.',
      'Job "sync" had no such watermark. This one waits for the first run with shop=1.',
    ]);
  });

  test('is found when its parameters are spelled in another way that the schema takes', async () => {
    const mill = await startShops(byShop, { settings: { params: z.object({ shop: z.coerce.number() }) } });
    await mill.read({ shop: 1 });
    await mill.set('2021-01-02', { shop: '01' });
    expect([await mill.read({ shop: 1 }), (await mill.find()).length]).toEqual([[12], 1]);
  });

  test('under a misspelt name draws a warning, and changes no other', async () => {
    const mill = await startShops(({ params }) => [params.shop ?? 1]);
    await mill.read();
    await mill.set('none', { shpo: '2' });
    expect(mill.warnings()[0]).toBe('No watermark of "sync" has depended on "shpo". The nearest is "shop".');
    expect(await mill.read()).toEqual([]);
  });
});
