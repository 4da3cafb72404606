import { type ColumnKind, JobError, suggestNearest, type Table } from '@rowmill/core';
import type { Session } from '../driver/session.ts';
import { identifier } from '../tokens.ts';
import { type MysqlColumn, withRules } from './cells.ts';
import type { ForeignKey } from './foreign-keys.ts';

export interface MysqlTable extends Table {
  schema: string;
  columns: MysqlColumn[];
  /** Its CREATE TABLE, without the next auto-increment number. */
  definition: string;
  /** For a stage: the foreign keys of the table that it stands in for. */
  parents?: ForeignKey[];
}

interface Listed {
  schema: string;
  name: string;
  type: string;
  engine: string | null;
  transactions: string | null;
}

interface ListedColumn {
  name: string;
  dataType: string;
  fullType: string;
  fallback: string | null;
  nullable: string;
  extra: string;
  size: string | null;
}

const PART = '`(?:[^`\\0]|``)+`|"(?:[^"\\0]|"")+"|[^.`"\\0]+';
const QUALIFIED_NAME = new RegExp(`^(?:(${PART})\\.)?(${PART})$`);

/** By MySQL's types: how their values are checked, and what Postgres would call them. */
const TYPES: [RegExp, ColumnKind, string][] = [
  [/^((tiny|small|medium|big)?int|year)$/, 'integer', 'bigint'],
  [/^decimal$/, 'decimal', 'numeric'],
  [/^float$/, 'decimal', 'real'],
  [/^double$/, 'decimal', 'double precision'],
  [/^date$/, 'date', 'date'],
  [/^datetime$/, 'date', 'timestamp'],
  [/^timestamp$/, 'date', 'timestamptz'],
  [/^json$/, 'json', 'json'],
  [/char|text|^(enum|set)$/, 'text', 'text'],
  [/binary|blob|geom|point|linestring|polygon|vector/, 'bytes', 'bytea'],
];

/** Finds `table` or `database.table` as written, or else in lower case. It refuses one that cannot roll back. */
export async function describeTable(session: Session, name: string, timeZone: string): Promise<MysqlTable> {
  const table = await findTable(session, name, timeZone);
  if (table) return table;
  if (await findListed(session, name)) throw new JobError(`"${name}" is a view. Name the table behind it instead.`);
  const others = await session.ask<{ name: string }>(
    `select table_name as name from information_schema.tables
     where table_schema = database() and table_type <> 'VIEW' and table_name not like 'rowmill%'`,
  );
  const names = others.map((other) => other.name);
  throw new JobError(`There is no table "${name}".${suggestNearest(name, names)}`);
}

/** As `describeTable`, but it gives nothing for a name that is no table's. */
export async function findTable(session: Session, name: string, timeZone: string): Promise<MysqlTable | undefined> {
  const listed = await findListed(session, name);
  if (!listed || listed.type.includes('VIEW')) return undefined;
  const { schema, name: bareName, engine } = listed;
  const sql = (schema === session.server.options.database ? '' : `${identifier(schema)}.`) + identifier(bareName);
  if (listed.transactions !== 'YES') {
    throw new JobError(
      `Table "${bareName}" uses the ${engine} engine, which cannot roll back, so a crash could write rows twice. ` +
        `Convert it with: alter table ${sql} engine = InnoDB`,
    );
  }
  const own = `table_schema = ${session.literal(schema)} and table_name = ${session.literal(bareName)}`;
  const definition = String((await session.run(`show create table ${sql}`)).rows[0]?.[1]);
  const columns = await session.ask<ListedColumn>(
    `select column_name as name, data_type as dataType, column_type as fullType, column_default as fallback,
       is_nullable as nullable, extra as extra,
       coalesce(numeric_scale, datetime_precision, if(data_type = 'binary', character_octet_length, null)) as size
     from information_schema.columns where ${own} order by ordinal_position`,
  );
  return {
    name,
    sql,
    bareName,
    schema,
    columns: columns.map((column) => toColumn(column, definition, timeZone)),
    uniqueKeys: await readUniqueKeys(session, own),
    takesText: true,
    definition: definition.replace(/(?<=^\).*) AUTO_INCREMENT=\d+/m, ''),
  };
}

async function findListed(session: Session, name: string): Promise<Listed | undefined> {
  const [, schema, table] = QUALIFIED_NAME.exec(name) ?? [];
  if (table === undefined) return undefined;
  const spell = (part: string, fold: (text: string) => string): string =>
    session.literal(
      /^[`"]/.test(part) ? part.slice(1, -1).replaceAll(part.charAt(0).repeat(2), part.charAt(0)) : fold(part),
    );
  const conditions = [String, (text: string) => text.toLowerCase()].map(
    (fold) => `table_schema = ${schema ? spell(schema, fold) : 'database()'} and table_name = ${spell(table, fold)}`,
  );
  for (const condition of new Set(conditions)) {
    const [listed] = await session.ask<Listed>(
      `select table_schema as \`schema\`, table_name as name, table_type as type, t.engine as engine,
         (select transactions from information_schema.engines e where e.engine = t.engine) as transactions
       from information_schema.tables t where ${condition}`,
    );
    if (listed) return listed;
  }
  return undefined;
}

function toColumn(listed: ListedColumn, definition: string, timeZone: string): MysqlColumn {
  const { name, fullType, extra } = listed;
  // MariaDB's JSON is text with a check.
  const isJson = [identifier(name), `"${name}"`].some((sql) => definition.includes(`CHECK (json_valid(${sql}))`));
  const dataType = isJson ? 'json' : fullType.startsWith('tinyint(1)') ? 'boolean' : listed.dataType;
  const [, kind = 'other', type = dataType === 'boolean' ? 'tinyint(1)' : dataType] =
    TYPES.find(([pattern]) => pattern.test(dataType)) ?? [];
  const size = listed.size === null ? null : Number(listed.size);
  const identity = /auto_increment/i.test(extra);
  return withRules({
    name,
    sql: identifier(name),
    type,
    kind: dataType === 'decimal' && size === 0 ? 'integer' : kind,
    array: false,
    local: kind === 'date' && dataType !== 'timestamp' ? { timeZone, dayOnly: dataType === 'date' } : null,
    zone: dataType === 'timestamp' ? 'UTC' : null,
    moneyMark: null,
    fallback: identity ? 'default' : listed.fallback === '' ? "''" : listed.fallback,
    notNull: listed.nullable === 'NO',
    identity,
    generated: /(virtual|stored) generated/i.test(extra),
    dataType,
    size,
    members: Array.from(fullType.matchAll(/'((?:[^']|'')*)'/g), ([, text = '']) =>
      text.replace(/''|\\\\/g, (pair) => pair.charAt(0)),
    ),
    timeZone,
    hidden: /invisible/i.test(extra),
  });
}

async function readUniqueKeys(session: Session, table: string): Promise<string[][]> {
  const parts = await session.ask<{ name: string; part: string | null }>(
    `select index_name as name, column_name as part from information_schema.statistics
     where ${table} and non_unique = 0 order by index_name, seq_in_index`,
  );
  const keys = new Map<string, (string | null)[]>();
  for (const { name, part } of parts) keys.set(name, [...(keys.get(name) ?? []), part]);
  // An expression has no column.
  return [...keys.values()].filter((key): key is string[] => !key.includes(null));
}
