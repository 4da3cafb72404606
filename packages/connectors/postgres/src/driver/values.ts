import { jsonText, type SqlKind } from '@rowmill/core';

/** What pg sends unchanged (text, bytes) or as an array literal. */
export function toParameter(value: unknown): unknown {
  if (value === undefined || value === null) return null;
  if (typeof value !== 'object') return String(value);
  if (value instanceof Uint8Array) return value;
  if (value instanceof Date) return value.toISOString();
  return Array.isArray(value) ? Array.from(value, toParameter) : jsonText(value);
}

/** By the oid of a built-in type. */
export type Kinds = Readonly<Record<number, SqlKind>>;

export const OID = {
  bool: 16,
  bytea: 17,
  name: 19,
  int8: 20,
  int2: 21,
  int4: 23,
  text: 25,
  oid: 26,
  json: 114,
  float4: 700,
  float8: 701,
  money: 790,
  bpchar: 1042,
  varchar: 1043,
  date: 1082,
  timestamp: 1114,
  timestamptz: 1184,
  jsonb: 3802,
  tstzrange: 3910,
  tstzmultirange: 4534,
};

export const EXACT: Kinds = {
  [OID.bool]: 'boolean',
  [OID.bytea]: 'bytes',
  [OID.int8]: 'text',
  [OID.int2]: 'number',
  [OID.int4]: 'number',
  [OID.text]: 'text',
  [OID.name]: 'text',
  [OID.bpchar]: 'text',
  [OID.varchar]: 'text',
  [OID.oid]: 'number',
  [OID.json]: 'json',
  [OID.float4]: 'number',
  [OID.float8]: 'number',
  [OID.money]: 'money',
  [OID.timestamptz]: 'utc',
  [OID.jsonb]: 'jsonb',
  [OID.tstzrange]: 'utc',
  [OID.tstzmultirange]: 'utc',
};

export const CONVENIENT: Kinds = { ...EXACT, [OID.int8]: 'number', [OID.timestamptz]: 'time' };
