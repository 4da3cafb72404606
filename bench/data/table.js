import { rowsOf } from './files.js';
import { accepts, SHAPES } from './shapes.js';

/** The table that every contender fills. */
export function createTarget({ columns }, constraint) {
  const parts = [...columns.map(({ name, type }) => `${name} ${type}`), constraint].filter(Boolean);
  return `drop table if exists target; create table target (${parts.join(', ')})`;
}

/** Which rows should end up in the table. */
export const KEEPS = {
  accepted: accepts,
  all: () => true,
  allowed: (row) => Number(row.UnitsSold) > 1000,
  none: () => false,
};
export const ALLOWED = 'check (units_sold > 1000)';

/** What a column adds to the checksum, in SQL and from the generated text. */
const WEIGHTS = {
  text: [(name) => `char_length(${name})`, (text) => text.length],
  date: [(name) => `to_char(${name}, 'YYYYMMDD')::int`, (text) => dateNumber(...text.split('/').map(Number))],
  numeric: [(name) => `(${name} * 100)::bigint`, (text) => Number(text.replace('.', ''))],
  bigint: [(name) => name, Number],
  integer: [(name) => name, Number],
};
const dateNumber = (month, day, year) => year * 10_000 + month * 100 + day;

const expectations = new Map();

function expected(shapeName, count, keeps) {
  const key = [shapeName, count, keeps].join();
  if (!expectations.has(key)) {
    const { columns } = SHAPES[shapeName];
    const sums = columns.map(() => 0);
    let rows = 0;
    for (const row of rowsOf(SHAPES[shapeName], count)) {
      if (!KEEPS[keeps](row)) continue;
      rows++;
      for (const [i, { header, type }] of columns.entries()) sums[i] += WEIGHTS[type][1](row[header]);
    }
    expectations.set(key, [rows, ...sums]);
  }
  return expectations.get(key);
}

/** Throws unless the table's count and each column's checksum are those of the generated rows. Gives the count. */
export async function checkTarget(sql, shapeName, count, keeps) {
  const sums = SHAPES[shapeName].columns.map(
    ({ name, type }) => `coalesce(sum(${WEIGHTS[type][0](name)}), 0) as ${name}`,
  );
  const [row] = await sql(`select count(*) as total, ${sums.join(', ')} from target`);
  const wanted = expected(shapeName, count, keeps);
  for (const [i, [name, value]] of Object.entries(row).entries()) {
    if (Number(value) !== wanted[i]) throw new Error(`Wrong result: ${name} adds up to ${value}, not ${wanted[i]}.`);
  }
  return wanted[0];
}
