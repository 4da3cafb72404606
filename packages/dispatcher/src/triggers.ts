import { setTimeout } from 'node:timers/promises';
import { type Job, type Poll, storeFor, summarize, type Trigger, type TriggerContext, UserError } from '@rowmill/core';
import { type Engine, type Service, submitRun } from '@rowmill/engine';
import {
  finishKey,
  hasQueuedRun,
  inTransaction,
  selectNow,
  selectRun,
  triggerTexts,
  triggerTimes,
} from '@rowmill/ledger';

/** Timers stand still while a machine sleeps, and overflow after 24 days. */
const LONGEST_WAIT = 60_000;
const WAIT_AFTER_ERROR = 2000;

/** Runs the jobs' triggers until `stop`. Any number of processes may: the ledger makes each firing count once. */
export async function startTriggers(engine: Engine, jobs: Job[]): Promise<Service> {
  const stopping = new AbortController();
  const loops = jobs.flatMap((job) =>
    job.triggers.map((trigger) => keepPolling(trigger, contextFor(engine, job, stopping.signal))),
  );
  return {
    async stop() {
      stopping.abort();
      await Promise.all(loops);
    },
  };
}

function contextFor(engine: Engine, job: Job, signal: AbortSignal): TriggerContext {
  const { database } = engine;
  const { name } = job;
  return {
    job: name,
    log: engine.log.child({ job: name }),
    signal,
    async submit({ input, params, idempotencyKey }) {
      if (idempotencyKey === undefined) throw new UserError('invalid', 'A trigger must submit with an idempotencyKey.');
      return submitRun(engine, { job: name, input, params, idempotencyKey, unattended: true });
    },
    async findRun(id) {
      const run = await selectRun(database, id);
      return run && { status: run.status, loaded: run.loaded };
    },
    hasQueuedRun: (keyPrefix) => hasQueuedRun(database, name, keyPrefix),
    state: triggerTexts(database, name),
    finish: (key, work) =>
      inTransaction(database, async (tx) => {
        const isFirst = await finishKey(tx, name, key);
        if (isFirst) await work();
        return isFirst;
      }),
    times: triggerTimes(database, name),
    now: () => selectNow(database),
    storeFor: (path) => storeFor(engine.connectors, path, job),
  };
}

async function keepPolling(trigger: Trigger, context: TriggerContext): Promise<void> {
  const { log, signal } = context;
  let poll: Poll | undefined;
  let lastProblem: string | undefined;
  while (!signal.aborted) {
    let wait = WAIT_AFTER_ERROR;
    try {
      poll ??= trigger.start(context);
      const asked = await poll();
      if (!(asked >= 0)) throw new UserError('invalid', `its poll must give milliseconds to wait, but gave ${asked}.`);
      wait = asked;
      lastProblem = undefined;
    } catch (error) {
      const { message } = summarize(error);
      if (message !== lastProblem && !signal.aborted) log.warn(`Trigger ${trigger.name} will try again: ${message}`);
      lastProblem = message;
    }
    await setTimeout(Math.min(wait, LONGEST_WAIT), undefined, { signal }).catch(() => {});
  }
}
