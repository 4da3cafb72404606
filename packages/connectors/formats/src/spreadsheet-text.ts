// Apostrophes that were already there are guarded too, or taking the guard off would be ambiguous.
const FORMULA = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const NUMBER = /^ *[+-][\d.,'’ \u00a0\u202f]*(?:(?<=\d)[eE][+-]?\d+)?$/;

function needsGuard(cell: string): boolean {
  const first = cell.charCodeAt(0);
  const startsPlainly = (first >= 0x41 && first <= 0x7a) || (first >= 0x30 && first <= 0x39);
  return !startsPlainly && FORMULA.test(cell) && !NUMBER.test(cell);
}

/** Puts an apostrophe before a cell that a spreadsheet would run as a formula. Numbers such as `-12.5` stay. */
export function spreadsheetText(cell: string): string {
  return needsGuard(cell) ? `'${cell}` : cell;
}

/** Undoes `spreadsheetText`. */
export function originalText(cell: string): string {
  return cell.startsWith("'") && needsGuard(cell.slice(1)) ? cell.slice(1) : cell;
}
