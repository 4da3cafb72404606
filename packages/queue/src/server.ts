import type { BackendFactory, QueueOptions, RedisQueueBackend } from 'bullmq';

/** What differs between keeping tickets in Redis and in Postgres. */
export interface QueueServer {
  /** For messages. */
  name: string;
  /** The last two arguments of BullMQ's classes. They are typed as for Redis, like the `Queue` that Bull Board takes. */
  options: QueueOptions;
  backend: BackendFactory<RedisQueueBackend>;
  /** How long a call may take before it counts as an outage. */
  timeoutMs: number | undefined;
  /** How long an idle consumer waits for a notification before it polls. */
  idleSeconds: number;
  /** Throws when the connection is known to be down. */
  assertConnected(): void;
  ping(): Promise<unknown>;
  close(): Promise<void>;
}
