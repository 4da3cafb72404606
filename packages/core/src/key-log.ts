/** What some records write, by their place in a group. */
export interface KeyedWrites {
  /** Names the table and its key. */
  target: string;
  indexes: number[];
  /** The same text for the same key. Undefined for a record that has none. */
  keys: (string | undefined)[];
  /** The columns that each gives a value. Records with the same ones may share a list. */
  columns: (readonly string[])[];
}

/**
 * Remembers which record last wrote each key, so that one which arrives late, in a retry, a rejects file or a resumed
 * run, does not undo a later one. Records count by where they were first read.
 */
export interface KeyLog {
  /** The records' places in that order, and by place, the columns that later records have written under its key. */
  compare(writes: KeyedWrites): Promise<{ order: number[]; overtaken: Map<number, Set<string>> }>;
  /** Notes the writes at the places `written`, and counts those left out as `superseded`. */
  add(writes: KeyedWrites, outcome: { written: readonly number[]; superseded: number }): Promise<void>;
}
