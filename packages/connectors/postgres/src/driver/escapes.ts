/** These hold all that a client can send: SQL_ASCII stores its bytes unread. */
const COMPLETE = ['UTF8', 'SQL_ASCII'];
const ESCAPED = /<U\+(10[0-9A-F]{4}|[0-9A-F]{4,5})>/g;
/** What a byte that means nothing decodes to. */
const UNASSIGNED = /[\p{Cc}\uFFFD]/u;

/** The engine's own tables. A stage holds a job's rows, which must never be altered. */
const LEDGER_STATEMENT = /\b(from|into|update) rowmill\.(?!stage_)/;

/**
 * Lets the ledger keep any text in a database whose encoding, such as LATIN1, lacks most characters. Such a character is
 * stored as `<U+4E2D>`, which is as valid inside JSON and arrays as outside them, and is read back as itself.
 */
export interface Escapes {
  write<Value>(value: Value): Value;
  read(cell: string | null): string | null;
}

export function isLedgerStatement(text: string): boolean {
  return LEDGER_STATEMENT.test(text);
}

/** Undefined where nothing needs escaping. */
export async function escapesFor(encoding: string): Promise<Escapes | undefined> {
  if (COMPLETE.includes(encoding)) return undefined;
  const { default: iconv } = await import('iconv-lite');
  // iconv-lite reads LATIN1 and its like as browsers do, with Windows's characters in the bytes below 0xA0.
  const lowestByte = encoding.startsWith('WIN') ? 0x80 : 0xa0;

  function fits(character: string): boolean {
    if (!iconv.encodingExists(encoding) || UNASSIGNED.test(character)) return false;
    const bytes = iconv.encode(character, encoding);
    return bytes.every((byte) => byte >= lowestByte) && iconv.decode(bytes, encoding) === character;
  }

  const spell = (character: string): string =>
    `<U+${(character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0')}>`;

  function write(value: unknown): unknown {
    if (typeof value !== 'string') return Array.isArray(value) ? value.map(write) : value;
    return value.replace(/\P{ASCII}/gu, (character) => (fits(character) ? character : spell(character)));
  }

  function restore(escaped: string, hex: string): string {
    const character = String.fromCodePoint(Number.parseInt(hex, 16));
    // Text that only looks like an escape, such as one for a quotation mark, stays as it is.
    return write(character) === escaped ? character : escaped;
  }

  return { write: write as Escapes['write'], read: (cell) => cell?.replace(ESCAPED, restore) ?? null };
}
