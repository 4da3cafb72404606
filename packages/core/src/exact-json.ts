import { parse } from 'lossless-json';

/** Sixteen digits or a large exponent: without either, `JSON.parse` loses nothing. */
const MAY_ROUND = /(?:^|[:,[\s])-?(?:[\d.]{16}|[\d.]{1,15}[eE][+-]?\d{3})/;
/** Either is quick to rule out, as V8 skips ahead for a pattern that is spelled out and has no alternatives. */
const MANY_DIGITS = new RegExp('[\\d.]'.repeat(16));
const EXPONENT = /\d[eE][+-]?\d\d\d/;
const MAX_BIGINT_DIGITS = 2000;
const MAX_DOUBLE_DIGITS = 17;

/** As `JSON.parse`, but no number is rounded. */
export function parseExactJson(text: string): unknown {
  if (!((MANY_DIGITS.test(text) || EXPONENT.test(text)) && MAY_ROUND.test(text))) return JSON.parse(text);
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
}

/** A number with digits that a double does not hold stays text, unless it is whole and so a bigint. */
function parseNumber(text: string): number | bigint | string {
  if (/^-?\d+$/.test(text)) return text.length > MAX_BIGINT_DIGITS ? text : exactInteger(text);
  const value = Number(text);
  const digits = significantDigits(text);
  if (digits === '' || (Number.isFinite(value) && digits === significantDigits(String(value)))) return value;
  const fits = digits.length <= MAX_DOUBLE_DIGITS && significantDigits(value.toPrecision(digits.length)) === digits;
  return fits ? value : text;
}

function significantDigits(number: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/[eE].*|\./g, ''))?.[0] ?? '';
}

/** A number, or a bigint beyond 2^53. */
export function exactInteger(digits: string): number | bigint {
  const value = Number(digits);
  return Number.isSafeInteger(value) ? value + 0 : BigInt(digits);
}
