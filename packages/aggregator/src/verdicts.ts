import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { pack, RecordError, stackOf, summarize, unpack } from '@rowmill/core';

/** How many verdicts wait to be compressed, and how many neighbouring indexes are compressed together. */
const BATCH = 1024;
/** The log shows a stack for each type of error, but a job may put an id in its types. */
const MAX_STACKS = 100;

type Verdict = [index: number, type: string, message: string];

/**
 * What a stream has passed to `fail`, by index, until the stream ends. That can be every record of the run, so each
 * takes a few compressed bytes, where an error would take a kilobyte and hold on to whatever it points to.
 */
export class Verdicts {
  readonly #compressed = new Map<number, Uint8Array[]>();
  readonly #stacks = new Map<string, string | undefined>();
  readonly #waiting = new Map<number, Verdict[]>();
  #count = 0;
  #open: { range: number; verdicts: Map<number, Verdict> } | undefined;

  add(index: number, error: unknown): void {
    const { type, message } = summarize(error);
    if (!this.#stacks.has(type) && this.#stacks.size < MAX_STACKS) this.#stacks.set(type, stackOf(error));
    append(this.#waiting, rangeOf(index), [index, type, message]);
    if (++this.#count % BATCH > 0) return;
    for (const [range, verdicts] of this.#waiting) append(this.#compressed, range, compress(verdicts));
    this.#waiting.clear();
  }

  /** An error with the type and message of the record's first verdict. Ask once all have been added. */
  find(index: number): Error | undefined {
    const range = rangeOf(index);
    if (this.#open?.range !== range) {
      const verdicts = (this.#compressed.get(range) ?? []).flatMap((bytes) => unpack<Verdict[]>(inflateRawSync(bytes)));
      const latestFirst = verdicts.concat(this.#waiting.get(range) ?? []).reverse();
      this.#open = { range, verdicts: new Map(latestFirst.map((verdict) => [verdict[0], verdict])) };
    }
    const verdict = this.#open.verdicts.get(index);
    return verdict && Object.assign(new RecordError(verdict[1], verdict[2]), { stack: this.#stacks.get(verdict[1]) });
  }
}

/** A copy, since zlib's result is a view of a much larger buffer. */
function compress(verdicts: Verdict[]): Uint8Array {
  return new Uint8Array(deflateRawSync(pack(verdicts)));
}

function rangeOf(index: number): number {
  return Math.floor(index / BATCH);
}

function append<T>(lists: Map<number, T[]>, key: number, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
