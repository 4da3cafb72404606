import { ConsentNeeded, type FailurePlace, traitsOf } from '@rowmill/core';
import { Restarts, type Work } from '@rowmill/engine';
import { type Standing, selectStandings } from '@rowmill/ledger';

/** What a load has to do with the failed records of other runs. */
export interface Taken {
  partial: boolean;
  alreadyDone: number;
  leftToOthers: number;
  /** The runs whose failed records it has claimed. */
  fromRuns: string[];
}

export const NOTHING_TAKEN: Taken = { partial: false, alreadyDone: 0, leftToOthers: 0, fromRuns: [] };

/** Keeps account of the failed records that a retry or a rejects file asks for. */
export class Claims {
  readonly restarts: Restarts;
  /** The runs that the claimed records were asked of. A later run may have had them since. */
  readonly askedOf = new Set<string>();
  alreadyDone = 0;
  leftToOthers = 0;
  readonly #work: Work;

  constructor(work: Work, from: string | undefined) {
    this.#work = work;
    this.restarts = new Restarts(work.session.outside, work.job.name, traitsOf(work.job), from);
  }

  lookUp(records: readonly FailurePlace[]): Promise<(Standing | undefined)[]> {
    const { session, job, run } = this.#work;
    return selectStandings(session.outside, job.name, records, run.id);
  }

  /** Throws unless a person has accepted every risk, the caller's `own` too. */
  async conclude(own: readonly string[] = []): Promise<Taken> {
    const { restarts, alreadyDone, leftToOthers, askedOf } = this;
    const partial = restarts.arePartial({ missing: alreadyDone + leftToOthers > 0 });
    const risks = this.#work.run.forced ? [] : [...own, ...(await restarts.risks(askedOf))];
    if (risks.length > 0) throw new ConsentNeeded(risks);
    const fromRuns = [...new Set([...askedOf, ...restarts.runs.map(({ id }) => id)])];
    return { partial, alreadyDone, leftToOthers, fromRuns };
  }
}
