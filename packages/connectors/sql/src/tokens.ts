const TOKEN =
  /--[^\r\n]*|\/\*|[eE]'|['"]|\$(?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?\$|[\w\x80-\uffff][\w$\x80-\uffff]*|\S/g;
const COMMENT_MARK = /\/\*|\*\//g;
const ESCAPE_OR_QUOTE = /\\.|''?/gs;

/**
 * A statement's words, in lower case, and its punctuation, without the comments. A string is just `'`, and a quoted
 * name is `"` followed by the name.
 */
export function sqlTokens(text: string): string[] {
  const tokens: string[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const token = match[0].toLowerCase();
    const start = TOKEN.lastIndex;
    if (token === '/*') {
      TOKEN.lastIndex = endOfComment(text, start);
    } else if (token === '"') {
      TOKEN.lastIndex = after(text, token, start);
      tokens.push(text.slice(start - 1, TOKEN.lastIndex - 1));
    } else if (token === "e'" || token === "'" || (token.length > 1 && token.startsWith('$'))) {
      TOKEN.lastIndex = token === "e'" ? endOfEscapeString(text, start) : after(text, match[0], start);
      tokens.push("'");
    } else if (!token.startsWith('--')) {
      tokens.push(token);
    }
  }
  return tokens;
}

/** The statement up to its final semicolon, if it has one, so that it can be a subquery. */
export function withoutSemicolon(text: string): string {
  for (const { index } of text.matchAll(/;/g)) {
    const isToken = sqlTokens(text.slice(0, index + 1)).at(-1) === ';';
    if (isToken && sqlTokens(text.slice(index)).every((token) => token === ';')) return text.slice(0, index);
  }
  return text;
}

function after(text: string, closing: string, start: number): number {
  const at = text.indexOf(closing, start);
  return at < 0 ? text.length : at + closing.length;
}

function endOfEscapeString(text: string, start: number): number {
  ESCAPE_OR_QUOTE.lastIndex = start;
  for (let mark = ESCAPE_OR_QUOTE.exec(text); mark; mark = ESCAPE_OR_QUOTE.exec(text)) {
    if (mark[0] === "'") return ESCAPE_OR_QUOTE.lastIndex;
  }
  return text.length;
}

/** Postgres lets comments nest. */
function endOfComment(text: string, start: number): number {
  COMMENT_MARK.lastIndex = start;
  for (let depth = 1; depth > 0; ) {
    const mark = COMMENT_MARK.exec(text);
    if (!mark) return text.length;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return COMMENT_MARK.lastIndex;
}
