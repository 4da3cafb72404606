import { Redis } from 'ioredis';
import { vi } from 'vitest';
import { freePort, type Server, startRedis } from './servers.ts';
import { PATIENTLY } from './waiting.ts';

const SLOTS = 16_384;

/** A private Redis Cluster, as the node that has all slots but one. Of two nodes, the URL names the other. */
export async function startRedisCluster(size: 1 | 2 = 2): Promise<Server> {
  const startNode = async () => {
    const bus = await freePort();
    const server = await startRedis({
      'cluster-enabled': 'yes',
      'cluster-port': bus,
    });
    return { server, bus, client: new Redis(server.url) };
  };
  const nodes = await Promise.all(Array.from({ length: size }, startNode));
  const [first, last] = [nodes[0], nodes[size - 1]];
  await first.client.call('cluster', 'addslots', 0);
  await last.client.call('cluster', 'addslotsrange', 1, SLOTS - 1);
  if (size > 1) await first.client.call('cluster', 'meet', '127.0.0.1', last.server.port, last.bus);
  for (const { client } of nodes) {
    await vi.waitUntil(async () => (await client.cluster('INFO')).includes('cluster_state:ok'), PATIENTLY);
    client.disconnect();
  }
  return {
    ...last.server,
    url: first.server.url,
    remove: async () => void (await Promise.all(nodes.map(({ server }) => server.remove()))),
  };
}
