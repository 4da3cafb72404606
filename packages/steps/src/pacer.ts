import { performance } from 'node:perf_hooks';
import type { Outcome } from './outcome.ts';
import type { StepHost } from './scope.ts';

/** A worker commits after about this long. */
export const TIME_SLICE = 1000;
/** By this time it is plain when a block is far too big, and idle workers should not wait for their share. */
const FIRST_LOOK = 250;
/** The rest is cut into blocks that should take this long, so that they end within one slice. */
const PIECE_TIME = 600;
const MAX_PIECES = 256;
/** Where records take microseconds, reading the clock for each would be a good part of their cost. */
const FAST = { perMillisecond: 100, stride: 8 };
/** What records have been given stays in memory, several times over, until the commit. */
const MAX_BYTES = 2 * 1024 * 1024;
/** Past 64 savepoints with writes in one transaction, every snapshot on the server gets slower. */
export const MAX_WRITING_SCOPES = 60;

/** Decides when to stop working through a list of records or groups, and how to cut up the rest. */
export class Pacer {
  readonly #started = performance.now();
  readonly #host: StepHost;
  readonly #outcome: Outcome;
  readonly #failedBefore: number;
  readonly #total: number;
  #pace: number | undefined;
  #nextLook = 0;

  constructor(host: StepHost, outcome: Outcome, total: number) {
    this.#host = host;
    this.#outcome = outcome;
    this.#failedBefore = outcome.newlyFailed;
    this.#total = total;
  }

  /** Whether to start another, now that `done` have finished and hold this many `bytes`. */
  mayGoOn(done: number, bytes = 0): boolean {
    const { interruption, newlyFailed } = this.#outcome;
    if (interruption?.trouble === 'contention') return this.#stop(MAX_WRITING_SCOPES);
    if (interruption) return false;
    if (done === 0) return true;
    // Records that were in flight when the limit was passed finish the step.
    if (newlyFailed > this.#host.failuresLeft && newlyFailed > this.#failedBefore) return false;
    if (this.#host.stopping) return false;
    if (bytes > MAX_BYTES) return this.#stop((0.9 * done * MAX_BYTES) / bytes);

    const { crowded } = this.#host;
    if (done < this.#nextLook && !crowded) return true;
    const elapsed = performance.now() - this.#started;
    if (crowded) return this.#stop((done * PIECE_TIME) / elapsed);
    if (elapsed < FIRST_LOOK) {
      if (done > FAST.perMillisecond * Math.max(1, elapsed)) this.#nextLook = done + FAST.stride;
      return true;
    }
    const farTooBig = done >= 3 && (elapsed / done) * this.#total > 4 * TIME_SLICE;
    return elapsed < TIME_SLICE && !farTooBig ? true : this.#stop((done * PIECE_TIME) / elapsed);
  }

  /** How many of the `left` to put in each block. */
  pieceSize(left: number): number {
    return Math.max(1, Math.floor(this.#pace ?? left), Math.ceil(left / MAX_PIECES));
  }

  #stop(pace: number): false {
    this.#pace ??= pace;
    return false;
  }
}
