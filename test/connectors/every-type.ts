import fc from 'fast-check';

const text = fc.string({
  unit: fc.constantFrom('a', ' ', '\\', '\n', '\t', '"', "'", ',', '{', '(', 'é', '🍵', 'NULL', '\\N'),
});
const digits = fc.bigInt({ min: 0n, max: 10n ** 25n }).map(String);
const fraction = fc
  .tuple(fc.constantFrom('', '-'), fc.nat(999), digits, fc.constantFrom('', '0'))
  .map(([sign, whole, rest, zero]) => `${sign}${whole}.${rest}${zero}`);
const number = fc.oneof(digits, fraction, fc.constantFrom('1.0', '1.10', '1e2', '-0', '0.10000000000000001', '1E-400'));
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(number, fc.oneof(text, number).map(JSON.stringify), fc.constantFrom('null', 'true')),
    fc.array(tie('json'), { maxLength: 3 }).map((items) => `[${items.join(' ,')}]`),
    fc
      .array(fc.tuple(fc.constantFrom('b', 'a', '2', '1'), tie('json')), { maxLength: 3 })
      .map((members) => `{ ${members.map(([key, value]) => `"${key}":${value}`).join(',\n')}}`),
  ),
}));
const JSON_TEXTS = [
  '{"avg": 3.3333333333333333}',
  '"123"',
  '"hello"',
  '""',
  'null',
  '"null"',
  '1.0',
  '1.00',
  '1',
  '{"a": [1.10]}',
  '[[1], [2]]',
  '{"a":1,"a":2}',
  '"\\u00e9"',
  '{}',
  json,
];
const instant = fc
  .date({ min: new Date('1800-01-01'), max: new Date('2200-01-01'), noInvalidDate: true })
  .map((date) => date.toISOString());
const TIMES = ['infinity', '-infinity', '0044-03-15 12:00:00.123456 BC', '12345-01-01', instant];
const FLOATS = ['0', '-0', 'NaN', 'Infinity', '-Infinity', '1e-30', '0.1'];
const range = (from, to) => ['empty', '(,)', `[${from},${to})`, `(${from},]`];
const multirange = (from, to) => ['{}', `{(,${from}),[${to},)}`];
const RANGES = {
  int4: [-1, 5],
  int8: [1, '9007199254740993'],
  num: ['1.10', '2.000'],
  date: ['"0044-03-15 BC"', '2030-01-01'],
  ts: ['"2030-01-01 10:00"', 'infinity'],
  tstz: ['"1850-01-01 10:00+01"', '"2030-07-01 10:00:00.5-07"'],
};

/** For each of Postgres's own types: texts of its values, and generators of more. */
const VALUES = {
  ...Object.fromEntries(
    Object.entries(RANGES).flatMap(([name, ends]) => [
      [`${name}range`, range(...ends)],
      [`${name}multirange`, multirange(...ends)],
    ]),
  ),
  ...Object.fromEntries(
    ['text', 'varchar', 'bpchar', 'name', 'refcursor'].map((name) => [name, ['', ' a ', 'NULL', text]]),
  ),
  aclitem: ['pg_monitor=r/pg_monitor'],
  bit: ['', '0', '0101'],
  bool: ['t', 'f'],
  box: ['(1,2),(0,-0.5)'],
  bytea: ['', '\\x00ff5c0a'],
  char: ['', 'a', ' ', '"', '\\303'],
  cid: ['7'],
  cidr: ['10.0.0.0/8', '2001:db8::/32'],
  circle: ['<(1,2),0.1>'],
  date: TIMES,
  float4: [...FLOATS, fc.float().map(String)],
  float8: [...FLOATS, fc.double().map(String)],
  inet: ['192.0.2.1', '192.0.2.1/24'],
  int2: ['-32768', '0'],
  int2vector: ['', '1 2'],
  int4: [fc.integer().map(String)],
  int8: ['-9223372036854775808', '9007199254740993'],
  interval: ['0', '-1 year 2 mons -3 days 04:05:06.000007', '1000000:00:00'],
  json: JSON_TEXTS,
  jsonb: JSON_TEXTS,
  jsonpath: ['$.a[*] ? (@ > 1.10)'],
  line: ['{1,-1,0}'],
  lseg: ['[(0,0),(1,1.5)]'],
  macaddr: ['08:00:2b:01:02:03'],
  macaddr8: ['08:00:2b:01:02:03:04:05'],
  money: ['0', '-1234.56', '92233720368547758.07', '-92233720368547758.08'],
  numeric: ['NaN', 'Infinity', '-Infinity', number],
  oid: ['4294967295'],
  oidvector: ['', '1 2'],
  path: ['[(0,0),(1,1)]', '((0,0),(1,1))'],
  pg_lsn: ['16/B374D848'],
  pg_snapshot: ['10:20:10,14'],
  point: ['(-0,NaN)'],
  polygon: ['((0,0),(1,1),(1,0))'],
  regclass: ['pg_class'],
  regcollation: ['"C"'],
  regconfig: ['english'],
  regdictionary: ['simple'],
  regnamespace: ['public'],
  regoper: ['||/'],
  regoperator: ['+(int4,int4)'],
  regproc: ['now'],
  regprocedure: ['abs(int4)'],
  regrole: ['pg_monitor'],
  regtype: ['int4[]'],
  tid: ['(1,2)'],
  time: ['24:00', '12:00:00.000001'],
  timestamp: TIMES,
  timestamptz: TIMES,
  timetz: ['12:00:00.5+05:30'],
  tsquery: ['', "'a b' & !c:*"],
  tsvector: ['', "'it''s':1A b"],
  txid_snapshot: ['10:20:10,14'],
  uuid: [fc.uuid()],
  varbit: ['', '101'],
  xid: ['7'],
  xid8: ['9007199254740993'],
  xml: ['', '<a b="c">d\n</a>'],
};

/** The types that a table can have. Those that are left out are the server's internal ones, and take no input. */
export const LIST_TYPES = `
  select typname as name, format_type(oid, -1) as type, typdelim as delimiter from pg_type t
  where typnamespace = 'pg_catalog'::regnamespace and typtype in ('b', 'r', 'm') and typarray <> 0
    and typname <> 'gtsvector' order by 1`;

/** `count` texts of values of the type, and as many of arrays of it. Some are null. */
export function samplesOf({ name, delimiter }, count: number): [(string | null)[], (string | null)[]] {
  const choices = VALUES[name];
  if (!choices) throw new Error(`There are no test values for the type ${name}.`);
  const any = fc.option(
    fc.oneof(...choices.map((choice) => (typeof choice === 'string' ? fc.constant(choice) : choice))),
  );
  const sample = (arbitrary) => fc.sample(arbitrary, { seed: 13, numRuns: count });
  const item = any.map((value) => (value === null ? 'NULL' : `"${value.replace(/["\\]/g, '\\$&')}"`));
  const list = (items) => `{${items.join(delimiter)}}`;
  const array = fc.oneof(
    fc.array(item, { maxLength: 3 }).map(list),
    fc.tuple(item, item).map((items) => `[0:1]=${list(items)}`),
    fc
      .tuple(fc.constantFrom('', '[-1:0][3:3]='), item, item)
      .map(([bounds, ...items]) => bounds + list(items.map((one) => list([one])))),
  );
  const fixed = choices.filter((choice) => typeof choice === 'string');
  return [[null, ...fixed, ...sample(any)].slice(0, count), sample(fc.option(array))];
}
