// What can happen to a statement that a proxy has caught at a boundary.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Server } from '../support/servers.ts';
import type { Smtp } from '../support/smtp.ts';
import { type Caught, type Cluster, type Matcher, until } from './cluster.ts';
import type { Random } from './random.ts';
import type { Workload } from './workload.ts';

export interface Target {
  cluster: Cluster;
  workload: Workload;
  /** The ledger's server. */
  postgres: Server;
  /** The server of the jobs' tables, where that is another. */
  other: Server | undefined;
  redis: Server | undefined;
  smtp: Smtp;
  random: Random;
  /** What the faults in progress need. */
  busy: Set<string | undefined>;
  /** Aborted when the round's work has ended. */
  signal: AbortSignal;
}

export interface Fault {
  name: string;
  weight: number;
  /** Faults that name the same thing do not overlap. */
  needs?: string;
  /** Calls `struck` if and when the fault happens, and resolves once it has been put right. */
  inject(target: Target, struck: () => void): Promise<void>;
}

export interface Strike {
  /** The boundary's name follows it. */
  name: string;
  /** As a fault's, but only from the moment at which it strikes. */
  needs?: string;
  /** Asked at the boundary. If not, the statement goes on unharmed. */
  isPossible?(caught: Caught, target: Target): Promise<boolean>;
  act(caught: Caught, target: Target): Promise<unknown>;
}

/** Waits for a statement at the boundary, and strikes there. */
export function at(boundary: string, matches: Matcher, strike: Strike, weight: number): Fault {
  const name = `${strike.name} ${boundary}`;
  const { needs, isPossible, act } = strike;
  return {
    name,
    weight,
    needs: name,
    async inject(target, struck) {
      const { cluster, busy, signal } = target;
      const caught = await cluster.trap((...sent) => !(needs && busy.has(needs)) && matches(...sent), signal);
      if (!caught) return;
      busy.add(needs);
      if (isPossible && !(await isPossible(caught, target))) caught.held.forward();
      else {
        struck();
        await act(caught, target);
      }
      busy.delete(needs);
    },
  };
}

/** Work that has been in a dying process often enough is rightly taken for the cause, so it is spared one more. */
export async function mayKill({ sql }: Cluster): Promise<boolean> {
  const limit = `case when narrow_to is not null then 1 when kind = 'block' or lane is not null then 2 else 4 end`;
  return (await sql(`select from rowmill.tasks where crashes >= ${limit}`)).length === 0;
}

/** The same harm on each side of a statement. Afterwards, the server has carried it out and the client has not heard. */
export function beforeAndAfter(strike: Strike): [Strike, Strike] {
  const actAfter: Strike['act'] = (caught, target) =>
    caught.held.forwardUnheard().then(() => strike.act(caught, target));
  return [
    { ...strike, name: `${strike.name} before` },
    { ...strike, name: `${strike.name} after`, act: actAfter },
  ];
}

export const KILLS = beforeAndAfter({
  name: 'kill -9',
  isPossible: (_, { cluster }) => mayKill(cluster),
  act: ({ member, held }) => member.end('SIGKILL').then(held.cut),
});

export const CUT: Strike = { name: 'cut the connection before', act: async ({ held }) => held.cut() };

export const LOSE_ANSWER: Strike = {
  name: 'lose the answer to',
  act: ({ held }) => held.forwardUnheard().then(held.cut),
};

/** The client is told that the statement failed, and it arrives after all. */
export const DELIVER_LATE: Strike = {
  name: 'break off, and deliver late',
  async act({ held }, { random }) {
    held.cutClient();
    await sleep(random.between(100, 2500));
    await held.forwardUnheard();
    held.cut();
  },
};

/** The server never learns that its client has gone, so the transaction keeps its locks. */
export const LEAVE_OPEN: Strike = { name: 'leave open on the server', act: async ({ held }) => held.cutClient() };

export const TASKS_OF_PID = 'rowmill.tasks t join rowmill.processes p on p.id = t.holder where p.pid = $1';

/** Stops the process until its leases have gone to others and `linger` ms have passed. Then it goes on where it was. */
export async function freeze({ member, held }: Caught, { sql }: Cluster, { linger = 150, hurry = false } = {}) {
  const { child } = member.process;
  child.kill('SIGSTOP');
  const ids = (await sql(`select t.id from ${TASKS_OF_PID}`, [child.pid])).map(({ id }) => id);
  const owned = `select t.id from ${TASKS_OF_PID} and t.id = any($2)`;
  const ageing = `update rowmill.tasks set renewed_at = renewed_at - interval '10s' where id in (${owned} for update of t skip locked)`;
  const deadline = Date.now() + 45_000;
  await until(async () => {
    if (hurry) await sql(ageing, [child.pid, ids]);
    return Date.now() > deadline || (await sql(owned, [child.pid, ids])).length === 0;
  }, 250);
  await sleep(linger);
  child.kill('SIGCONT');
  held.forward();
}

export async function crash(server: Server, random: Random): Promise<void> {
  await server.kill();
  await sleep(random.between(0, 2000));
  await server.start();
}
