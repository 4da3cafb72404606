/** What a cell's format says its number means. `clock` is a time of day, and a list is the patterns of an id. */
export type NumberStyle = 'plain' | 'percent' | 'date' | 'datetime' | 'clock' | 'duration' | IdPattern[];

/** A section of a format such as `00000\-0000`, which gives an id the zeros and dashes that its number lacks. */
export interface IdPattern {
  /** The section is for numbers up to this one. */
  max: number;
  /** `0` and `#` stand for digits. Any other part is text, after a backslash. */
  parts: string[];
}

/** The built-in formats of ECMA-376, part 1, 18.8.30, with those of East Asia and Thailand. */
const BUILT_IN: [NumberStyle, from: number, to: number][] = [
  ['percent', 9, 10],
  ['date', 14, 17],
  ['clock', 18, 21],
  ['datetime', 22, 22],
  ['date', 27, 31],
  ['clock', 32, 35],
  ['date', 36, 36],
  ['duration', 46, 46],
  ['clock', 45, 47],
  ['date', 50, 58],
  ['date', 71, 74],
];

/** Excel's own limit. */
const MAX_CODE_LENGTH = 255;

export function numberStyle(id: number, written: string | undefined): NumberStyle {
  if (written === undefined) return BUILT_IN.find(([, from, to]) => id >= from && id <= to)?.[0] ?? 'plain';
  const code = written.slice(0, MAX_CODE_LENGTH);
  // Quoted text, escaped characters, padding, colours and locales hold letters that mean nothing.
  const [letters = ''] = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|am\/pm|general/gi, '').split(';');
  if (letters.includes('%')) return 'percent';
  // Beside digits, letters are a unit that was left unquoted, as in `0.00 USD`.
  if (/[0#?]/.test(letters.replace(/s\]?[.,]0+/gi, ''))) return idPatterns(code) ?? 'plain';
  if (letters.includes('[')) return 'duration';
  if (/[hs]/i.test(letters)) return /[dy]/i.test(letters) ? 'datetime' : 'clock';
  return /[dmy]/i.test(letters) ? 'date' : 'plain';
}

/** The sections for positive numbers, if each demands leading zeros and ends in a digit, not in a unit. */
function idPatterns(code: string): IdPattern[] | undefined {
  const patterns: IdPattern[] = [{ max: Number.POSITIVE_INFINITY, parts: [] }];
  for (const [token] of code.matchAll(/"[^"]*"|[\\_*].|\[[^\]]*\]|./gs)) {
    const pattern = patterns.at(-1) as IdPattern;
    const limit = /^\[<(=?)(\d+)\]$/.exec(token);
    if (limit) pattern.max = Number(limit[2]) - (limit[1] ? 0 : 1);
    else if (token === ';' && pattern.max === Number.POSITIVE_INFINITY) break;
    else if (token === ';') patterns.push({ max: Number.POSITIVE_INFINITY, parts: [] });
    else if (/^(?:[.,?eE]$|\[[>=<])/.test(token)) return undefined;
    else if (isDigit(token)) pattern.parts.push(token);
    else if (!/^[_*[]/.test(token)) pattern.parts.push(`\\${token.replace(/^"|"$|^\\/g, '')}`);
  }
  const isId = ({ parts }: IdPattern) =>
    parts.find(isDigit) === '0' && parts.filter(isDigit).length > 1 && isDigit(parts.at(-1));
  return patterns.every(isId) ? patterns : undefined;
}

function isDigit(part: string | undefined): boolean {
  return part === '0' || part === '#';
}

/** The digits as a spreadsheet shows them. It fills the pattern from the right, and puts any more in its first place. */
export function showId(digits: string, patterns: IdPattern[]): string {
  const { parts } = patterns.find(({ max }) => Number(digits) <= max) as IdPattern;
  const first = parts.findIndex(isDigit);
  const left = [...digits];
  return parts.reduceRight((shown, part, at) => {
    if (!isDigit(part)) return part.slice(1) + shown;
    return ((at === first ? left.join('') : left.pop()) || part.replace('#', '')) + shown;
  }, '');
}
