import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  classify,
  type Job,
  JobError,
  mayPass,
  QUERY_CANCELED,
  shapeOf,
  sqlStateOf,
  stackOf,
  stepsOf,
  summarize,
  UserError,
} from '@rowmill/core';
import {
  claimTask,
  endLostTransaction,
  inTransaction,
  isInStep,
  pinLease,
  publishes,
  type Run,
  releaseTask,
  saveLostLeases,
  type Task,
} from '@rowmill/ledger';
import type { Consumer } from '@rowmill/queue';
import type { Interruption } from '@rowmill/steps';
import pTimeout from 'p-timeout';
import { ownedBy } from '../queue-names.ts';
import { issueTickets, nudge, startRuns, type TicketData, wakeTracker } from '../tickets.ts';
import { Dropped } from './dropped.ts';
import type { Host } from './host.ts';
import { Interrupted } from './interrupted.ts';
import { endLostTransactions, resolvePrepared, slotOfStep, useSlot } from './slots.ts';
import { react, type Troubled } from './trouble.ts';
import { createTransaction, createWork, logFor, startStaging, type Work } from './work.ts';

export interface Consumption {
  job: Job;
  queue: string;
  concurrency: number;
  /** Each task takes one of the process's places for blocks. */
  gated?: boolean;
  /** Commits the task's end or its release. If it throws instead, the task is given back. */
  perform(work: Work): Promise<void>;
}

/** So that a process with another plan does not spin on a ticket that it cannot take. */
const OTHER_PLAN_DELAY = 200;
const MAX_LOST_LEASES = 20;
const MAX_TIMER = 60_000;
const RECONNECT_DELAY = 250;

/** Turns a queue's tickets into work: claims each task, keeps its lease, and afterwards moves its run on. */
export function consumeTasks(host: Host, consumption: Consumption): Promise<Consumer> {
  const { engine, places } = host;
  const { job, queue, concurrency, gated } = consumption;
  return engine.queues.consume<TicketData>(ownedBy(host.owner, queue), concurrency, async (ticket) => {
    const { alone = false } = ticket;
    const free = gated || alone ? await places.acquire(job.name, { alone }) : undefined;
    let followUp: (() => Promise<void>) | undefined;
    // A ticket that fails here is lost, and the sweep issues another.
    await nudge(engine, async () => {
      followUp = await takeTicket(host, consumption, ticket);
    });
    free?.();
    if (followUp) await nudge(engine, followUp);
  });
}

async function takeTicket(host: Host, consumption: Consumption, { task: id, generation }: TicketData) {
  const { engine } = host;
  const { housekeeping } = engine.database;
  const lease = `rowmill lease ${randomBytes(9).toString('hex')}`;
  const claimed = await claimTask(housekeeping, { id, generation, lease, holder: engine.processId });
  if (!claimed) return undefined;

  const { run, task } = claimed;
  const fits = run.owner === host.owner && fitsPlan(consumption.job, run, task);
  if (fits && task.startable && !host.stopping) {
    const { delays, submitted } = await workOn(host, consumption, claimed);
    return () => moveOn(host, claimed, delays, submitted);
  }
  const delay = fits ? 0 : OTHER_PLAN_DELAY;
  await releaseTask(housekeeping, task, { delay });
  return () => moveOn(host, claimed, [delay], []);
}

/** Any plan may end a run that publishes nothing, or a run whose job has been reshaped could never be cancelled. */
function fitsPlan(job: Job, run: Run, { kind, prepared }: Task): boolean {
  if (prepared || kind === 'load' || (kind === 'complete' && !publishes(run))) return true;
  return run.shape === shapeOf(job);
}

