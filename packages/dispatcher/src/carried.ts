import { isDeepStrictEqual } from 'node:util';
import { type Decoder, type EarlierFailure, type Rows, SOURCE_STEP } from '@rowmill/core';
import { keyOf, type Work } from '@rowmill/engine';
import type { OpenRecord } from '@rowmill/ledger';
import { Claims, type Taken } from './claims.ts';
import type { Lineage } from './parsed.ts';

/** Finds the failed record behind each row that a watermark reads again. */
export class CarriedRows {
  readonly #work: Work;
  readonly #claims: Claims;

  constructor(work: Work) {
    this.#work = work;
    this.#claims = new Claims(work, undefined);
  }

  async trace(failures: readonly (EarlierFailure | undefined)[], rows: Rows, decoder: Decoder): Promise<Lineage[]> {
    const standings = await this.#claims.lookUp(failures);
    const lineages: Lineage[] = [];
    for (const [at, standing] of standings.entries()) {
      const changed = failures[at]?.changed;
      if (standing?.state === 'open') {
        this.#claims.askedOf.add(standing.runId);
        lineages.push(changed ? { replaces: standing } : await this.#claim(standing, decoder.input(rows.raw(at))));
      } else {
        // A retry or a rejects file has processed this version, or is processing it.
        lineages.push(standing && !changed ? 'left-out' : 'new');
      }
    }
    return lineages;
  }

  conclude(): Taken {
    return { partial: false, alreadyDone: 0, leftToOthers: 0, fromRuns: [...this.#claims.askedOf] };
  }

  /** A fix may be in any step, so the record starts at the top, unless that would repeat what it has written. */
  async #claim(from: OpenRecord, input: unknown): Promise<Lineage> {
    const unchanged = isDeepStrictEqual(input, await this.#claims.inputOf(from));
    const hasStep = from.step === SOURCE_STEP || this.#work.steps.some(({ name }) => name === from.step);
    const restart = hasStep
      ? await this.#claims.restarts.add(from)
      : { step: 0, atAggregator: false, written: from.written };
    const goesOn = unchanged && restart.written.length > 0 && from.step !== SOURCE_STEP;
    const start = goesOn ? { filtered: true } : { step: 0, atAggregator: false };
    return {
      ...restart,
      ...start,
      from,
      kept: () => this.#claims.keptOf(from),
      key: unchanged ? keyOf(from) : undefined,
    };
  }
}
