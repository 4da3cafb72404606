import type { Connection } from '@rowmill/postgres';
import { lowestBlocks } from './blocks.ts';

export type TaskKind = 'load' | 'block' | 'gather' | 'complete';

/** Whether tasks of this kind work on one step's records, and not on the run as a whole. */
export function isInStep(kind: TaskKind): boolean {
  return kind === 'block' || kind === 'gather';
}

export interface TicketedTask {
  id: number;
  runId: string;
  job: string;
  owner: string | null;
  kind: TaskKind;
  step: number | null;
  stepName: string | null;
  lane: number | null;
  generation: number;
  firstIndex: number | null;
  lastIndex: number | null;
  suspect: boolean;
}

const TICKET_COLUMNS = `t.id, t.run_id as "runId", r.job, r.owner, t.kind, t.step, t.lane, t.generation, t.suspect,
  t.first_index as "firstIndex", t.last_index as "lastIndex",
  (select name from rowmill.steps where run_id = t.run_id and position = t.step) as "stepName"`;

/** SQL: whether the status of the run `r` lets the task `t` start. A run cannot end with a prepared outcome. */
export const WANTED = `((t.receipt is not null and (r.ending = 'cancelled' or r.status <> 'paused')) or case t.kind
  when 'complete' then r.status = 'completing'
  when 'load' then r.status = 'loading' and r.ending is null
  else r.status = 'running' and r.ending is null end)`;

/** SQL: the most tickets that one step of one run may have out, which is twice the concurrency of all workers. */
const WINDOW = `(select greatest(8, 2 * sum(concurrency)) from rowmill.processes
  where 'worker' = any(roles) and seen_at > now() - interval '30s')`;

/**
 * SQL: whether the step `s` has enough held records to flush. It reads no more blocks than a group can span. An ordered
 * step counts only blocks whose records all come before the lowest record still upstream.
 */
const CAN_GATHER = `(
  select sum(h.count) >= case when s.upstream is null then 1 when s.aggregator = 'aggregate' then coalesce(s.size, 1) end
  from (select count, last_index from rowmill.blocks where run_id = s.run_id and step = s.position and held
        order by first_index limit coalesce(s.size, 1)) h
  where not s.ordered or s.upstream is null or h.last_index < s.upstream)`;

/** SQL: whether the lane of the task `t` has a record that no record upstream of the step `s` has to precede. */
const LANE_IS_READY = `(select first_index <= coalesce(s.upstream, first_index) from rowmill.blocks
  where run_id = $1 and step = s.position and lane = t.lane order by first_index limit 1)`;

/** SQL: how many more tickets of this kind the step `s` may have out. */
const room = (kind: TaskKind): string => `greatest(0, ${WINDOW} - (select count(*) from rowmill.tasks
  where run_id = $1 and kind = '${kind}' and step = s.position and ticketed_at is not null))`;

/**
 * Marks as ticketed, and returns, the run's tasks that can start and fit in the window, lowest record first. `most`
 * limits the block and gather tasks. If the run has a `maxConcurrency` and `most` is null, none of those is marked: the
 * caller read the run before it had loaded, and does not know the limit.
 */
