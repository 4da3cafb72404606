import type { EarlierRun, Status } from '@rowmill/core';
import type { Connection } from '@rowmill/postgres';

/** The digests that identify an input among those of its job. */
export interface InputHash {
  content: string;
  params: string;
}

/** Another run of the same input. */
export interface Repeat extends EarlierRun {
  runId: string;
  /** These three are null once the run has been purged. */
  status: Status | null;
  partial: boolean | null;
  inputName: string | null;
}

/** SQL: whether `condition` holds for any step `s` of the run `runId`. */
const anyStep = (runId: string, condition: string): string =>
  `exists (select from rowmill.steps s where s.run_id = ${runId} and (${condition}))`;
const WORKED = 's.accepted > s.failed or s.wrote';

/** SQL to select from: the run `$1`'s hash as `own`, and the job's other hashes as `h`, with their runs as `r`. */
const OTHERS = `rowmill.input_hashes own join rowmill.input_hashes h on h.job = own.job and h.run_id <> own.run_id
  left join rowmill.runs r on r.id = h.run_id`;
const GOING = 'r.id is not null and r.ended_at is null';
const WROTE = `h.wrote or (${GOING} and ${anyStep('h.run_id', 's.wrote')})`;
const REPEAT_COLUMNS = `h.run_id as "runId", r.status, r.partial, r.input ->> 'name' as "inputName", ${GOING} as going, ${WROTE} as wrote`;
const SAME_PARAMS =
  '(h.params is null or own.params is null or h.params = own.params or h.checked_params = own.checked_params)';

/** SQL: whether `own` and `h` share half of their first records. */
const SAME_START = `cardinality(own.first_records) > 0 and cardinality(h.first_records) > 0
  and 2 * (select count(*) from unnest(own.first_records) as digest where digest = any(h.first_records))
    >= least(cardinality(own.first_records), cardinality(h.first_records))`;

export async function insertInputHash(tx: Connection, runId: string, { content, params }: InputHash): Promise<void> {
  await tx.query(
    `insert into rowmill.input_hashes (run_id, seq, job, content, params)
     select id, seq, job, $2, $3 from rowmill.runs where id = $1`,
    [runId, content, params],
  );
}

export async function saveCheckedParamsHash(db: Connection, runId: string, digest: string): Promise<void> {
  await db.query('update rowmill.input_hashes set checked_params = $2 where run_id = $1', [runId, digest]);
}

/** `allClaimed` is true for a rejects file in which every row has a valid id. */
export async function saveInputFacts(
  db: Connection,
  runId: string,
  facts: { firstRecords: string[]; allClaimed: boolean; forced: boolean },
): Promise<void> {
  await db.query(
    'update rowmill.input_hashes set first_records = $2, all_claimed = $3, forced = $4 where run_id = $1',
    [runId, facts.firstRecords, facts.allClaimed, facts.forced],
  );
}

/**
 * Another run of the same input that has processed a record or is ahead of this run. Of several, returns the one that
 * is the strongest reason to refuse. A rejects file may be submitted again while some of its records are open, because
 * its ids protect each row.
 */
export async function selectRepeat(db: Connection, runId: string): Promise<Repeat | undefined> {
  const { rows } = await db.query<Repeat>(
    `select ${REPEAT_COLUMNS} from ${OTHERS}
     where own.run_id = $1 and h.content = any(array[own.content, (select fingerprint from rowmill.runs where id = $1)])
       and ${SAME_PARAMS} and not h.undone
       and case when ${GOING} then r.loaded or (h.seq < own.seq and r.ending is null)
         else h.worked and not (h.all_claimed and coalesce(r.resolved < r.total - r.successful, false)) end
     order by wrote desc, coalesce(r.loaded, true) desc, going desc, h.seq desc limit 1`,
    [runId],
  );
  return rows[0];
}

export interface InputKind {
  total: number;
  isRejects: boolean;
}

/**
 * An earlier run whose input this run's looks like a corrected copy of. The inputs start with the same records, and the
 * earlier run either ended early, or had failures and about as many records: only the failed ones may be missing. A
 * rejects file is compared only with rejects files.
 */
