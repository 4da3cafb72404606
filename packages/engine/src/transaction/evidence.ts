import { EFFECTS, type Effect } from '@rowmill/core';
import type { StepWrites } from '@rowmill/ledger';
import type { Handlers } from '@rowmill/steps';

/** What the verbs of one step, or its aggregator function, have been seen to do during one task. */
export interface Evidence {
  position: number;
  handlers: Handlers;
  effect: Effect;
}

export function strongest(a: Effect, b: Effect): Effect {
  return EFFECTS.indexOf(a) < EFFECTS.indexOf(b) ? b : a;
}

export function writesOf({ position, handlers, effect }: Evidence): StepWrites {
  if (handlers === 'verbs')
    return { position, wrote: effect !== 'reads', overwrote: strongest(effect, 'adds') !== 'adds' };
  // An aggregator function that writes nothing here has its effect elsewhere, and that can be anything.
  return { position, wrote: false, overwrote: effect !== 'adds' };
}
