import type { Layout } from './format.ts';

/** Where a record came from: enough to write it out again as it was read. */
export interface Origin {
  runId: string;
  layout: Layout;
  raw: unknown;
  line: number | undefined;
}

/** The engine's records and failed records carry their `Origin` under this key. */
export const ORIGIN: unique symbol = Symbol('origin');
