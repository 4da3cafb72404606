import { type Check, mustBe } from '@rowmill/core';
import {
  aCentury,
  aCurrency,
  aMark,
  anOrder,
  aPercentReading,
  type ColumnSpec,
  DATE_TYPES,
  type DateOrder,
  type DecimalMark,
  NUMBER_TYPES,
  type PercentReading,
} from './declare.ts';

/** How a whole file writes its values. What a column declares for itself comes first. */
export interface ValueOptions {
  /** Texts that stand for a missing value in any column, such as `['NULL', '-']`. */
  nulls?: readonly string[];
  /** `'.'` for 1,234.50 and `','` for 1.234,50. By default the file must show which it uses. */
  decimalMark?: DecimalMark;
  /** How to read 3/4/2030. By default the file must show it. */
  dateOrder?: DateOrder;
  /** The first of the hundred years that a two-digit year falls in: with 1930, 30 is 1930 and 29 is 2029. */
  century?: number;
  /** Whether 80% is 0.80 (`'fraction'`) or 80 (`'number'`). By default its record fails. */
  percent?: PercentReading;
  /** The one sign or code that amounts may have. By default, the one that each column has in its first rows. */
  currency?: string;
}

export const VALUE_CHECKS: Record<keyof ValueOptions, Check<unknown>> = {
  nulls: mustBe(
    "a list of texts, such as ['NULL', 'NA']",
    (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
  ),
  decimalMark: aMark,
  dateOrder: anOrder,
  century: aCentury,
  percent: aPercentReading,
  currency: aCurrency,
};

/** The value options that are set among these. */
export function valueOptions(options: ValueOptions): ValueOptions {
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => Object.hasOwn(VALUE_CHECKS, name) && value !== undefined),
  );
}

/** Fills in what a column does not declare from the options of its file. */
export function withValueOptions<Spec extends ColumnSpec>(column: Spec, options: ValueOptions): Spec {
  const { nulls, decimalMark: mark, dateOrder: order, century, percent, currency } = options;
  const given = {
    nulls,
    ...(NUMBER_TYPES.includes(column.type) && { mark, percent, currency }),
    ...(DATE_TYPES.includes(column.type) && { order, century }),
  };
  const filled = Object.entries(given).filter(([key, value]) => value && !column[key as keyof ColumnSpec]);
  return { ...column, ...Object.fromEntries(filled) };
}
