import { RetryLater, redact } from '@rowmill/core';
import type { Logger } from 'pino';
import type { QueueServer } from './server.ts';

export interface Outages {
  /** Runs a call to the server. Any error or timeout counts as an outage. */
  call<T>(work: () => Promise<T>): Promise<T>;
  note(error: unknown): void;
}

/** A full or restarting server fails only some calls, so an outage ends after this long without a failure. */
const RECOVERY_MS = 3000;

/** Logs an outage once when it begins and once when it ends, however many calls fail in between. */
export function watchOutages(server: QueueServer, log: Logger): Outages {
  let lastFailure: number | undefined;
  const describe = (error: unknown) => `The queue on ${server.name} is not working (${reasonOf(error)}).`;

  function note(error: unknown): void {
    if (lastFailure === undefined) log.warn(`${describe(error)} Work goes on when it is back.`);
    lastFailure = performance.now();
  }

  async function call<T>(work: () => Promise<T>): Promise<T> {
    try {
      server.assertConnected();
      const result = await (server.timeoutMs === undefined ? work() : within(server.timeoutMs, work()));
      if (lastFailure !== undefined && performance.now() - lastFailure > RECOVERY_MS) {
        lastFailure = undefined;
        log.info(`The queue on ${server.name} works again.`);
      }
      return result;
    } catch (error) {
      note(error);
      throw new RetryLater(describe(error));
    }
  }

  return { call, note };
}

/** Not p-timeout: after a blocked event loop, timers run before I/O, and an answer that has arrived would count as late. */
function within<T>(millis: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => setImmediate(() => reject(new Error(`no answer in ${millis} ms`))), millis);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Only the message: ioredis attaches the failed command, which can hold the password. */
export function reasonOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return redact(message || String(code));
}
