export interface JsonStyle {
  /** Returns what to write in place of a value, at any depth. */
  replace(value: unknown): unknown;
  /** Spaces for each level. Without it, the text is one line. */
  indent?: number | undefined;
}

/** JSON with a bigint as an exact number, a Date as ISO text and bytes as `hexText`, unless `style` replaces them. */
export function jsonText(value: unknown, style?: JsonStyle): string {
  return write(style ? style.replace(value) : value, style);
}

function write(value: unknown, style: JsonStyle | undefined): string {
  if (typeof value === 'bigint') return String(value);
  if (value instanceof Uint8Array) return JSON.stringify(hexText(value));
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (style ? typeof (value as Date).toJSON === 'function' : isOrdinary(value)) return JSON.stringify(value) ?? 'null';
  if (Array.isArray(value))
    return `[${join(
      Array.from(value, (item) => jsonText(item, style)),
      style,
    )}]`;

  const fields: string[] = [];
  for (const [key, given] of Object.entries(value)) {
    const field = style ? style.replace(given) : given;
    if (field !== undefined) fields.push(`${JSON.stringify(key)}:${style?.indent ? ' ' : ''}${write(field, style)}`);
  }
  return `{${join(fields, style)}}`;
}

function join(members: string[], style: JsonStyle | undefined): string {
  if (!style?.indent || members.length === 0) return members.join(',');
  return `${`\n${members.join(',\n')}`.replaceAll('\n', `\n${' '.repeat(style.indent)}`)}\n`;
}

/** Bytes as Postgres writes and reads them. */
export function hexText(bytes: Uint8Array): string {
  return `\\x${Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('hex')}`;
}

/** Whether `JSON.stringify`, which is several times as fast, gets it right. */
function isOrdinary(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  return !(value instanceof Uint8Array) && Object.values(value).every(isOrdinary);
}
