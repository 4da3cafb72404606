import type { StepWrites } from '@rowmill/ledger';
import type { StepPart } from '@rowmill/steps';
import type { Effect, Statement } from './statement.ts';

/** What the verbs of one step, or its aggregator function, have been seen to do during one task. */
export class Evidence {
  readonly position: number;
  readonly part: StepPart;
  effect: Effect = 'reads';

  constructor(position: number, part: StepPart) {
    this.position = position;
    this.part = part;
  }

  note({ effect }: Pick<Statement, 'effect'>): void {
    if (effect === 'changes' || this.effect === 'reads') this.effect = effect;
  }

  get writes(): StepWrites {
    const { position, part, effect } = this;
    if (part === 'verbs') return { position, wrote: effect !== 'reads', overwrote: effect === 'changes' };
    // An aggregator function that writes nothing here has its effect elsewhere, and that can be anything.
    return { position, wrote: false, overwrote: effect !== 'adds' };
  }
}

/** Stands for `db.insert`, mail and `submit`. */
export const ADDITION = { effect: 'adds' } as const;
