import { decoderFor } from '@rowmill/connectors';
import { ConsentNeeded, type Decoder, type FailurePlace, type KeptRecord, traitsOf, unpack } from '@rowmill/core';
import { Restarts, type Work } from '@rowmill/engine';
import { type FailureRow, type OpenRecord, type Standing, selectRunData, selectStandings } from '@rowmill/ledger';

/** What a load has to do with the failed records of other runs. */
export interface Taken {
  partial: boolean;
  alreadyDone: number;
  leftToOthers: number;
  /** The runs whose failed records it has claimed. */
  fromRuns: string[];
}

export function keptOf({ record }: Pick<FailureRow, 'record'>): KeptRecord {
  return unpack<KeptRecord>(record as Uint8Array);
}

/** Keeps account of the failed records that a load asks for: a retry's, a rejects file's or a watermark's. */
export class Claims {
  readonly restarts: Restarts;
  /** The runs that the claimed records were asked of. A later run may have had them since. */
  readonly askedOf = new Set<string>();
  alreadyDone = 0;
  leftToOthers = 0;
  readonly #work: Work;
  readonly #decoders = new Map<string, Decoder>();

  constructor(work: Work, from: string | undefined) {
    this.#work = work;
    this.restarts = new Restarts(work.session.outside, work.job.name, traitsOf(work.job), from);
  }

  lookUp(records: readonly (FailurePlace | undefined)[]): Promise<(Standing | undefined)[]> {
    const { session, job, run } = this.#work;
    return selectStandings(session.outside, job.name, records, run.id);
  }

  /** The record's `input`, as the run in which it last failed read it. */
  async inputOf(record: OpenRecord): Promise<unknown> {
    const { runId } = record;
    const layoutOf = async () => JSON.parse((await selectRunData(this.#work.session.outside, runId))?.layout as string);
    const decoder = this.#decoders.get(runId) ?? decoderFor(await layoutOf());
    this.#decoders.set(runId, decoder);
    return decoder.input(keptOf(record)[0]);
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
