// Faults at each step of the commit protocol, for jobs whose database is not the ledger's.
import { setTimeout as sleep } from 'node:timers/promises';
import { commitOf, statementWith } from './boundaries.ts';
import type { Caught, Matcher } from './cluster.ts';
import { onServer, UNAIMED } from './faults.ts';
import { endsTransaction } from './statements.ts';
import {
  at,
  beforeAndAfter,
  CUT,
  crash,
  DELIVER_LATE,
  type Fault,
  freeze,
  KILLS,
  LEAVE_OPEN,
  LOSE_ANSWER,
  type Strike,
  TASKS_OF_PID,
  type Target,
} from './strikes.ts';

const RECEIPT = 'insert into rowmill_receipts';
const APPLIED = 'insert into rowmill.job_databases as d';
const isJobs = (transaction: string) => /savepoint/i.test(transaction);

export const STEPS: Record<string, Matcher> = {
  'step 1, the insert of a receipt': (statement, transaction) => statement.includes(RECEIPT) && isJobs(transaction),
  'step 2, the commit of a prepared outcome': commitOf('set receipt = $3, receipt_slot'),
  "step 3, the commit of a job's writes": commitOf(RECEIPT),
  'step 4, the commit that applies an outcome': commitOf(APPLIED),
};

/** The last two steps for each kind of work, since the commonest kind would otherwise take every fault. */
const KINDS: Record<string, Matcher> = {
  'step 3 of onStart': commitOf(RECEIPT, 'insert into starts'),
  'step 3 of a load': commitOf(RECEIPT, 'insert into loads'),
  'step 3 of db.query': commitOf(RECEIPT, 'insert into written'),
  'step 3 of insertInto': commitOf(RECEIPT, /(copy|into( table)?) \S*(copied|spawned)\b/i),
  'step 3 of upsertInto': commitOf(RECEIPT, /(into|update) \S*latest\b/i),
  'step 3 of a group': commitOf(RECEIPT, 'insert into grouped'),
  'step 3 of a stream': commitOf(RECEIPT, "'mid-stream'"),
  'step 3 of a submit': commitOf(RECEIPT, "'submitting'"),
  'step 3 of publishing': commitOf(RECEIPT, /delete from \S*offers\b/i),
  'step 3 of an atomic run': commitOf(RECEIPT, "'verifying'"),
  'step 3 of a lane': commitOf(RECEIPT, /'in a lane'|'a whole key'/),
  'step 3 of On Complete': commitOf(RECEIPT, 'insert into endings'),
  'step 4 of onStart': commitOf(APPLIED, 'set vars = $2'),
  'step 4 of a load': commitOf(APPLIED, 'loaded = true'),
  'step 4 of a submit': commitOf(APPLIED, 'insert into rowmill.runs'),
  'step 4 of an atomic run': commitOf(APPLIED, 'set committed'),
  'step 4 of publishing': commitOf(APPLIED, 'set published = true'),
  'step 4 of On Complete': (statement, transaction) =>
    commitOf(APPLIED, 'set milestone')(statement, transaction) && !transaction.includes('set published = true'),
};

/** What follows a fault, or the end of a run. */
const SEQUELS: Record<string, Matcher> = {
  'the test for a receipt': (statement, transaction) => statement.includes(RECEIPT) && !isJobs(transaction),
  'the rollback of the test for a receipt': (statement, transaction) =>
    endsTransaction(statement) && transaction.includes(RECEIPT) && !isJobs(transaction),
  'the discarding of an outcome': (statement, transaction) =>
    statement.includes('delete from rowmill.prepared_changes') && !transaction,
  'the search for spent receipts': statementWith('select id from rowmill_receipts where job ='),
  'the deletion of spent receipts': statementWith('delete from rowmill_receipts'),
  'the commit that ends a run': commitOf('endings = endings + 1'),
};

export const POINTS = { ...STEPS, ...KINDS, ...SEQUELS };

/** The frozen process wakes at any moment of its successor's work. */
const FREEZES = beforeAndAfter({
  name: 'freeze',
  needs: 'freezer',
  act: (caught, { cluster, random }) => freeze(caught, cluster, { hurry: true, linger: random.between(0, 2500) }),
});

const crashesOf = (name: string, needs: 'postgres' | 'other') =>
  beforeAndAfter({ name, needs, act: ({ held }, target) => crash(target[needs], target.random).then(held.forward) });

/** The run of the caught transaction, or else one that its process is working on. */
async function runOf({ member, transaction }: Caught, { cluster, workload }: Target): Promise<string | undefined> {
  const lease = /rowmill lease \w+/.exec(transaction)?.[0] ?? '%';
  const tasks = await cluster.sql(`select run_id from ${TASKS_OF_PID} and lease like $2`, [
    member.process.child.pid,
    lease,
  ]);
  return (await workload.runsInProgress()).find((id) => tasks.some(({ run_id }) => run_id === id));
}

const CANCELS = beforeAndAfter({
  name: 'cancel the run',
  isPossible: async (caught, target) => (await runOf(caught, target)) !== undefined,
  async act(caught, target) {
    const id = await runOf(caught, target);
    const told = id && target.workload.tell(id, 'cancel');
    // The request may be waiting for a lock of the caught transaction.
    await Promise.race([told, sleep(1000)]);
    target.random.pick([caught.held.forward, caught.held.cut])();
    await told;
  },
});

const BROKEN_CONNECTIONS = [CUT, LOSE_ANSWER, DELIVER_LATE, LEAVE_OPEN];
const CRASHES = [...crashesOf('crash the ledger', 'postgres'), ...crashesOf("crash the job's database", 'other')];
export const STRIKES = [...BROKEN_CONNECTIONS, ...KILLS, ...FREEZES, ...CANCELS, ...CRASHES];

function combine(points: Record<string, Matcher>, strikes: Strike[], weight: number): Fault[] {
  return Object.entries(points).flatMap(([name, matches]) =>
    strikes.map((strike) => at(name, matches, strike, weight)),
  );
}

export const PROTOCOL_FAULTS: Fault[] = [
  ...combine(STEPS, STRIKES, 6),
  ...combine({ ...KINDS, ...SEQUELS }, [...BROKEN_CONNECTIONS, ...KILLS, ...FREEZES, ...CANCELS], 1.2),
  ...combine({ ...KINDS, ...SEQUELS }, CRASHES, 0.3),
  ...UNAIMED,
  onServer("crash the job's database", 2, 'other', ({ other, random }) => crash(other, random)),
];

/** These restart nothing, and so cost little. */
export const CHEAP_FAULTS = combine(STEPS, [...BROKEN_CONNECTIONS, ...CANCELS], 1);

/** After this, only the receipt can tell that the writes have been made. */
export const UNHEARD_COMMIT = at('step 3 of db.query', KINDS['step 3 of db.query'], LOSE_ANSWER, 1);
