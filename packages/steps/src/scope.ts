import type { SinkContext } from '@rowmill/core';
import type { LiveRecord } from './live-record.ts';

/** One record's, or one group's, share of a transaction. Its writes are kept or undone together. */
export interface Scope {
  readonly context: SinkContext;
  /** It has used `db` or `mail`, so `keep` has work to do. */
  readonly touched: boolean;
  readonly closed: boolean;
  /** As given to `open`. */
  label: number | string;
  /** The records that its handler has in hand, in which `db.insert` looks up how values were written. */
  records?: readonly LiveRecord[];
  /** Waits for what the handler left running. Rejects if a statement failed, even one that the handler caught. */
  keep(): Promise<void> | undefined;
  /** Rolls its writes back and gives the error to blame. Rejects only when the whole transaction is lost. */
  undo(error: unknown): Promise<{ error: unknown }> | { error: unknown };
}

/** The two parts of a step that hold a job's own code. */
export type StepPart = 'verbs' | 'aggregator';

/** What running a step needs from the engine. */
export interface StepHost {
  /** `label` tells this scope from the step's others, and is the same on every attempt. */
  open(label: number | string, part?: StepPart): Scope;
  /** The transaction should commit soon: it has enough savepoints. */
  readonly crowded: boolean;
  /** The process is shutting down. */
  readonly stopping: boolean;
  /** How many more records may fail before the run is over its limit. */
  failuresLeft: number;
  /** Sees records that have passed the verbs, and gives true if it has taken them, to flush later. */
  defer?(records: LiveRecord[]): Promise<boolean>;
}

/** Runs `work` and closes the scope. Gives the error, if there was one. */
export async function runInScope(
  scope: Scope,
  timeout: number | undefined,
  work: (context: SinkContext) => unknown,
): Promise<{ error: unknown } | undefined> {
  try {
    const finished = (async () => {
      await work(scope.context);
      await scope.keep();
    })();
    await (timeout === undefined ? finished : within(timeout, finished));
    return undefined;
  } catch (error) {
    return scope.undo(error);
  }
}

function within(timeout: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const expire = (): void =>
      reject(Object.assign(new Error(`Not finished within the step's timeout of ${timeout} ms.`), { code: 'TIMEOUT' }));
    const timer = setTimeout(expire, timeout);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
