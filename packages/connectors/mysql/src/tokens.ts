export interface Token {
  /** `word`: a keyword, a number or a bare name. `name`: a quoted one. `value`: a placeholder. */
  kind: 'word' | 'name' | 'string' | 'value' | 'mark';
  /** A word in lower case, or a mark. For other kinds it is empty, so that they match no keyword. */
  word: string;
  /** As it was written, but for a name's quotes. */
  text: string;
  start: number;
  end: number;
  /** How many parentheses are open around it. */
  depth: number;
}

/** The server runs what is inside a comment that opens with an exclamation mark. */
const TOKEN = /\/\*M?!\d*|\*\/|\/\*[\s\S]*?(?:\*\/|$)|(?:--(?=\s|$)|#).*|[\w$\x80-\uffff]+|@@|:=|\S/g;
const COMMENT = /^(\/\*|\*\/|--|#)/;

/** A statement's tokens, without its comments. `backslashes`: they escape the next character in a string. */
export function tokensOf(sql: string, backslashes: boolean): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(sql); match; match = TOKEN.exec(sql)) {
    let [text] = match;
    if (COMMENT.test(text)) continue;
    let kind: Token['kind'] = /^(\?|\$\d+)$/.test(text) ? 'value' : /^[\w$\x80-\uffff]/.test(text) ? 'word' : 'mark';
    if (`'"\``.includes(text)) {
      TOKEN.lastIndex = endOfQuoted(sql, match.index, backslashes && text !== '`');
      // Double quotes hold a name or a string, depending on `sql_mode`.
      kind = text === "'" ? 'string' : 'name';
      text = sql.slice(match.index + 1, TOKEN.lastIndex - 1).replaceAll(text + text, text);
    }
    const word = kind === 'word' || kind === 'mark' ? text.toLowerCase() : '';
    if (word === ')') depth--;
    tokens.push({ kind, word, text, start: match.index, end: TOKEN.lastIndex, depth });
    if (word === '(') depth++;
  }
  return tokens;
}

function endOfQuoted(sql: string, start: number, backslashes: boolean): number {
  const quote = sql[start];
  for (let at = start + 1; at < sql.length; at++) {
    if (sql[at] === quote && sql[at + 1] !== quote) return at + 1;
    if (sql[at] === quote || (backslashes && sql[at] === '\\')) at++;
  }
  return sql.length;
}

export function identifier(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}
