import { ConsentNeeded, type Decoder, decoderFor, type FailurePlace, traitsOf, unpack } from '@rowmill/core';
import { keptInput, Restarts, type Work } from '@rowmill/engine';
import {
  FAILURE_PAGE_BYTES,
  type OpenRecord,
  type Standing,
  selectKeptRecords,
  selectRunData,
  selectStandings,
} from '@rowmill/ledger';
import type { KeptRecord } from '@rowmill/steps';

/** A summary of the failed records that a load has claimed from other runs. */
export interface Taken {
  partial: boolean;
  alreadyDone: number;
  leftToOthers: number;
  /** The runs whose failed records it has claimed. */
  fromRuns: string[];
}

/** Tracks the failed records that a retry, a rejects file or a watermark loads again. */
export class Claims {
  readonly restarts: Restarts;
  /** The runs that the claimed records were asked of. A later run may have had them since. */
  readonly askedOf = new Set<string>();
  alreadyDone = 0;
  leftToOthers = 0;
  readonly #work: Work;
  readonly #decoders = new Map<string, Decoder>();
  /** The open records of the last `lookUp`, and a page of what was kept of them. */
  #open: OpenRecord[] = [];
  #kept = new Map<OpenRecord, Uint8Array>();

  constructor(work: Work, from: string | undefined) {
    this.#work = work;
    this.restarts = new Restarts(work.transaction.outside, work.job.name, traitsOf(work.job), from);
  }

  async lookUp(records: readonly (FailurePlace | undefined)[]): Promise<(Standing | undefined)[]> {
    const { transaction, job, run } = this.#work;
    const standings = await selectStandings(transaction.outside, job.name, records, run.id);
    this.#open = standings.filter((standing) => standing?.state === 'open');
    return standings;
  }

  /** For a record of the last `lookUp`. It reads ahead, so ask in order. */
  async keptOf(record: OpenRecord): Promise<KeptRecord> {
    if (!this.#kept.has(record)) {
      const page: OpenRecord[] = [];
      let bytes = 0;
      for (const next of this.#open.slice(this.#open.indexOf(record))) {
        page.push(next);
        bytes += next.bytes;
        if (bytes >= FAILURE_PAGE_BYTES) break;
      }
      const kept = await selectKeptRecords(this.#work.transaction.outside, page);
      this.#kept = new Map(page.map((open, at) => [open, kept[at] as Uint8Array]));
    }
    return unpack(this.#kept.get(record) as Uint8Array);
  }

  /** The record's `input`, as the run in which it last failed read it. */
  async inputOf(record: OpenRecord): Promise<unknown> {
    const { runId } = record;
    const layoutOf = async () =>
      JSON.parse((await selectRunData(this.#work.transaction.outside, runId))?.layout as string);
    const decoder =
      this.#decoders.get(runId) ?? decoderFor(this.#work.engine.connectors, await layoutOf(), this.#work.job);
    this.#decoders.set(runId, decoder);
    return keptInput(await this.keptOf(record), decoder);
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
