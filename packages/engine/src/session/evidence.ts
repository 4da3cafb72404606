import type { Connection, StepPart } from '@rowmill/core';
import type { StepWrites } from '@rowmill/ledger';
import type { Effect, Statement } from './statement.ts';

/** Only a volatile function can write. Those that are written in C, such as `gen_random_uuid`, write no rows. */
const FUNCTIONS_THAT_CAN_WRITE = `
  select proname::text as name, pg_catalog.pg_current_xact_id_if_assigned() is not null as written
  from pg_catalog.pg_proc p join pg_catalog.pg_language l on l.oid = p.prolang
  where proname = any($1::name[]) and provolatile = 'v' and lanname not in ('c', 'internal')
    and pronamespace <> 'pg_catalog'::regnamespace`;

/** What the verbs of one step, or its aggregator function, have been seen to do during one task. */
export class Evidence {
  readonly position: number;
  readonly part: StepPart;
  #effect: Effect = 'reads';
  /** Names that statements have called since the last `checkCalls`. */
  readonly #called = new Set<string>();
  readonly #harmless = new Set<string>();

  constructor(position: number, part: StepPart) {
    this.position = position;
    this.part = part;
  }

  get hasUncheckedCalls(): boolean {
    return this.#called.size > 0 && this.#effect !== 'changes';
  }

  note({ effect, calls }: Statement): void {
    if (effect === 'changes' || this.#effect === 'reads') this.#effect = effect;
    for (const name of calls) if (!this.#harmless.has(name)) this.#called.add(name);
  }

  /** A function is taken to have written if it can, and the transaction has. So ask before anything else writes. */
  async checkCalls(tx: Connection): Promise<void> {
    const names = [...this.#called];
    this.#called.clear();
    const { rows } = await tx.query<{ name: string; written: boolean }>(FUNCTIONS_THAT_CAN_WRITE, [names]);
    if (rows[0]?.written) this.#effect = 'changes';
    for (const name of names) if (!rows.some((row) => row.name === name)) this.#harmless.add(name);
  }

  get writes(): StepWrites {
    const { position, part } = this;
    if (part === 'verbs') return { position, wrote: this.#effect !== 'reads', overwrote: this.#effect === 'changes' };
    // An aggregator function that writes nothing here has its effect elsewhere, and that can be anything.
    return { position, wrote: false, overwrote: this.#effect !== 'adds' };
  }
}

/** Stands for `db.insert`, mail and `submit`. */
export const ADDITION: Statement = { effect: 'adds', calls: [] };
