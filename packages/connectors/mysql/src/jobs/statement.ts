import { type Effect, JobError, quote } from '@rowmill/core';
import { identifier, type Token, tokensOf } from '../tokens.ts';
import { findColumns, findTargets } from './targets.ts';

export interface Placeholder {
  /** Which of the values it takes, from 0. */
  index: number;
  start: number;
  end: number;
  /** It is all that `in (…)` holds, so an array stands for its items. */
  isList: boolean;
  /** The name or the place of the column to which the value is written as it is, if that is plain. */
  column: string | number | undefined;
}

/** What can be told of a statement from its text. */
export interface Statement {
  text: string;
  tokens: Token[];
  /** Its first word. */
  verb: string;
  placeholders: Placeholder[];
  /** Where the word DEFAULT is a column's whole value. */
  defaults: Pick<Placeholder, 'start' | 'end' | 'column'>[];
  /** Apart from what the functions that it calls may do. */
  effect: Effect;
  /** Names among which are the tables that it writes. */
  targets: string[];
  /** The names that stand before a parenthesis. Some are functions. */
  calls: string[];
  /** It may leave something in the session. These statements undo as much of that as can be. */
  undo: string[] | undefined;
  /** Why `db.query` cannot run it. */
  refusal: string | undefined;
}

const TRANSACTION_CONTROL =
  /^(begin|start|commit|rollback|savepoint|release|xa|(un)?lock|set (session )?transaction)\b/;
const SESSION_CONTROL = /^(use|load|set (names|charset|character|role))\b|^set\b.*\bautocommit\b/;
const QUERY = /^(\( )*(select|with|values|table)\b/;
const HARMLESS = /^(show|describe|desc|explain|do|set(?! statement)|(create|drop) temporary)\b/;
const STATELESS = /^(\( )*(select|with|values|table|insert|replace|update|delete|show|describe|desc|explain)\b/;

const MAX_REMEMBERED = { statements: 1000, characters: 10_000 };
const remembered = [new Map<string, Statement>(), new Map<string, Statement>()] as const;

export function readStatement(text: unknown, { backslashes }: { backslashes: boolean }): Statement {
  if (typeof text !== 'string') throw new JobError(`db.query takes a statement as text, but got ${quote(text)}.`);
  const known = remembered[backslashes ? 1 : 0];
  const statement = known.get(text) ?? parse(text, tokensOf(text, backslashes));
  if (known.size >= MAX_REMEMBERED.statements) known.clear();
  if (text.length <= MAX_REMEMBERED.characters) known.set(text, statement);
  return statement;
}

function parse(text: string, tokens: Token[]): Statement {
  const outline = tokens.map(({ word }) => word || '?').join(' ');
  const write = QUERY.test(outline) ? findWriteAfterWith(tokens) : 0;
  const own = write < 0 ? [] : tokens.slice(write);
  const columns = findColumns(own);
  const calls = tokens.filter((token, at) => token.kind !== 'mark' && tokens[at + 1]?.word === '(');
  return {
    text,
    tokens,
    verb: tokens.find(({ word }) => word !== '(')?.word ?? '',
    placeholders: findPlaceholders(tokens, columns),
    defaults: [...columns].flatMap(([{ word, start, end }, column]) => (word ? { start, end, column } : [])),
    effect: write < 0 || HARMLESS.test(outline) ? 'reads' : effectOf(own[0]?.word, outline),
    targets: findTargets(own),
    calls: [...new Set(calls.map(({ text }) => text))],
    undo: STATELESS.test(outline) && !/:=|into @ |get_lock/.test(outline) ? undefined : findUndo(tokens, outline),
    refusal: refusalOf(outline),
  };
}

function findWriteAfterWith(tokens: Token[]): number {
  const verb = tokens.findIndex(({ word, depth }) => depth === 0 && /^(select|update|delete)$/.test(word));
  return tokens[0]?.word === 'with' && tokens[verb]?.word !== 'select' ? verb : -1;
}

function effectOf(verb: string | undefined, outline: string): Effect {
  if (verb === 'delete' || verb === 'truncate' || outline.startsWith('drop table')) return 'deletes';
  return verb === 'create' || (verb === 'insert' && !outline.includes('on duplicate key')) ? 'adds' : 'changes';
}

function refusalOf(outline: string): string | undefined {
  const control = TRANSACTION_CONTROL.exec(outline)?.[0];
  if (control) {
    return (
      `db.query cannot run ${control.toUpperCase()}: db is already a transaction, which commits with the record's ` +
      "progress. To undo a record's writes, throw."
    );
  }
  if (!SESSION_CONTROL.test(outline)) return undefined;
  return (
    'db.query cannot change the database, character set, role or autocommit of its connection, or load a file. ' +
    'Name a table in another database as database.table, and add rows with db.insert.'
  );
}

/** `?` takes the next value, and `$1` the first. */
function findPlaceholders(tokens: Token[], columns: Map<Token, string | number>): Placeholder[] {
  let next = 0;
  return tokens.flatMap((token, at) => {
    if (token.kind !== 'value') return [];
    const { text, start, end } = token;
    const isList = tokens[at - 2]?.word === 'in' && tokens[at - 1]?.word === '(' && tokens[at + 1]?.word === ')';
    return { index: text === '?' ? next++ : Number(text.slice(1)) - 1, start, end, isList, column: columns.get(token) };
  });
}

function findUndo(tokens: Token[], outline: string): string[] {
  const undo = new Set<string>();
  const isSet = outline.startsWith('set ') && !/\b(global|persist|persist_only|password|statement)\b/.test(outline);
  tokens.forEach(({ text, word, depth }, at) => {
    const [before, after] = [tokens[at - 1]?.word, tokens[at + 1]?.word];
    if (before === '@') undo.add(`set @${identifier(text)} = null`);
    else if (isSet && word && depth === 0 && (after === '=' || after === ':='))
      undo.add(`set session ${word} = default`);
  });
  const temporary = /^create (or replace )?temporary table (if not exists )?/.exec(outline)?.[0];
  const name = temporary && tokens[temporary.split(' ').length - 1]?.text;
  if (name) undo.add(`drop temporary table if exists ${identifier(name)}`);
  return [...undo];
}
