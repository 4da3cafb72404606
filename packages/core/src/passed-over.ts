export const PASS_REASONS = [
  'title',
  'skipRows',
  'skipFooterRows',
  'trailer',
  'sep',
  'comment',
  'repeated header',
] as const;

export type PassReason = (typeof PASS_REASONS)[number];

/** The rows of an input that are not records, not blank and not its header. */
export interface PassedOver {
  total: number;
  /** The first few for each reason, in order. `text` is the start of the row. */
  lines: { line: number; reason: PassReason; text: string }[];
  /** The first few columns without a name whose values `import` did not load, by place from 1, each with its first value. */
  columns?: { column: number; line: number; text: string }[];
}