export async function markTicketed(db: Connection, runId: string, most: number | null): Promise<TicketedTask[]> {
  // With `is null` in place of `num_nulls`, stale statistics would make the planner scan the whole index of unticketed
  // tasks.
  const { rows } = await db.query<TicketedTask>(
    `with ready as materialized (
       select s.*, b.held, b.upstream from (
         select step, held, min(first_index) over (order by step, held rows between unbounded preceding and 1 preceding) as upstream
         from ${lowestBlocks('$1')}) b
       cross join lateral (select * from rowmill.steps where run_id = $1 and position = b.step offset 0) s
       where coalesce(wait_until <= now(), true)
     ), due as (
       (select id from (
          select t.* from ready s cross join lateral (
            select id, first_index from rowmill.tasks
            where run_id = $1 and kind = 'block' and step = s.position and ticketed_at is null and not_before <= now()
            order by first_index
            limit ${room('block')}) t
          where not s.held
          union all
          select t.id, 0 from ready s cross join lateral (
            select id from rowmill.tasks
            where run_id = $1 and kind = 'gather' and step = s.position and ticketed_at is null and not_before <= now()
              and ${CAN_GATHER} offset 0) t
          where s.held and s.keyed is null
          union all
          select t.id, 0 from ready s cross join lateral (
            select id from rowmill.tasks t
            where run_id = $1 and kind = 'gather' and step = s.position and ticketed_at is null and not_before <= now()
              and ${LANE_IS_READY}
            order by first_index limit ${room('gather')}) t
          where s.held and s.keyed is not null and (s.ordered or s.upstream is null)
        ) work order by first_index
        limit coalesce($2, (select 0 from rowmill.runs where id = $1 and max_concurrency is not null)))
       union all
       select id from rowmill.tasks
       where run_id = $1 and kind in ('load', 'complete') and ticketed_at is null and not_before <= now()
       union all
       select id from rowmill.tasks where run_id = $1 and receipt is not null and not_before <= now()
     )
     update rowmill.tasks t set ticketed_at = now(), generation = generation + 1
     from rowmill.runs r
     where r.id = $1 and ${WANTED} and t.id = any(array(
       select id from rowmill.tasks where id = any(array(select id from due)) and num_nulls(ticketed_at) = 1
       for no key update skip locked))
     returning ${TICKET_COLUMNS}`,
    [runId, most],
  );
  return rows.sort((a, b) => (a.firstIndex ?? 0) - (b.firstIndex ?? 0));
}

/** The job's running runs that have not been abandoned, in random order, with the tickets that each has out for its steps. */
export async function countTickets(db: Connection, job: string): Promise<{ runId: string; tickets: number }[]> {
  const { rows } = await db.query<{ runId: string; tickets: number }>(
    `select id as "runId", (select count(*) from rowmill.tasks
       where run_id = r.id and kind in ('block', 'gather') and ticketed_at is not null) as tickets
     from rowmill.runs r where job = $1 and ended_at is null and status = 'running'
       and (owner is null or exists (select from rowmill.processes where owner = r.owner and seen_at > now() - interval '30s'))
     order by random()`,
    [job],
  );
  return rows;
}

/**
 * Tickets that were sent over `age` ms ago and have not been claimed. `wanted` is false if the task may no longer
 * start.
 */
export async function selectUnclaimed(db: Connection, age: number): Promise<(TicketedTask & { wanted: boolean })[]> {
  const { rows } = await db.query<TicketedTask & { wanted: boolean }>(
    `select ${TICKET_COLUMNS}, ${WANTED} as wanted from rowmill.tasks t join rowmill.runs r on r.id = t.run_id
     where t.ticketed_at < now() - $1::float8 * interval '1ms' and t.lease is null`,
    [age],
  );
  return rows;
}

export async function selectRunTickets(db: Connection, runId: string): Promise<TicketedTask[]> {
  const { rows } = await db.query<TicketedTask>(
    `select ${TICKET_COLUMNS} from rowmill.tasks t join rowmill.runs r on r.id = t.run_id
     where t.run_id = $1 and t.ticketed_at is not null and t.lease is null`,
    [runId],
  );
  return rows;
}

/** Voids tickets that have not been claimed, so that their tasks get new ones. */
export async function voidTickets(db: Connection, tickets: readonly TicketedTask[]): Promise<void> {
  if (tickets.length === 0) return;
  await db.query(
    `update rowmill.tasks set ticketed_at = null where id in (
       select id from rowmill.tasks join unnest($1::bigint[], $2::int[]) as given(id, generation) using (id, generation)
       where lease is null for no key update of tasks skip locked)`,
    [tickets.map(({ id }) => id), tickets.map(({ generation }) => generation)],
  );
}