async function workOn(host: Host, { job, perform }: Consumption, claimed: { run: Run; task: Task }) {
  const { engine } = host;
  const { run, task } = claimed;
  const transaction = createTransaction(host, run, task);
  const letGo = host.leases.keep(task, transaction);
  let work: Work | undefined;
  try {
    work = createWork(host, job, claimed, transaction, await host.factsOf(job, run));
    transaction.timeZone = await host.timeZoneOf(job, task);
    // A handler cannot be stopped, only left behind.
    await pTimeout(performTask(work, perform), { milliseconds: Number.POSITIVE_INFINITY, signal: transaction.signal });
    return { delays: work.delays, submitted: transaction.submitted };
  } catch (error) {
    const cause = transaction.signal.aborted ? transaction.signal.reason : error;
    await transaction.close();
    const log = work?.log ?? logFor(engine, run);
    const troubled = { run, task, steps: stepsOf(job), log, delays: new Set<number>() };
    const interruption = cause instanceof Dropped ? undefined : interruptionOf(cause);
    if (
      interruption?.trouble === 'job' &&
      !(cause instanceof Interrupted || cause instanceof UserError || cause instanceof JobError)
    ) {
      log.error({ error: summarize(cause), stack: stackOf(cause) }, 'work failed outside any record');
    }
    await giveBack(host, troubled, interruption, transaction.other !== undefined);
    return { delays: troubled.delays, submitted: [] };
  } finally {
    letGo();
    await transaction.close();
  }
}

async function performTask(work: Work, perform: Consumption['perform']): Promise<void> {
  const { task } = work;
  await endLostTransactions(work);
  if (task.prepared) return resolvePrepared(work, task.prepared);
  if (isInStep(task.kind)) await useSlot(work, slotOfStep(work, task.step));
  if (isInStep(task.kind) && work.run.atomic) startStaging(work);
  await perform(work);
}

/** Keeps trying while the database is away, as the lease would otherwise have to run out before the work goes on. */
async function giveBack(
  host: Host,
  troubled: Troubled,
  interruption: Interruption | undefined,
  usedOther: boolean,
): Promise<void> {
  const { database } = host.engine;
  const { task } = troubled;
  for (;;) {
    try {
      await endLostTransaction(database.housekeeping, task);
      return await inTransaction(database, async (tx) => {
        // Trouble that comes of having lost the lease is nobody's.
        if (!(await pinLease(tx, task))) return;
        // After a lost connection, the other database may still have the transaction open.
        if (usedOther) await saveLostLeases(tx, task, [...task.lostLeases, task.lease].slice(-MAX_LOST_LEASES));
        const delay = interruption && (await react(tx, troubled, interruption));
        const waits = Boolean(delay) || interruption?.trouble === 'outage';
        await releaseTask(tx, task, { delay, outage: waits ? summarize(interruption?.error).message : undefined });
      });
    } catch (error) {
      if (host.stopping || !mayPass(error)) throw error;
      await sleep(RECONNECT_DELAY);
    }
  }
}

/** What goes wrong outside any record is no record's fault. */
function interruptionOf(error: unknown): Interruption {
  if (error instanceof Interrupted) return error.interruption;
  const trouble = classify(error);
  if (trouble !== 'record') return { trouble, error };
  return { trouble: sqlStateOf(error) === QUERY_CANCELED ? 'outage' : 'job', error };
}

async function moveOn(
  host: Host,
  { run, task }: { run: Run; task: Task },
  delays: Iterable<number>,
  submitted: Iterable<string>,
) {
  const { engine } = host;
  for (const delay of delays) {
    if (delay <= 0 || delay > MAX_TIMER) continue;
    setTimeout(() => host.stopping || nudge(engine, () => issueTickets(engine, run)), delay + 2).unref();
  }
  const issued = await issueTickets(engine, run);
  // While the step has more to hand out, it has not finished and the run is not ending.
  const busy = issued.some(({ runId, kind, step }) => runId === run.id && kind === 'block' && step === task.step);
  if (task.kind === 'complete') await startRuns(engine, run.job);
  else if (!busy) await wakeTracker(engine, run.id);
  for (const job of submitted) await startRuns(engine, job);
}
