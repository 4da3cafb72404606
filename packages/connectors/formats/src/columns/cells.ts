import { splitAmount } from './amounts.ts';
import { readDate, readDay, readTimestamp } from './dates.ts';
import type { CellRules } from './declare.ts';
import { dependsOnMark, readDecimal, readInteger, wholeNumber } from './numbers.ts';

/** Gives a cell's value, or `undefined` if it does not fit. */
export type CellReader = (cell: string) => unknown;

const BOOLEANS = new Map([
  ...['true', 't', 'yes', 'y', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'f', 'no', 'n', 'off', '0'].map((word) => [word, false] as const),
]);

/** No number, date or boolean is spelled like these. Text can be: NA is Namibia. */
const USUAL_NULLS = /^(?:null|n\/?a|\\N)$/i;
const EQUALS = 0x3d;

export function cellReader(column: CellRules): CellReader {
  const empty = column.optional ? null : undefined;
  const read = typeReader(column, column.year === undefined ? (text) => (text ? undefined : empty) : readUnusual);
  const reader = column.nulls ? withNulls(column.nulls, empty, read) : read;

  function readUnusual(text: string): unknown {
    const inner = withoutFormula(text);
    if (column.type === 'text') return inner || empty;
    if (inner !== text) return inner.startsWith('=') ? undefined : reader(inner);
    if (text === '' || USUAL_NULLS.test(text)) return empty;
    return readNonFinite(text, column) ?? readAmount(text, column);
  }

  return reader;
}

/** For a column that is not declared: the cell as written, or null if it is one of `nulls`. */
export function nullReader(nulls: readonly string[]): CellReader {
  return withNulls(nulls, null, (cell) => cell);
}

function withNulls(nulls: readonly string[], empty: null | undefined, read: CellReader): CellReader {
  const texts = new Set(nulls.map(trim));
  return (cell) => (texts.has(trim(cell)) ? empty : read(cell));
}

/** Reads the usual forms of a type, and leaves the trimmed text of any other to `otherwise`. */
function typeReader(column: CellRules, otherwise: CellReader): CellReader {
  const { mark } = column;
  const isOld = column.year === undefined;
  // A closure for each type, and not one around them all, so that the compiler can inline what each calls.
  switch (column.type) {
    case 'text':
      return (cell) => {
        const text = trim(cell);
        return text !== '' && (isOld || text.charCodeAt(0) !== EQUALS) ? text : otherwise(text);
      };
    case 'integer':
      return (cell) => readInteger(trim(cell), mark, isOld) ?? otherwise(trim(cell));
    case 'decimal':
      if (!mark && !isOld) return (cell) => readUnmarked(trim(cell)) ?? otherwise(trim(cell));
      return (cell) => readDecimal(trim(cell), mark) ?? otherwise(trim(cell));
    case 'boolean':
      return (cell) => BOOLEANS.get(trim(cell).toLowerCase()) ?? otherwise(trim(cell));
    case 'date': {
      const read = remembering((text) => readDate(text, column));
      return (cell) => read(trim(cell)) ?? otherwise(trim(cell));
    }
    case 'timestamp': {
      const dayOf = remembering((text) => readDay(text, column));
      return (cell) => readTimestamp(trim(cell), dayOf) ?? otherwise(trim(cell));
    }
  }
}

function readUnmarked(text: string): string | undefined {
  return dependsOnMark(text) ? undefined : readDecimal(text, undefined);
}

function readAmount(text: string, { type, mark, currency, percent }: CellRules): unknown {
  const amount = type === 'integer' || type === 'decimal' ? splitAmount(text) : undefined;
  if (!amount || /e/i.test(amount.number) || (!mark && dependsOnMark(amount.number))) return undefined;
  if ((amount.currency && amount.currency !== currency) || (amount.isPercent && !percent)) return undefined;
  const number = readDecimal(amount.isPercent && percent === 'fraction' ? `${amount.number}e-2` : amount.number, mark);
  return type === 'integer' ? wholeNumber(number) : number;
}

/** In Postgres's spelling, for a table's column that holds such values. */
function readNonFinite(text: string, { type, nonFinite }: CellRules): string | undefined {
  const match = nonFinite && /^(?:(nan)|(?:\+|(-))?inf(?:inity)?)$/i.exec(text);
  if (!match) return undefined;
  const [, nan, sign = ''] = match;
  if (type === 'date' || type === 'timestamp') return nan ? undefined : `${sign}infinity`;
  return nan ? 'NaN' : `${sign}Infinity`;
}

/** Exports write `="00123"` so that a spreadsheet keeps the zeros. This gives the trimmed text inside. */
export function withoutFormula(text: string): string {
  if (text.length < 3 || !text.startsWith('="') || !text.endsWith('"')) return text;
  const inner = text.slice(2, -1);
  return inner.replaceAll('""', '').includes('"') ? text : trim(inner.replaceAll('""', '"'));
}

/** Also takes off the NULs that fixed-width exports pad with. */
export function trim(cell: string): string {
  if (cell === '') return cell;
  const [first, last] = [cell.charCodeAt(0), cell.charCodeAt(cell.length - 1)];
  if (first > 0x20 && first < 0x7f && last > 0x20 && last < 0x7f) return cell;
  let end = cell.length;
  while (cell[end - 1] === '\0') end--;
  return cell.slice(0, end).trim();
}

const MAX_REMEMBERED = 40_000;
/** V8 keeps a longer substring as a view of its parent, so remembering one would hold on to a whole slice. */
const MAX_COPIED_LENGTH = 12;

/** A file has few distinct dates, and looking one up is quicker than reading it. */
function remembering(read: (text: string) => string | undefined): typeof read {
  const known = new Map<string, string>();
  return (text) => {
    let value = known.get(text);
    if (value !== undefined) return value;
    value = read(text);
    if (value !== undefined && text.length <= MAX_COPIED_LENGTH && known.size < MAX_REMEMBERED) known.set(text, value);
    return value;
  };
}
