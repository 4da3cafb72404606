import { isDeepStrictEqual } from 'node:util';
import {
  type CellRows,
  classify,
  type Destination,
  type EncodeContext,
  type GroupRecord,
  JobError,
  type Refusals,
  type SinkContext,
  type Tables,
} from '@rowmill/core';
import { isImported } from '../values/as-read.ts';
import { withImportAdvice } from './cell.ts';
import { payloadsAsCells } from './cell-rows.ts';
import { type RegularRows, toRegularRows } from './regular-rows.ts';
import { payloadsAsText } from './text-rows.ts';
import { restorer } from './unchanged.ts';

/** How long a table's description is used before it is checked. Any trouble ends that at once. */
const TRUST_MILLIS = 1000;

/** The destination of one step of one run, as it was last described. */
interface Described {
  step: string;
  destination: Destination;
  until: number;
  /** No row has been refused since. */
  clean: boolean;
}

/** Writes groups so that a bad row fails alone. While groups go through clean, each takes one statement. */
export class TableWriter {
  readonly #name: string;
  readonly #find: (context: SinkContext) => Promise<Destination>;
  #described: Described | undefined;

  constructor(name: string, find: (context: SinkContext) => Promise<Destination>) {
    this.#name = name;
    this.#find = find;
  }

  /** The table as it was described a moment ago. */
  async destinationFor(context: SinkContext): Promise<Destination> {
    const known = this.#trusted(context);
    if (known && performance.now() < known.until) return known.destination;
    const destination = await this.#find(context);
    if (known && isDeepStrictEqual(destination, known.destination)) known.until = performance.now() + TRUST_MILLIS;
    else if (known) known.clean = false;
    return destination;
  }

  /** `look` finds the destination outside the transaction. Whatever is wrong with that, `write` will find too. */
  async encode(
    records: GroupRecord[],
    context: EncodeContext,
    look: () => Promise<Destination>,
  ): Promise<RegularRows | undefined> {
    let destination = this.#described?.step === stepOf(context) ? this.#described.destination : undefined;
    if (!destination) {
      destination = await look().catch(() => undefined);
      if (destination && this.#described?.step !== stepOf(context)) this.#remember(context, destination, true);
    }
    return destination && toRegularRows(destination, rowsOf(records, destination));
  }

  /** Gives the places of the records that it has failed. */
  async write(records: GroupRecord[], context: SinkContext, encoded?: RegularRows): Promise<Set<number>> {
    try {
      // A single record may be what is left of a halved group, and gets the last word from a fresh description.
      if (records.length > 1 && (await this.#writeIfClean(records, context, encoded))) return new Set();
      return await this.#writeWhatFits(records, context);
    } catch (error) {
      if (this.#described) this.#described.clean = false;
      throw asJobError(this.#name, error);
    }
  }

  /**
   * No row is refused on the word of an old description, since the table may have been put right. If the database
   * refuses one here, the engine halves the group, and the halves take the careful way.
   */
  async #writeIfClean(
    records: GroupRecord[],
    context: SinkContext,
    encoded: RegularRows | undefined,
  ): Promise<boolean> {
    if (this.#trusted(context)) await this.destinationFor(context);
    const destination = this.#trusted(context)?.destination;
    if (!destination) return false;
    const regular = fitting(encoded, destination) ?? toRegularRows(destination, rowsOf(records, destination));
    if (regular?.repeats === 0) return context.connection.writeText(destination, regular).then(() => true);
    const cells = cellsIfAllFit(destination, rowsOf(records, destination));
    return cells !== undefined && context.connection.writeCells(destination, cells).then(() => true);
  }

  async #writeWhatFits(records: GroupRecord[], context: SinkContext): Promise<Set<number>> {
    const destination = await this.#find(context);
    const refusals = await writeWhatFits(context.connection, destination, rowsOf(records, destination));
    for (const [at, error] of refusals) records[at]?.fail(isImported(records[at]) ? withImportAdvice(error) : error);
    this.#remember(context, destination, refusals.size === 0);
    return new Set(refusals.keys());
  }

  #trusted(context: SinkContext): Described | undefined {
    return this.#described?.step === stepOf(context) && this.#described.clean ? this.#described : undefined;
  }

  #remember(context: SinkContext | EncodeContext, destination: Destination, clean: boolean): void {
    this.#described = { step: stepOf(context), destination, until: performance.now() + TRUST_MILLIS, clean };
  }
}

function stepOf({ run, position }: SinkContext | EncodeContext): string {
  return `${run.id}/${position}`;
}

function rowsOf(records: GroupRecord[], { table }: Destination): unknown[] {
  const restore = restorer(table, records[0]);
  return records.map((record) => restore(record.payload, () => record));
}

/** The encoded rows, if they were made for the table as it is now. */
export function fitting(encoded: RegularRows | undefined, destination: Destination): RegularRows | undefined {
  return encoded && isDeepStrictEqual(encoded.destination, destination) ? encoded : undefined;
}

function cellsIfAllFit(destination: Destination, payloads: unknown[]): CellRows | undefined {
  try {
    const cells = payloadsAsCells(destination, payloads);
    return cells.refused.size === 0 ? cells : undefined;
  } catch {
    return undefined;
  }
}

async function writeWhatFits(tables: Tables, destination: Destination, payloads: unknown[]): Promise<Refusals> {
  const { table, key } = destination;
  const text = key.length === 0 && payloadsAsText(table, payloads);
  const few = text && (await tables.writeTextAround(table, text, payloads.length));
  if (few) return few;

  const cells = payloadsAsCells(destination, payloads);
  const refusals = await tables.writeEach(destination, cells, Boolean(text));
  for (const [row, error] of refusals) cells.refused.set(cells.positions[row] as number, error);
  return cells.refused;
}

/** Names the table in a database's error that is the job's, such as a missing permission. */
export function asJobError(table: string, error: unknown): unknown {
  if (error instanceof JobError || classify(error) !== 'job') return error;
  return new JobError(`Cannot write to table "${table}": ${(error as Error).message}.`, { cause: error });
}