export async function selectOriginalOfCopy(
  db: Connection,
  runId: string,
  { total, isRejects }: InputKind,
): Promise<Repeat | undefined> {
  const { rows } = await db.query<Repeat>(
    `select ${REPEAT_COLUMNS} from ${OTHERS}
     where own.run_id = $1 and r.job = own.job and (h.worked or ${GOING}) and not h.undone and ${SAME_PARAMS}
       and r.partial = $3
       and (r.partial or r.status in ('stopped', 'cancelled') or (r.failed > 0 and $2 between r.total - r.failed and r.total))
       and h.first_records && own.first_records and ${SAME_START}
     order by h.seq desc limit 1`,
    [runId, total, isRejects],
  );
  return rows[0];
}

/**
 * A later run that has loaded this run's input or a corrected copy, or has refilled the table after it was emptied.
 * Also an earlier run of the same input whose first write came after this run was admitted.
 */
export async function selectLaterRepeat(db: Connection, runId: string): Promise<Repeat | undefined> {
  // Without an upper bound, the planner would expect a third of all hashes to be later, and read them all.
  const { rows } = await db.query<Repeat>(
    `select ${REPEAT_COLUMNS} from ${OTHERS} join rowmill.runs own_run on own_run.id = own.run_id
     where own.run_id = $1 and h.run_id = any(array(
         select run_id from rowmill.input_hashes
         where job = own.job and seq > own.seq and seq <= (select max(seq) from rowmill.runs)
         union all
         select run_id from rowmill.input_hashes where job = own.job and content = own.content and wrote and not own.forced))
       and not h.all_claimed and not h.undone
       and (h.worked or r.loaded) and ${SAME_PARAMS}
       and (own.undone or h.content = own.content or (${SAME_START}
         and (own_run.status = 'stopped' or r.total between own_run.total - own_run.failed and own_run.total)))
     order by wrote desc, h.seq desc limit 1`,
    [runId],
  );
  return rows[0];
}

/**
 * Records on the input's hash whether the run did work and wrote, since the hash outlives the run. Writes for claimed
 * records count for the inputs that those records came from.
 */
export async function closeInputHash(tx: Connection, runId: string): Promise<void> {
  await tx.query(
    `update rowmill.input_hashes
     set worked = worked or ${anyStep('$1', WORKED)}, wrote = wrote or ${anyStep('$1', 's.wrote')}
     where run_id = any(array(
       select $1::text union select (select id from rowmill.runs where seq = origin.seq)
       from (select distinct origin_seq as seq from rowmill.claims where run_id = $1) origin))`,
    [runId],
  );
}

/**
 * Call when another run claims these runs' failed records. Their inputs then count as processed, even if every record
 * failed.
 */
export async function markInputsWorked(tx: Connection, runIds: readonly string[]): Promise<void> {
  await tx.query('update rowmill.input_hashes set worked = true, undone = false where run_id = any($1)', [runIds]);
}

/** Call when a run resumes, because it will write again. */
export async function clearUndone(tx: Connection, runId: string): Promise<void> {
  await tx.query('update rowmill.input_hashes set undone = false where run_id = $1 and undone', [runId]);
}

/** Deletes the hash of a run that is being purged, if the run left no writes or a later hash records the same facts. */
export async function deleteNeedlessHash(db: Connection, runId: string): Promise<void> {
  await db.query(
    `delete from rowmill.input_hashes own where run_id = $1 and (not worked or undone or exists (
       select from rowmill.input_hashes h where h.job = own.job and h.content = own.content and h.params = own.params
         and h.seq > own.seq and h.worked and h.wrote >= own.wrote))`,
    [runId],
  );
}

/** Marks the inputs of the job's ended runs as undone, so that they may be loaded again. `asOf` is by the ledger's clock. */
export async function undoInputs(db: Connection, job: string, asOf: Date): Promise<void> {
  await db.query(
    `update rowmill.input_hashes h set undone = true where job = $1 and not undone
       and not exists (select from rowmill.runs where id = h.run_id and (ended_at is null or ended_at > $2))`,
    [job, asOf],
  );
}
