import { type CellRows, classify, type Destination, RecordError, type Refusals, sqlStateOf } from '@rowmill/core';
import { findRepeats } from '@rowmill/sql';
import type { Connection } from '../driver/connection.ts';
import { insertStatement, rowsAsJson } from './statement.ts';
import { runOverRows } from './write-all.ts';

/** Errors that are one row's own. Any other ends the block, and the engine classifies it. */
const REFUSAL = 'data_exception or integrity_constraint_violation or raise_exception or program_limit_exceeded';
const REFUSAL_CODES = /^(2[23]|P0001|54)/;
/** A data exception by its code, but no row's fault. */
const SEQUENCE_FULL = 'when sequence_generator_limit_exceeded then raise;';
/** After this many passes have met a surprise, every row gets a savepoint. */
const MAX_PASSES = 4;

/** Whether the error is the fault of the row at which it arose. A timeout, for one, strikes wherever the time runs out. */
export function isRefusal(error: unknown): boolean {
  return REFUSAL_CODES.test(sqlStateOf(error) ?? '') && classify(error) === 'record';
}

/**
 * Writes the rows in order, each as if on its own, and gives Postgres's error for those that it refuses.
 *
 * A savepoint around every row would do, but over 64 kept savepoints slow the whole server. So only suspects get
 * one, and as they are refused it is not kept. When another row is refused, the pass is lost: it goes on as a
 * rehearsal, to find the other suspects, and the next pass starts from the top.
 */
export async function writeEach(connection: Connection, destination: Destination, cells: CellRows): Promise<Refusals> {
  const insert = insertStatement(destination, cells);
  await runOverRows(
    connection,
    rowsAsJson(cells),
    `declare
       suspects boolean[] := '{${findClashes(destination, cells).map(Number).join(',')}}';
       total integer := cardinality(rowmill_rows);
       refusals text[];
       start integer := 1;
       reached integer;
       passes integer := 1;
     begin
       loop
         begin
           refusals := '{}';
           for i in start..total loop
             reached := i;
             rowmill_row := rowmill_rows[i];
             if not suspects[i] and passes <= ${MAX_PASSES} then
               ${insert};
             elsif start = 1 then
               begin
                 ${insert};
               exception ${SEQUENCE_FULL} when ${REFUSAL} then
                 refusals := refusals || (i - 1)::text || sqlstate || sqlerrm;
               end;
             end if;
           end loop;
           exit when start = 1;
           raise sqlstate 'RM001';
         exception
           when sqlstate 'RM001' then start := 1; passes := passes + 1;
           ${SEQUENCE_FULL}
           when ${REFUSAL} then suspects[reached] := true; start := reached + 1;
         end;
       end loop;
       perform set_config('rowmill.refusals', to_json(refusals)::text, true);
     end`,
  );
  const { rows } = await connection.query<{ found: string }>(`select current_setting('rowmill.refusals') as found`);
  const found: string[] = JSON.parse(rows[0]?.found ?? '[]');
  const refusals = new Map<number, RecordError>();
  for (let i = 0; i < found.length; i += 3) {
    const [row, code, message] = found.slice(i, i + 3) as [string, string, string];
    refusals.set(Number(row), new RecordError(code, message));
  }
  return refusals;
}

/** A rehearsal forgets the rows before each refusal, so it would miss most rows that clash with an earlier one. */
function findClashes({ table, key }: Destination, cells: CellRows): boolean[] {
  const repeats = (names: string[]) => findRepeats(cells, names);
  const clashes = table.uniqueKeys.map(repeats);
  const updates = key.length === 0 ? [] : repeats(key.map(({ name }) => name));
  return cells.rows.map((_, i) => !updates[i] && clashes.some((clash) => clash[i]));
}
