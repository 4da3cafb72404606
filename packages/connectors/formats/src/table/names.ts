import { isBlank } from './layout.ts';

const YEAR_OR_MONTH = /^\s*(?:19|20)\d\d(?:-\d\d)?\s*$/;
const NO_VALUE = /^\s*(?:n\/?a|null|\\N|-+)\s*$/i;

/** A number, an amount, a date or a time. */
export function isFigure(cell: string): boolean {
  return /^\s*\d{4}-\d\d-\d\dT/.test(cell) || (/\d/.test(cell) && !/\p{L}/u.test(cell));
}

export function couldBeName(cell: string): boolean {
  return !isBlank(cell) && !NO_VALUE.test(cell) && (!isFigure(cell) || YEAR_OR_MONTH.test(cell));
}

const USUAL_NAME =
  /^\s*(?:[a-z]+[ _-])?(?:id|name|code|sku|e-?mail|phone|address|city|country|date|description|category|qty|quantity|price|amount)\s*$/i;

/** Words that are common as column names and rare as values. */
export function isUsualName(cell: string): boolean {
  return USUAL_NAME.test(cell);
}

/** A blank name becomes `column_N`, and a repeated one `Name_2`, never taking a name that the header has itself. */
export function nameColumns(header: readonly string[]): string[] {
  const written = new Set(header);
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return header.map((cell, at) => {
    const base = isBlank(cell) ? `column_${at + 1}` : cell;
    let name = base;
    while (taken.has(name) || (name !== cell && written.has(name))) {
      repeats.set(base, (repeats.get(base) ?? 1) + 1);
      name = `${base}_${repeats.get(base)}`;
    }
    taken.add(name);
    return name;
  });
}
