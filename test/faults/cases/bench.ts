import { cp } from 'node:fs/promises';
import { afterAll, type TestContext } from 'vitest';
import { buildCommand } from '../../chaos/build.ts';
import type { ClusterOptions } from '../../chaos/cluster.ts';
import { createFolder, spawnNode } from '../../support/processes.ts';
import { FAST_POSTGRES, redisUrl, startPostgres } from '../../support/servers.ts';
import { openBench } from '../support.ts';

export const cli = await buildCommand();
// Dozens of processes at once would use up the connections of the test run's server.
const postgres = await startPostgres({ ...FAST_POSTGRES, max_connections: 600 });
afterAll(() => postgres.remove());

/** As `openBench`, until the test ends. */
export async function benchFor(test: TestContext, chains: string | string[], options: Partial<ClusterOptions> = {}) {
  const bench = await openBench([chains].flat(), { cli, postgresUrl: postgres.url, redisUrl: redisUrl(), ...options });
  test.onTestFailed(() => console.log(bench.log().slice(-8000)));
  test.onTestFinished(bench.stop);
  return bench;
}

const embedded = createFolder();
const created = spawnNode([cli, 'sql', 'select'], { cwd: embedded }).ended;

/** A folder with these files and an empty embedded ledger, which takes seconds to create and far less to copy. */
export async function embeddedFolder(files: Record<string, string>) {
  const { status, stderr } = await created;
  if (status !== 0) throw new Error(stderr);
  const folder = createFolder(files);
  await cp(embedded, folder, { recursive: true });
  return folder;
}
