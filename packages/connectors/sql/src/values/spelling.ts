import { jsonText, parseExactJson } from '@rowmill/core';
import { hasSpelledNumber } from './originals.ts';

/** A JSON value as it was written, under its key. An item of a list has the key ''. */
export type Member = [key: string, text: string];

/** The members at one depth, by their parsed values in the form that `jsonText` gives. */
interface Level {
  members: Member[];
  byKeyAndValue: Map<string, string>;
  byValue: Map<string, string>;
}

/** Finds how parsed values were written in some JSON texts. It looks no deeper into them than it has to. */
export class Spelling {
  private readonly levels: Level[];

  constructor(roots: Member[]) {
    this.levels = [levelOf(roots)];
  }

  /**
   * The text of a value that is among the roots, or at most `depth` levels inside one. A number or null is looked for
   * only under its key: a count of 1 that a step has added is not some other field's 1.0.
   */
  find(key: string, value: unknown, depth = Number.POSITIVE_INFINITY): string | undefined {
    const plain = jsonText(value);
    const mayHaveMoved = value !== null && typeof value !== 'number';
    for (let at = 0; at <= depth; at++) {
      this.levels[at] ??= levelOf((this.levels[at - 1] as Level).members.flatMap(([, text]) => membersOf(text)));
      const { members, byKeyAndValue, byValue } = this.levels[at] as Level;
      const text = byKeyAndValue.get(`${key}\0${plain}`) ?? (mayHaveMoved ? byValue.get(plain) : undefined);
      if (text !== undefined || members.length === 0) return text;
    }
    return undefined;
  }

  /** The value as JSON, with each part that is unchanged as it was written. */
  write(key: string, value: unknown): string {
    const text = this.find(key, value);
    if (text !== undefined) return text;
    if (Array.isArray(value)) return `[${Array.from(value, (item) => this.write('', item)).join(',')}]`;
    if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) {
      return jsonText(value);
    }
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    return `{${fields.map(([name, field]) => `${JSON.stringify(name)}:${this.write(name, field)}`).join(',')}}`;
  }
}

function levelOf(members: Member[]): Level {
  const level: Level = { members, byKeyAndValue: new Map(), byValue: new Map() };
  for (const [key, text] of members) {
    const plain = jsonText(parseExactJson(text));
    level.byKeyAndValue.set(`${key}\0${plain}`, text);
    level.byValue.set(plain, text);
  }
  return level;
}

/** The members of an object or a list in valid JSON. */
function membersOf(text: string): Member[] {
  const members: Member[] = [];
  let [key, start, depth] = ['', 0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      for (at++; at < text.length && text[at] !== '"'; ) at += text[at] === '\\' ? 2 : 1;
    } else if (character === '{' || character === '[') {
      if (depth++ === 0) start = at + 1;
    } else if (character === ':' && depth === 1) {
      [key, start] = [JSON.parse(text.slice(start, at)), at + 1];
    } else if (character === ',' ? depth === 1 : (character === '}' || character === ']') && --depth === 0) {
      const member = text.slice(start, at).trim();
      if (member !== '') members.push([key, member]);
      start = at + 1;
    }
  }
  return members;
}

const NUMBER_MEMBER = /"([^"]*)"\s*:\s*(-?\d[\d.eE+-]*)/g;

/** How the numbers in a JSON text are written, by `key\0value`. This is far quicker than a `Spelling`. */
export function numbersAsWritten(json: string): Map<string, string> {
  const numbers = new Map<string, string>();
  if (!hasSpelledNumber(json)) return numbers;
  for (const [, key = '', text = ''] of json.matchAll(NUMBER_MEMBER)) numbers.set(`${key}\0${Number(text)}`, text);
  return numbers;
}
