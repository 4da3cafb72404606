/** A number's text, apart from what was written around it. */
export interface Amount {
  /** With a minus in front, if it is negative. */
  number: string;
  currency: string | undefined;
  isPercent: boolean;
}

// No other letters may go with a sign: 5 M€ is five million.
const SIGN = /^(?:\p{Sc}|(?:US|CA?|AU?|NZ|HK|SG?|MX|NT|R)\$|(?:kr|Fr|Rs)\.?|zł|Kč|Ft|lei|円|元)$/u;
const CODES = new Set(Intl.supportedValuesOf('currency'));

export function isCurrency(text: string): boolean {
  return SIGN.test(text) || CODES.has(text);
}

const MAX_LENGTH = 100;
const UNIT = String.raw`([\p{L}\p{Sc}]+(?:(?<=\p{L})\.)?|%)`;
/** Brackets and signs may stand on either side of a unit. A minus counts only after a digit, as `12,-` is twelve. */
const AMOUNT = new RegExp(
  String.raw`^([(+\-−]?)\s*(?:${UNIT}\s*)?([(+\-−]?)\s*([.,]?\d(?:.*\d)?)([)-]?)\s*${UNIT}?([)-]?)$`,
  'u',
);
const SIGNS: Record<string, string> = { '|': '', '+|': '', '-|': '-', '−|': '-', '|-': '-', '(|)': '-' };

/** Takes apart `$9.99`, `12 EUR`, `(123.45)`, `1.200,00-` and `80%`. Whether the rest is a number is not checked. */
export function splitAmount(text: string): Amount | undefined {
  const match = text.length > MAX_LENGTH ? null : AMOUNT.exec(text);
  if (!match) return undefined;
  const [, outerLeft, before, innerLeft, digits, innerRight, after, outerRight] = match;
  const sign = SIGNS[`${outerLeft}${innerLeft}|${innerRight}${outerRight}`];
  const unit = before ?? after;
  const currency = unit === '%' ? undefined : unit;
  if (sign === undefined || (before && after) || (currency && !isCurrency(currency))) return undefined;
  return { number: sign + digits, currency, isPercent: unit === '%' };
}
