export interface Holder {
  job: string;
  /** When it got its place, by `performance.now()`. */
  since: number;
}

/** Whether a job that holds `own` of the places may have another. */
export type Admission = (holders: readonly Holder[], own: number) => boolean;

interface Waiter {
  job: string;
  alone: boolean;
  admit(): void;
}

/** An admission may depend on the time. */
const RECHECK_MS = 250;

/** Shares out something scarce among a process's jobs. The job that holds least goes first, then the one that came first. */
export class Places {
  readonly #admission: Admission;
  #holders: (Holder & { alone: boolean })[] = [];
  readonly #waiting = new Set<Waiter>();
  #recheck: NodeJS.Timeout | undefined;

  constructor(admission: Admission) {
    this.#admission = admission;
  }

  get waitingJobs(): string[] {
    return Array.from(this.#waiting, ({ job }) => job);
  }

  /** Gives the function that frees the place. One who must be `alone` waits until all are free, and nobody passes it. */
  acquire(job: string, { alone = false, signal }: { alone?: boolean; signal?: AbortSignal } = {}): Promise<() => void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const giveUp = (): void => {
        this.#waiting.delete(waiter);
        reject(signal?.reason);
        this.#admit();
      };
      const admit = (): void => {
        signal?.removeEventListener('abort', giveUp);
        const holder = { job, alone, since: performance.now() };
        this.#holders.push(holder);
        resolve(() => {
          this.#holders = this.#holders.filter((other) => other !== holder);
          this.#admit();
        });
      };
      const waiter = { job, alone, admit };
      signal?.addEventListener('abort', giveUp);
      this.#waiting.add(waiter);
      this.#admit();
    });
  }

  #admit(): void {
    for (let next = this.#next(); next; next = this.#next()) {
      this.#waiting.delete(next);
      next.admit();
    }
    clearTimeout(this.#recheck);
    if (this.#waiting.size > 0) this.#recheck = setTimeout(() => this.#admit(), RECHECK_MS).unref();
  }

  #next(): Waiter | undefined {
    if (this.#holders[0]?.alone) return undefined;
    let best: { waiter: Waiter; own: number } | undefined;
    for (const waiter of this.#waiting) {
      if (waiter.alone && !best) return this.#holders.length === 0 ? waiter : undefined;
      if (waiter.alone) break;
      const own = this.#holders.filter(({ job }) => job === waiter.job).length;
      if (!best || own < best.own) best = { waiter, own };
      if (own === 0) break;
    }
    return best && this.#admission(this.#holders, best.own) ? best.waiter : undefined;
  }
}
