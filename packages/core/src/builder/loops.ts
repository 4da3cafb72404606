import pMap from 'p-map';
import pTimeout from 'p-timeout';
import { summarize } from '../classify.ts';
import type { Records } from '../context.ts';
import type { Duration } from '../duration.ts';
import { aCount, aFunction, aTimeout, isList, mustBe, readOptions } from './options.ts';

type ItemOf<Items> = Items extends Records<infer Item> ? Item : never;

const someItems = mustBe('an array or another iterable', isList);

/** Calls `fn` for each item in order, and stops at the first error. Gives back `items`. */
export function forEach<Items extends Records>(
  items: Items,
  fn: (item: ItemOf<Items>, index: number) => unknown,
  options?: { batchSize?: undefined },
): Promise<Items>;
/** Calls `fn` for each `batchSize` items in order, and stops at the first error. Gives back `items`. */
export function forEach<Items extends Records>(
  items: Items,
  fn: (batch: ItemOf<Items>[], index: number) => unknown,
  options: { batchSize: number },
): Promise<Items>;
export async function forEach(items: Records, fn: (item: never, index: number) => unknown, options?: object) {
  someItems(items, 'forEach: the items');
  aFunction(fn, 'forEach: the second argument');
  const { batchSize } = readOptions('forEach', options, { batchSize: aCount() });

  let index = 0;
  for await (const item of batchSize === undefined ? items : inBatches(items, batchSize)) {
    await fn(item as never, index++);
  }
  return items;
}

async function* inBatches(items: Records, size: number): AsyncIterable<unknown[]> {
  let batch: unknown[] = [];
  for await (const item of items) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

export interface ParallelOptions {
  /** Items at once. Default: all of them. */
  concurrency?: number;
  /** Fails an item that takes longer, and aborts its `signal`. */
  timeout?: Duration;
}

/**
 * Calls `fn` for the items side by side, and gives the outputs in the items' order. Every item runs even when some
 * fail; then one `AggregateError` holds their errors, in order.
 */
export async function parallelForEach<Items extends Records, Output>(
  items: Items,
  fn: (item: ItemOf<Items>, index: number, signal: AbortSignal) => Output,
  options?: ParallelOptions,
): Promise<Awaited<Output>[]> {
  someItems(items, 'parallelForEach: the items');
  aFunction(fn, 'parallelForEach: the second argument');
  const { concurrency, timeout } = readOptions('parallelForEach', options, {
    concurrency: aCount(),
    timeout: aTimeout,
  });

  const failures: { index: number; error: unknown }[] = [];
  const outputs = await pMap(
    items as Iterable<ItemOf<Items>>,
    (item, index) =>
      within(timeout, (signal) => fn(item, index, signal)).catch((error) => failures.push({ index, error })),
    { concurrency },
  );

  const [first] = failures.sort((a, b) => a.index - b.index);
  if (!first) return outputs as Awaited<Output>[];
  throw new AggregateError(
    failures.map(({ error }) => error),
    `${failures.length} of ${outputs.length} items failed. The first, at index ${first.index}: ${summarize(first.error).message}`,
  );
}

async function within<T>(timeout: number | undefined, work: (signal: AbortSignal) => T): Promise<T> {
  const controller = new AbortController();
  if (timeout === undefined) return work(controller.signal);

  function fallback(): never {
    controller.abort(new DOMException(`The item took longer than ${timeout} ms.`, 'TimeoutError'));
    throw controller.signal.reason;
  }
  return pTimeout(Promise.resolve(work(controller.signal)), { milliseconds: timeout, fallback });
}
