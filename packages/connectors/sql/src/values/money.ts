/** Postgres reads and writes `money` in the notation of its `lc_monetary`. These convert from and to plain decimals. */

const WITH_POINT = /^\s*([+-]?)(?=\.?\d)(\d*)\.(\d*)\s*$/;

export function hasDecimalPoint(text: string): boolean {
  return WITH_POINT.test(text);
}

/** `mark` is the currency's decimal mark. A currency with no cents shows none, so the amount is rounded here. */
export function toMoneyText(decimal: string, mark: string | null): string {
  const [, sign, whole, fraction] = WITH_POINT.exec(decimal) ?? [];
  if (fraction === undefined) return decimal;
  if (mark !== null) return `${sign}${whole}${mark}${fraction}`;
  return `${sign}${BigInt(whole || 0) + (fraction >= '5' ? 1n : 0n)}`;
}

/** Postgres writes all of the currency's `scale` decimals, and no currency's symbol has a digit or a minus. */
export function fromMoneyText(text: string, scale: number): string {
  const digits = text.replace(/\D/g, '').padStart(scale + 1, '0');
  const sign = /[-\u2212(]/.test(text) ? '-' : '';
  return scale === 0 ? sign + digits : `${sign}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}
