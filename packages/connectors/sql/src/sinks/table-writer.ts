import { isDeepStrictEqual } from 'node:util';
import {
  type Connection,
  classify,
  type GroupRecord,
  type GroupSink,
  JobError,
  originalsOf,
  type RecordError,
  type SinkContext,
  type SinkPlace,
  sqlStateOf,
} from '@rowmill/core';
import { Condensed, payloadOf } from '@rowmill/steps';
import { isImported } from '../values/as-read.ts';
import { toBatch } from './batch.ts';
import { withImportAdvice } from './cell.ts';
import { copyAroundRefusals } from './copy-around.ts';
import { payloadsAsCopy, payloadsOf } from './copy-data.ts';
import { areRepetitive, type Destination, type RegularRows, toRegularRows, writeTogether } from './regular-rows.ts';
import { restorer } from './unchanged.ts';
import { writeAll } from './write-all.ts';
import { isRefusal, writeEach } from './write-each.ts';

export interface Target extends Destination {
  /** Puts a refusal in the user's terms. */
  reword?(error: RecordError): RecordError;
}

export interface TableWriter extends Required<Pick<GroupSink, 'condense'>> {
  /** Gives the places of the records that it has failed. */
  write(records: GroupRecord[], context: SinkContext): Promise<Set<number>>;
  /** The table as it was described a moment ago. */
  targetFor(context: SinkContext): Promise<Target>;
}

/** How long a table's description is used before it is checked. Any trouble ends that at once. */
const TRUST_MILLIS = 1000;
/** Two rows of one upsert have spelled a key differently. One by one, they fit. */
const SAME_KEY_TWICE = '21000';

/**
 * A sink in which a bad row fails alone. While groups go through clean, each takes one statement. With `look`, which
 * finds the target without writing, records can be condensed before this process has written any.
 */
export function tableWriter(
  name: string,
  find: (context: SinkContext) => Promise<Target>,
  look?: (context: SinkPlace) => Promise<Target>,
): TableWriter {
  let trusted: { step: string; until: number; target: Target } | undefined;
  const stepOf = ({ run, position }: SinkPlace): string => `${run.id}/${position}`;

  async function write(records: GroupRecord[], context: SinkContext): Promise<Set<number>> {
    const step = stepOf(context);
    const known = trusted?.step === step && records.length > 1 ? trusted : undefined;
    let found: Target | undefined;
    if (known && performance.now() >= known.until) {
      found = await find(context);
      if (isDeepStrictEqual(found.table, known.target.table)) known.until = performance.now() + TRUST_MILLIS;
    }
    // If Postgres refuses a row here, the engine halves the group, and the halves take the careful way below.
    const writing = known && performance.now() < known.until && writeIfClean(context.connection, known.target, records);
    if (writing) return writing.then(() => new Set());

    trusted = undefined;
    const target = found ?? (await find(context));
    const refusals = await writeWhatFits(context, target, rowsOf(records, target));
    for (const [position, refusal] of refusals) {
      const error = target.reword?.(refusal) ?? refusal;
      records[position]?.fail(isImported(records[position]) ? withImportAdvice(error) : error);
    }
    if (refusals.size === 0) trusted = { step, until: performance.now() + TRUST_MILLIS, target };
    return new Set(refusals.keys());
  }

  return {
    targetFor: async (context) =>
      trusted?.step === stepOf(context) && performance.now() < trusted.until ? trusted.target : find(context),
    write: (records, context) =>
      write(records, context).catch((error) => {
        trusted = undefined;
        throw asJobError(name, error);
      }),
    async condense(records, context) {
      const step = stepOf(context);
      if (trusted?.step !== step) {
        // Whatever is wrong here, `write` will find too.
        const target = await look?.(context).catch(() => undefined);
        if (!target) return false;
        if (trusted?.step !== step) trusted = { step, until: performance.now() + TRUST_MILLIS, target };
      }
      // Condensed payloads are rebuilt from their fields, which would lose their originals.
      if (records.some((record) => originalsOf(payloadOf(record)))) return false;
      const rows = toRegularRows(trusted.target, rowsOf(records, trusted.target));
      // A worker writes a whole block in one transaction, and the aggregator service a few thousand records.
      if (!rows || areRepetitive(rows)) return false;
      new Condensed(records, rows, () => payloadsOf(rows));
      return true;
    },
  };
}

function rowsOf(records: GroupRecord[], { table }: Target): unknown[] {
  const restore = restorer(table, records[0]);
  return records.map((record) => restore(payloadOf(record), () => record));
}

/** Nothing is refused on the word of an old description: the table may have been put right since. */
function writeIfClean(connection: Connection, target: Target, records: GroupRecord[]): Promise<void> | undefined {
  const regular = condensedRows(records, target) ?? toRegularRows(target, rowsOf(records, target));
  const writing = regular && writeTogether(connection, [regular].flat());
  if (writing) return writing;
  try {
    const batch = toBatch(target.table, rowsOf(records, target), target.key);
    return batch.refused.size === 0 ? writeAll(connection, batch, target.key) : undefined;
  } catch {
    return undefined;
  }
}

/** What stands for these records and no others, if all of them were condensed for such a table. */
export function condensedRows(records: GroupRecord[], { table }: Target): RegularRows[] | undefined {
  const parts: RegularRows[] = [];
  for (let at = 0; at < records.length; at += (parts.at(-1) as RegularRows).count) {
    const payload: unknown = records[at]?.payload;
    if (!(payload instanceof Condensed) || records[at + payload.count - 1]?.payload !== payload) return undefined;
    const rows: RegularRows = payload.form;
    if (!isDeepStrictEqual(rows.destination.table, table)) return undefined;
    parts.push(rows);
  }
  return parts;
}

async function writeWhatFits(context: SinkContext, { table, key }: Target, payloads: unknown[]) {
  const data = key.length === 0 && payloadsAsCopy(table, payloads);
  const few = data && (await copyAroundRefusals(context, table, data, payloads.length));
  if (few) return few;

  const batch = toBatch(table, payloads, key);
  if (!data) {
    try {
      await context.attempt(() => writeAll(context.connection, batch, key));
      return batch.refused;
    } catch (error) {
      if (!isRefusal(error) && sqlStateOf(error) !== SAME_KEY_TWICE) throw error;
    }
  }
  return new Map([...batch.refused, ...(await writeEach(context.connection, batch, key))]);
}

/** Names the table in an error of Postgres's that is the job's, such as a missing permission. */
export function asJobError(table: string, error: unknown): unknown {
  if (error instanceof JobError || classify(error) !== 'job') return error;
  return new JobError(`Cannot write to table "${table}": ${(error as Error).message}.`, { cause: error });
}
