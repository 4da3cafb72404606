import { looseName } from './wording.ts';

/** Postgres cuts a name at 63 bytes, or up to three sooner so as not to split a character. */
const CUT_BYTES = { least: 60, most: 63 };
const SYMBOLS = /[\p{Sc}%#+<>]/gu;
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i' };

interface Spelling {
  loose: string;
  /** Its letters and digits, with no accents on Latin letters. In other scripts a mark may be a vowel. */
  bare: string;
  symbols: string;
  bytes: number;
}

function spell(name: string): Spelling {
  const bare = name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/([a-z])\p{M}+/gu, '$1')
    .replace(/[ßæœøłđı]/g, (letter) => PLAIN_LETTERS[letter] as string)
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '');
  return { loose: looseName(name), bare, symbols: name.match(SYMBOLS)?.join('') ?? '', bytes: Buffer.byteLength(name) };
}

function isCutFrom(cut: Spelling, whole: Spelling): boolean {
  return (
    cut.bytes <= CUT_BYTES.most && whole.bytes > CUT_BYTES.most && cut.bare !== '' && whole.bare.startsWith(cut.bare)
  );
}

/**
 * Gives the places in `known` that a name fits best: as written; or ignoring case, spaces and underscores; or also
 * accents and punctuation; or as Postgres shortens it. `Price $` fits `price`, but never `Price €`.
 */
export function nameMatcher(known: readonly string[]): (name: string) => number[] {
  const spellings = known.map((name, at) => ({ ...spell(name), name, at }));
  const byBare = new Map<string, typeof spellings>();
  for (const spelling of spellings) {
    if (!byBare.get(spelling.bare)?.push(spelling)) byBare.set(spelling.bare, [spelling]);
  }
  const long = spellings.filter(({ bytes }) => bytes >= CUT_BYTES.least);

  return (name) => {
    const own = spell(name);
    const alike = byBare.get(own.bare) ?? [];
    const fits = [
      alike.filter((other) => other.name === name),
      alike.filter(({ loose }) => loose === own.loose),
      alike.filter(({ bare, symbols }) => bare && symbols === own.symbols),
      alike.filter(({ bare, symbols }) => bare && !(symbols && own.symbols)),
      own.bytes < CUT_BYTES.least ? [] : long.filter((other) => isCutFrom(other, own) || isCutFrom(own, other)),
    ];
    return (fits.find((found) => found.length > 0) ?? []).map(({ at }) => at);
  };
}
