/** What a column's text is read as. Part of the stored format. */
export type SqlKind = 'text' | 'other' | 'number' | 'boolean' | 'bytes' | 'json' | 'jsonb' | 'time' | 'utc' | 'money';

/** A column of a query's result. */
export interface SqlColumn {
  name: string;
  /** For an array, the kind of its items. */
  kind: SqlKind;
  array: boolean;
  /** For money: how many decimals the currency has. */
  scale?: number;
}
