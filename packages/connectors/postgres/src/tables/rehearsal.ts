import type { Table } from '@rowmill/core';
import { checkRow, type RowRules, type RowTrigger } from './row-rules.ts';
import { literal } from './statement.ts';

/** Signs that a trigger asks which table it is on, or does what no rollback undoes. */
const UNREPEATABLE = /\btg_(table_|rel)|dblink|\bhttp(_\w+)?\s*\(|\bsetval\b/i;
const TABLE_IN_STATEMENT = /\b(?:from|join|update|into)\s+(?:only\s+)?(?:(?:\w+|"[^"]*")\.)?(\w+|"[^"]*")/gi;

/**
 * The statements that make a stage for a table with BEFORE INSERT triggers, given its strict copy `<stage>_checked`.
 *
 * The stage keeps rows as they came, since the triggers will fire at the swap. To learn whether the table would take
 * a row, it is passed through the triggers on `<stage>_probe` and into the strict copy, and that is rolled back.
 * Where this cannot tell, the row is let through, and the swap decides.
 */
export function rehearsingStage(table: Table, stage: string, rules: RowRules): string[] {
  const columns = table.columns.filter(({ generated }) => !generated);
  const names = columns.map(({ sql }) => sql).join(', ');
  const insert = (into: string, row: string) =>
    `insert into ${stage}_${into} (${names}) values (${columns.map(({ sql }) => `${row}.${sql}`).join(', ')})`;
  const rehearsed = rules.triggers.filter((trigger) => canRehearse(trigger, table));
  const others = rules.triggers.filter((trigger) => !rehearsed.includes(trigger));
  const mayBeFilled = columns.filter(({ name }) => others.some((trigger) => mayFill(trigger, name)));

  const body = `
    #variable_conflict use_column
    declare
      rowmill_completed record;
      rowmill_checked record;
      rowmill_detail text;
      rowmill_first_clash text;
    begin
      for rowmill_firings in 1..2 loop
        begin
          for rowmill_firing in 1..rowmill_firings loop
            ${insert('probe', 'new')} returning * into rowmill_completed;
            -- A trigger has skipped the row.
            if not found then raise sqlstate 'RM003'; end if;
          end loop;
          ${insert('checked', 'rowmill_completed')} returning * into rowmill_checked;
          ${checkRow(rules, 'rowmill_checked', table.bareName)}
          raise sqlstate 'RM002';
        exception
          when sqlstate 'RM002' then
            -- Kept, so that later rows clash with it.
            if rowmill_firings = 1 then ${insert('checked', 'rowmill_completed')}; end if;
            return new;
          when sqlstate 'RM003' or syntax_error_or_access_rule_violation then return new;
          when not_null_violation then
            get stacked diagnostics rowmill_detail = column_name;
            if rowmill_detail = any(array[${mayBeFilled.map(({ name }) => literal(name)).join(', ')}]::text[]) then
              return new;
            end if;
            raise;
          when unique_violation then
            -- A counter that is rolled back gives every row one number. A true duplicate survives a second firing.
            get stacked diagnostics rowmill_detail = pg_exception_detail;
            if rowmill_detail = rowmill_first_clash then raise; end if;
            rowmill_first_clash := rowmill_detail;
        end;
      end loop;
      return new;
    end`;

  return [
    `create table ${stage} as select ${names} from ${stage}_checked with no data`,
    ...columns.flatMap(({ sql, fallback }) =>
      fallback ? `alter table ${stage} alter ${sql} set default ${fallback}` : [],
    ),
    `create table ${stage}_probe as table ${stage}_checked with no data`,
    ...rehearsed.map(({ name, action }) => `create trigger ${name} before insert on ${stage}_probe ${action}`),
    ...triggerOn(stage, 'before', body),
  ];
}

/** A stage has at most one trigger, whose function has the stage's name. */
export function triggerOn(stage: string, when: 'before' | 'after', body: string): string[] {
  return [
    `create function ${stage}() returns trigger language plpgsql as ${literal(body)}`,
    `create trigger check_row ${when} insert on ${stage} for each row execute function ${stage}()`,
  ];
}

/** A trigger that uses the table itself would find the old rows there, and not the new. */
function canRehearse({ action, source }: RowTrigger, { bareName }: Table): boolean {
  const used = [...(source ?? '').matchAll(TABLE_IN_STATEMENT)].map(([, name = '']) => name);
  const isTable = (name: string) => name.toLowerCase() === bareName || name === `"${bareName}"`;
  return action !== null && !UNREPEATABLE.test(source ?? '') && !used.some(isTable);
}

function mayFill({ source }: RowTrigger, column: string): boolean {
  return source === null || source.toLowerCase().includes(column.toLowerCase());
}
