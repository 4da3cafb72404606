import { exactInteger } from '@rowmill/core';
import type { DecimalMark } from './declare.ts';

const MAX_LENGTH = 2000;
const MAX_EXPONENT = 1000;
const SPACERS = " '’\\u00a0\\u2009\\u202f";

/** Sign, whole part, fraction and exponent. Groups are of three digits, or of two and then three as in India. */
function pattern(mark: string, groupMarks: string): RegExp {
  const grouped = `[1-9]\\d{0,2}(?<group>[${groupMarks}${SPACERS}])(?:(?:\\d{3}\\k<group>)*|(?:\\d\\d\\k<group>)+)\\d{3}`;
  return new RegExp(`^([+\\-−]?)(\\d*|${grouped})(?:[${mark}](\\d*))?(?:[eE]([+-]?\\d+))?$`);
}

const PATTERNS = { '.': pattern('.', ','), ',': pattern(',', '.'), unknown: pattern('.', '') };

/** Whether the text is digits with at most a minus and one inner `mark`, and so needs no pattern. */
function isPlain(text: string, mark: number): boolean {
  const first = text.charCodeAt(0) === 0x2d ? 1 : 0;
  const last = text.length - 1;
  let marks = 0;
  for (let at = first; at <= last; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x30 && code <= 0x39) continue;
    if (code !== mark || marks++ > 0 || at === first || at === last) return false;
  }
  return last >= first;
}

/** The number with a point, no thousands marks and no exponent. While `mark` is unknown, no comma is taken. */
export function readDecimal(text: string, mark: DecimalMark | undefined): string | undefined {
  if (mark !== ',') {
    if (isPlain(text, 0x2e)) return text;
  } else if (isPlain(text, 0x2c)) return text.replace(',', '.');

  const match = text.length > MAX_LENGTH ? null : PATTERNS[mark ?? 'unknown'].exec(text);
  if (!match) return undefined;
  const [, sign, grouped = '', group, fraction = '', exponent = '0'] = match;
  const whole = group ? grouped.replaceAll(group, '') : grouped;
  if (whole + fraction === '' || Math.abs(Number(exponent)) > MAX_EXPONENT) return undefined;

  const point = whole.length + Number(exponent);
  const digits = ('0'.repeat(Math.max(-point, 0)) + whole + fraction).padEnd(point, '0');
  const before = digits.slice(0, Math.max(point, 0)).replace(/^0+/, '') || '0';
  const after = digits.slice(Math.max(point, 0));
  return `${sign === '' || sign === '+' ? '' : '-'}${before}${after && `.${after}`}`;
}

/** Whether the point could as well be a thousands mark, as in 1.250. */
export function dependsOnMark(text: string): boolean {
  return /^[+\-−]?[1-9]\d{0,2}\.\d{3}$/.test(text);
}

/** From twelve digits on, a spreadsheet shows and saves an id as 4.00638E+12. The lost digits cannot be had back. */
export function isRounded(text: string): boolean {
  const [, fraction = '', exponent = 0] = /^-?\d(?:[.,](\d+))?e\+?(\d+)$/i.exec(text) ?? [];
  return Number(exponent) >= 11 && fraction.length < Number(exponent);
}

const ROUNDED_IN_OLD_RULES = /^\d[.,]\d{4,5}E\+(?:1[1-9]|[2-9]\d)$/;

const SAFE_DIGITS = 15;

/** `isOld` is for a run that 0.1 loaded. */
export function readInteger(text: string, mark: DecimalMark | undefined, isOld: boolean): number | bigint | undefined {
  if (text.length <= SAFE_DIGITS) {
    let value = 0;
    let at = 0;
    for (; at < text.length; at++) {
      const digit = text.charCodeAt(at) - 0x30;
      if (digit < 0 || digit > 9) break;
      value = value * 10 + digit;
    }
    if (at === text.length && at > 0) return value;
  }
  if (text.length > MAX_LENGTH) return undefined;
  const isUnsure = isOld ? ROUNDED_IN_OLD_RULES.test(text) : isRounded(text) || (!mark && dependsOnMark(text));
  return isUnsure ? undefined : wholeNumber(readDecimal(text, mark));
}

/** The value of what `readDecimal` gave, if that is whole. */
export function wholeNumber(decimal = ''): number | bigint | undefined {
  const digits = /^(-?\d+)(?:\.0+)?$/.exec(decimal)?.[1];
  return digits === undefined ? undefined : exactInteger(digits);
}
