import type { Job, Mailer } from '@rowmill/core';
import type { Run } from '@rowmill/ledger';
import type { Engine } from '../engine.ts';
import { admitBlocks } from './budget.ts';
import { type Connections, createConnections } from './connections.ts';
import { createLeases, type Leases } from './leases.ts';
import { Places } from './places.ts';
import { createResources, type Resources } from './resources.ts';
import { createRunFacts, type RunFacts } from './run-facts.ts';
import { createTimeZones, type TimeZoneOf } from './time-zone.ts';
import { watchWaits } from './waits.ts';

/** What the services of one process share. */
export interface Host {
  engine: Engine;
  jobs: readonly Job[];
  /** The command that the process belongs to. It works only on that command's runs; a service, on those with none. */
  owner: string | null;
  mailer: Mailer;
  /** Blocks at once. */
  concurrency: number;
  /** A place for each block that the process runs. */
  places: Places;
  connections: Connections;
  leases: Leases;
  resources: Resources;
  factsOf(job: Job, run: Run): Promise<RunFacts>;
  timeZoneOf: TimeZoneOf;
  /** Set at shutdown: work in hand commits as soon as it can, and no more starts. */
  stopping: boolean;
}

export function createHost(
  engine: Engine,
  options: { jobs: readonly Job[]; mailer: Mailer; concurrency: number; taskConnections: number; owner: string | null },
): Host {
  const places = new Places(admitBlocks(options.concurrency));
  const watch = watchWaits(engine, places, () => connections.uses);
  const connections: Connections = createConnections(engine.database, options.taskConnections, watch);
  return {
    engine,
    jobs: options.jobs,
    owner: options.owner,
    mailer: options.mailer,
    concurrency: options.concurrency,
    places,
    connections,
    leases: createLeases(engine),
    resources: createResources(engine),
    factsOf: createRunFacts(engine),
    timeZoneOf: createTimeZones(engine.database),
    stopping: false,
  };
}
