import type { Queue } from 'bullmq';

export interface Ticket<Data = unknown> {
  /** Must be unique, because BullMQ ignores an id that it has seen. BullMQ refuses an integer, or an id with `:`. */
  id: string;
  /** What Bull Board shows as its title. */
  title: string;
  data: Data;
}

export interface Consumer {
  /** Takes no more tickets, and waits for the handlers in progress. Does not hang when the server is down. */
  close(): Promise<void>;
}

/** A ticket may be delivered twice or lost; the ledger copes with both. Calls fail quickly during an outage. */
export interface Queues {
  send(queue: string, tickets: readonly Ticket[]): Promise<void>;
  /** Delivers `key` at least once after this call. Several calls may be merged into one delivery. */
  wake(queue: string, key: string): Promise<void>;
  /** The ids of the tickets that are no longer waiting: lost, removed, or taken by a consumer. */
  notWaiting(queue: string, ids: readonly string[]): Promise<string[]>;
  /** Removes the tickets that have not been handed out. */
  withdraw(queue: string, ids: readonly string[]): Promise<void>;
  /** A ticket is removed when its handler returns or throws. */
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
