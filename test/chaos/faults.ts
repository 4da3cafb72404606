import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Server } from '../support/servers.ts';
import { AT } from './boundaries.ts';
import type { Cluster, Member } from './cluster.ts';
import type { Random } from './random.ts';
import {
  at,
  CUT,
  crash,
  DELIVER_LATE,
  type Fault,
  freeze,
  KILLS,
  LEAVE_OPEN,
  LOSE_ANSWER,
  mayKill,
  type Strike,
  type Target,
} from './strikes.ts';
import type { Workload } from './workload.ts';

const serving = ({ members }: Cluster, role = '') => members.filter((it) => it.serving && it.roles.includes(role));

function onMember(name: string, weight: number, role: string, act: (member: Member, target: Target) => unknown): Fault {
  return {
    name,
    weight,
    async inject(target, struck) {
      const member = target.random.pick(serving(target.cluster, role));
      if (!member || !(await mayKill(target.cluster))) return;
      struck();
      await act(member, target);
    },
  };
}

export function onServer(
  name: string,
  weight: number,
  needs: string,
  act: (target: Target) => Promise<unknown>,
): Fault {
  return {
    name,
    weight,
    needs,
    async inject(target, struck) {
      struck();
      await act(target);
    },
  };
}

export async function redisCommand({ port }: Server, command: string): Promise<string> {
  const socket = connect(port, '127.0.0.1');
  socket.write(`${command}\r\n`);
  const [answer] = await once(socket, 'data').finally(() => socket.destroy());
  if (answer[0] === 0x2d) throw new Error(`Redis refused ${command}: ${answer}`);
  return String(answer);
}

/** With a limit of one byte, Redis is full whatever it holds. */
const fillRedis =
  (policy: string) =>
  async ({ redis, random }: Target) => {
    await redisCommand(redis, `config set maxmemory-policy ${policy} maxmemory 1`);
    await sleep(random.between(200, 2000));
    await redisCommand(redis, 'config set maxmemory 0');
  };

async function deploy(members: Member[], version: string): Promise<void> {
  await Promise.all(members.map((member) => Object.assign(member, { env: { JOB_VERSION: version } }).end('SIGTERM')));
}

async function deployReshaped({ cluster, random }: Target): Promise<void> {
  const workers = cluster.members.filter(({ roles }) => roles === 'worker').slice(0, random.between(1, 2));
  await deploy(workers, 'reshaped');
  await sleep(random.between(4000, 7000));
  await deploy(workers, 'edited');
}

function control(
  name: string,
  weight: number,
  act: (workload: Workload, id: string, random: Random) => unknown,
): Fault {
  return {
    name,
    weight,
    async inject({ workload, random }, struck) {
      const id = random.pick(await workload.runsInProgress());
      if (id && (await workload.tell(id, name.split(' ')[0]))) {
        struck();
        await act(workload, id, random);
      }
    },
  };
}

/** Faults that come at any moment. */
export const UNAIMED: Fault[] = [
  ...['api', 'dispatcher', 'worker', 'aggregator', 'tracker'].map((role) =>
    onMember(`kill -9 any ${role}`, role === 'worker' ? 3 : 1, role, (member) => member.end('SIGKILL')),
  ),
  onMember("cut a process's connections", 6, '', ({ proxies }) => proxies.map((proxy) => proxy.cutAll())),
  onMember('cut a process off for seconds', 3, '', async ({ proxies }, { random }) => {
    for (const proxy of proxies) proxy.refuse(true);
    await sleep(random.between(500, 4000));
    for (const proxy of proxies) proxy.refuse(false);
  }),
  onServer('crash Postgres', 2, 'postgres', ({ postgres, random }) => crash(postgres, random)),
  onServer('take the mail server away', 3, 'mail', async ({ smtp, random }) => {
    await smtp.stop();
    await sleep(random.between(500, 3000));
    await smtp.start();
  }),
  onServer('wipe Redis', 3, 'redis', ({ redis }) => redisCommand(redis, 'flushall')),
  onServer('crash Redis', 2, 'redis', ({ redis }) => redis.kill().then(() => sleep(500).then(redis.start))),
  onServer('fill Redis, which evicts', 2, 'redis', fillRedis('allkeys-lru')),
  onServer('fill Redis, which refuses', 2, 'redis', fillRedis('noeviction')),
  { ...onMember('deploy an edited job', 1.5, '', (member) => deploy([member], 'edited')), needs: 'deploy' },
  onServer('deploy a reshaped job', 2, 'deploy', deployReshaped),
  control('pause and resume a run', 4, (workload, id, random) =>
    sleep(random.between(0, 1500)).then(() => workload.tell(id, 'resume')),
  ),
  control('cancel a run', 1.5, () => {}),
];

const FREEZE: Strike = { name: 'freeze at', needs: 'freezer', act: (caught, { cluster }) => freeze(caught, cluster) };
const START = "the start of a worker's transaction";

/** With no transaction for the tracker to end, only the lease keeps the woken worker from committing. */
export const STALE_WORKER = at(START, AT[START], { ...FREEZE, name: 'freeze before' }, 3);

/** For jobs whose tables are in the ledger's database. */
export const FAULTS: Fault[] = [
  ...UNAIMED,
  ...Object.entries(AT).flatMap(([boundary, matches]) => [
    ...KILLS.map((kill) => at(boundary, matches, kill, 0.7)),
    at(boundary, matches, CUT, 1),
    at(boundary, matches, LOSE_ANSWER, 1.5),
    at(boundary, matches, DELIVER_LATE, 1),
    at(boundary, matches, FREEZE, 0.2),
    ...(boundary.startsWith('the commit') ? [at(boundary, matches, LEAVE_OPEN, 0.5)] : []),
  ]),
  STALE_WORKER,
];
