import type { Effect } from '@rowmill/core';
import { JobError, quote, readOnlyError, sqlStateOf } from '@rowmill/core';
import { sqlTokens } from '@rowmill/sql';

/** What can be told of a handler's statement from its text. */
export interface Statement {
  /** Apart from what the functions that it calls may do. */
  effect: Effect;
  /** What may stay in the session afterwards, likewise. `prepared` includes `state`. */
  leaves: 'nothing' | 'state' | 'prepared';
  setsConstraints: boolean;
  inserts: boolean;
  /** The names that stand before a parenthesis. Some are functions. */
  calls: string[];
}

const TRANSACTION_CONTROL = /^(begin|start|commit|end|rollback|abort|savepoint|release|prepare transaction)\b/;
const QUERY = /^(\( )*(select|with|values|table|insert|explain|declare|create)\b/;
const HARMLESS = /^(show|set|reset|fetch|move|close|lock|listen|unlisten|prepare|deallocate|discard|analyze)\b/;
const DELETES = /^(truncate|drop table)\b|\bdelete from\b/;
const CHANGES = /(?<!for |key |on |\. )\b(update|delete|merge into)\b/;
const ADDS = /^create (?!temp)|\b(into|pg_notify)\b/;
const STATELESS = /^(\( )*(select|with|values|table|insert|update|delete|merge|truncate|show|notify|lock)\b/;
const LEAVES_STATE =
  /\b(set_config|pg_settings|pg_(try_)?advisory_lock(_shared)?|into (temp|temporary|local|global|pg_temp))\b/;
const LEAVES_PREPARED = /^(prepare|deallocate|do)\b/;

const MAX_REMEMBERED = { statements: 1000, characters: 10_000 };
const remembered = new Map<string, Statement>();

/** Refuses transaction control: a `COMMIT` would end the block midway, and savepoints would tangle with the engine's. */
export function readStatement(text: unknown): Statement {
  if (typeof text !== 'string') throw new JobError(`db.query takes a statement as text, but got ${quote(text)}.`);
  let statement = remembered.get(text);
  if (statement) return statement;
  statement = parse(text);
  if (remembered.size >= MAX_REMEMBERED.statements) remembered.clear();
  if (text.length <= MAX_REMEMBERED.characters) remembered.set(text, statement);
  return statement;
}

function parse(text: string): Statement {
  const tokens = sqlTokens(text).filter((token) => token !== ';');
  const outline = tokens.map((token) => (token.startsWith('"') ? '"' : token)).join(' ');
  const control = TRANSACTION_CONTROL.exec(outline)?.[0];
  if (control) {
    throw new JobError(
      `db.query cannot run ${control.toUpperCase()}: db is already a transaction, which commits with the record's ` +
        "progress. To undo a record's writes, throw.",
    );
  }
  const names = tokens.filter((_, at) => tokens[at + 1] === '(' && tokens[at - 1] !== 'into');
  const calls = [...new Set(names.map((name) => name.replace(/^"/, '')))];
  const isStateless = STATELESS.test(outline) && !LEAVES_STATE.test(`${outline} ${calls}`);
  const leaves = isStateless ? 'nothing' : LEAVES_PREPARED.test(outline) ? 'prepared' : 'state';
  return {
    effect: effectOf(outline),
    leaves,
    setsConstraints: outline.startsWith('set constraints'),
    inserts: tokens[0] === 'insert',
    calls,
  };
}

function effectOf(outline: string): Effect {
  if (HARMLESS.test(outline)) return 'reads';
  if (DELETES.test(outline)) return 'deletes';
  if (outline.startsWith('notify ')) return 'adds';
  if (!QUERY.test(outline) || CHANGES.test(outline)) return 'changes';
  return ADDS.test(outline) ? 'adds' : 'reads';
}

export const READ_ONLY = '25006';

/** For the error of a statement that may only read. The code is also a standby's, and would pass for an outage. */
export function explainWrite(error: unknown): never {
  throw sqlStateOf(error) === READ_ONLY ? readOnlyError(error) : error;
}
