// The moments at which a fault does most harm, as they show on a process's connection to Postgres.
import { isCommit } from './statements.ts';

export const commitOf =
  (...marks: (string | RegExp)[]) =>
  (statement: string, transaction: string) =>
    isCommit(statement) &&
    marks.every((mark) => (typeof mark === 'string' ? transaction.includes(mark) : mark.test(transaction)));

export const statementWith = (mark: string) => (statement: string) => statement.includes(mark);

export const AT = {
  'the commit of a block': commitOf('delete from rowmill.tasks', 'successful = successful +'),
  "the commit of a block's first records": commitOf(
    'update rowmill.blocks set first_index',
    'successful = successful +',
  ),
  'the commit of an upsert': commitOf('insert into public.latest', 'successful = successful +'),
  'the commit of a gathered group': commitOf('lease = null', 'successful = successful +'),
  'the commit of a stream': commitOf("'mid-stream'", 'successful = successful +'),
  'the commit of a chunk of a load': commitOf('update rowmill.runs set total = $2'),
  'the commit of a load': commitOf('loaded = true'),
  'the commit of onStart': commitOf('insert into starts'),
  'the commit of a replaced table': commitOf('delete from public.offers', 'endings = endings + 1'),
  'the commit of a submit': commitOf("'submitting'", 'successful = successful +'),
  'the commit of staged rows': commitOf('insert into rowmill.staged', 'successful = successful +'),
  "the commit of an atomic run's tables": commitOf("'verifying'", 'set committed'),
  'the commit of a rejection': (statement: string, transaction: string) =>
    commitOf('set committed')(statement, transaction) && !transaction.includes("'verifying'"),
  "the commit of a lane's records in order": commitOf("'in a lane'", 'successful = successful +'),
  "the commit of a lane's whole keys": commitOf("'a whole key'", 'successful = successful +'),
  'the commit of On Complete': commitOf('endings = endings + 1'),
  'the insert of a run': statementWith('insert into rowmill.runs'),
  'the claim of a ticket': statementWith('set lease = $3'),
  'the marking of tickets, before their enqueue': statementWith('set ticketed_at = now()'),
  'the reading of a block': statementWith('from rowmill.blocks where id = $1'),
  "the start of a worker's transaction": (statement: string, _: string, { roles }: { roles: string }) =>
    roles === 'worker' && /^begin.*rowmill lease.*savepoint/.test(statement),
  "a record's write": statementWith('insert into written'),
  'the replay of staged rows': statementWith('public.parts'),
  'the call of verify': statementWith("'verifying'"),
  'the middle of a lane': statementWith("'in a lane'"),
  'the middle of a stream': statementWith("'mid-stream'"),
  'the write of On Complete': statementWith('insert into endings'),
};
