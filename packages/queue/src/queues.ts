import type { Queue } from 'bullmq';

export interface Ticket<Data = unknown> {
  /** Never used twice: BullMQ ignores an id that it has seen. Not an integer, and without `:`. */
  id: string;
  /** What Bull Board shows as its title. */
  title: string;
  data: Data;
}

export interface Consumer {
  /** Takes no more tickets, and waits for the handlers in progress. Does not hang when the server is away. */
  close(): Promise<void>;
}

/** Delivers tickets at least once, or loses them: the ledger copes with both. Calls fail quickly during an outage. */
export interface Queues {
  send(queue: string, tickets: readonly Ticket[]): Promise<void>;
  /** Has `key` delivered at least once after this call. Calls that pile up become one delivery. */
  wake(queue: string, key: string): Promise<void>;
  /** Those of the tickets that no longer wait for a consumer: lost, removed, or already handed out. */
  notWaiting(queue: string, ids: readonly string[]): Promise<string[]>;
  /** Removes the tickets that have not been handed out. */
  withdraw(queue: string, ids: readonly string[]): Promise<void>;
  /** A ticket is removed when its handler settles, whether that resolves or rejects. */
  consume<Data>(queue: string, concurrency: number, handler: (data: Data) => Promise<void>): Promise<Consumer>;
  /** Deletes the queue with its tickets. */
  discard(queue: string): Promise<void>;
  /** Whether someone has paused the queue, as Bull Board can. */
  isPaused(queue: string): Promise<boolean>;
  /** The BullMQ queue itself, for Bull Board. */
  bull(queue: string): Queue;
  /** Rejects when the server cannot be reached. */
  ping(): Promise<void>;
  close(): Promise<void>;
}
