import { isDeepStrictEqual } from 'node:util';
import { type Store, storeFor, type TriggerContext, type TriggerState } from '@rowmill/core';
import { Mutex } from 'async-mutex';
import { pino } from 'pino';
import { connectors } from '../../connectors.ts';

/** What the processes of a trigger's check share. Each run loads and completes at once. */
export interface MemoryLedger {
  context: Omit<TriggerContext, 'signal' | 'now'>;
  /** The idempotency key of every run so far, purged or not. */
  keys: string[];
  purgeRuns(): void;
}

export function memoryLedger(stores: Record<string, Store> | undefined): MemoryLedger {
  const keys: string[] = [];
  const runIds = new Map<string, string>();
  const state = memoryState<string>();
  const finished = new Set<string>();
  const finishing = new Mutex();

  const context: MemoryLedger['context'] = {
    job: 'check',
    log: pino({ level: 'silent' }),
    async submit({ idempotencyKey: key, input }) {
      if (typeof key !== 'string' || key === '') throw new Error('It submitted without an idempotency key.');
      if (input && !runIds.has(key)) for await (const _ of 'bytes' in input ? input.bytes : input.records);
      const repeated = runIds.has(key);
      if (!repeated) runIds.set(key, `r${keys.push(key)}`);
      return { id: runIds.get(key) as string, repeated };
    },
    findRun: async (id) => ([...runIds.values()].includes(id) ? { status: 'completed', loaded: true } : undefined),
    hasQueuedRun: async () => false,
    state,
    finish: (key, work) =>
      finishing.runExclusive(async () => {
        if (finished.has(key) || (await state.get(key)) === undefined) return false;
        await work();
        finished.add(key);
        return true;
      }),
    times: memoryState<Date>(),
    storeFor: (path) => storeFor(connectors, path, { stores }),
  };
  return { context, keys, purgeRuns: () => runIds.clear() };
}

function memoryState<Value>(): TriggerState<Value> {
  const values = new Map<string, Value>();
  return {
    get: async (key) => values.get(key),
    async set(key, expected, next) {
      if (!isDeepStrictEqual(values.get(key), expected)) return false;
      values.set(key, next);
      return true;
    },
  };
}
