import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Duration, type Store, type Trigger, type TriggerContext, toMillis } from '@rowmill/core';
import pTimeout from 'p-timeout';
import { type MemoryLedger, memoryLedger } from './memory-ledger.ts';
import { type Rule, rulesFor } from './rules.ts';

export interface TriggerSample {
  /** How many runs the trigger must start. */
  runs: number;
  /** How long to poll. Waits of up to a second are real. Longer ones only move `now()`, which starts at midnight UTC. */
  within: Duration;
  stores?: Record<string, Store>;
}

/** One trigger with its events, and the simulated time of one dispatcher. */
interface Trial {
  trigger: Trigger;
  ledger: MemoryLedger;
  now: number;
  end: number;
}

const DAY = 86_400_000;
const LONGEST_REAL_WAIT = 1000;
/** A poll that waits for events is stopped after this long, and must then return within as long again. */
const LONGEST_POLL = 5000;
const MOST_POLLS_WITHOUT_WAIT = 1000;

/**
 * Rejects with the first rule that a trigger breaks, with replicas and crashes, on a ledger in memory. `make` is called
 * five times. Each call must give a trigger whose events, such as files in a new folder, are its own.
 */
export async function checkTrigger(make: () => Trigger | Promise<Trigger>, sample: TriggerSample): Promise<void> {
  const rule = rulesFor('The trigger');
  const now = Math.ceil(Date.now() / DAY) * DAY;
  const end = now + toMillis(sample.within, 'checkTrigger: within');

  const scenarios: Record<string, (trial: Trial) => Promise<unknown>> = {
    'it starts the expected runs': (trial) => dispatch(rule, trial),
    'a crash just before a submit loses no run': async (trial) => {
      await dispatch(rule, trial, { crash: 'before' });
      await dispatch(rule, trial);
    },
    'a crash just after a submit doubles no run': async (trial) => {
      await dispatch(rule, trial, { crash: 'after' });
      await dispatch(rule, trial);
    },
    'two replicas start each run once': (trial) => Promise.all([dispatch(rule, { ...trial }), dispatch(rule, trial)]),
    'a restart after its runs have been purged starts none of them again': async (trial) => {
      await dispatch(rule, trial, { until: () => trial.ledger.keys.length >= sample.runs });
      trial.ledger.purgeRuns();
      await dispatch(rule, trial);
    },
  };
  const outcomes = await Promise.allSettled(
    Object.entries(scenarios).map(([text, scenario]) =>
      rule(text, async () => {
        const ledger = memoryLedger(sample.stores);
        await scenario({ trigger: await make(), ledger, now, end });
        const { keys } = ledger;
        assert(keys.length === sample.runs, `It started ${keys.length} runs, not ${sample.runs}: ${keys.join(', ')}`);
      }),
    ),
  );
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

/** Polls as a dispatcher does, until the trial's end, a `crash` at the first submit, or `until` holds. */
async function dispatch(
  rule: Rule,
  trial: Trial,
  options: { crash?: 'before' | 'after'; until?(): boolean } = {},
): Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const { context: shared } = trial.ledger;
  let crashed = (): void => {};
  const crash = new Promise<number>((resolve) => {
    crashed = () => resolve(0);
  });
  const context: TriggerContext = {
    ...shared,
    signal,
    now: async () => new Date(trial.now),
    async submit(request) {
      if (!options.crash) return shared.submit(request);
      if (options.crash === 'after') await shared.submit(request);
      stopping.abort();
      crashed();
      // A killed process runs no catch or finally block.
      return new Promise(() => {});
    },
  };

  const poll = trial.trigger.start(context);
  try {
    for (let hasty = 0; trial.now < trial.end && !signal.aborted && !options.until?.(); ) {
      const polling = Promise.race([poll(), crash]);
      const stop = () => {
        stopping.abort();
        const ended = polling.then(
          () => 0,
          () => 0,
        );
        return rule('a poll ends once the signal is aborted', () => pTimeout(ended, { milliseconds: LONGEST_POLL }));
      };
      const wait = await pTimeout(polling, { milliseconds: LONGEST_POLL, fallback: stop });
      hasty = wait === 0 ? hasty + 1 : 0;
      await rule('a poll gives the milliseconds to wait, and not always 0', () => {
        assert(wait >= 0 && hasty < MOST_POLLS_WITHOUT_WAIT, `It gave ${wait}.`);
      });
      trial.now += wait;
      if (wait > 0 && wait <= LONGEST_REAL_WAIT) await sleep(wait);
    }
  } finally {
    stopping.abort();
  }
}
