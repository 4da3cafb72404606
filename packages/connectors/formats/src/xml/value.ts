import { type Attributes, localName } from './parse.ts';

/** An element that is being read into a value. */
export interface Element {
  fields: Record<string, unknown> | undefined;
  /** For the keys that lost a namespace prefix: the name as it was written. */
  prefixed: Map<string, string> | undefined;
  /** All the text in it, its children's too. */
  text: string;
  /** Whether any of that, other than spaces, is outside its children. */
  hasOwnText: boolean;
  nil: boolean;
}

export function openElement(attributes: Attributes): Element {
  const element: Element = { fields: undefined, prefixed: undefined, text: '', hasOwnText: false, nil: false };
  for (const name in attributes) {
    const value = attributes[name];
    if (name === 'xmlns' || name.startsWith('xmlns:')) continue;
    if (name.endsWith(':nil')) element.nil = value === 'true' || value === '1';
    else addField(element, '@', name, value, false);
  }
  return element;
}

export function addText(element: Element, text: string): void {
  element.text += text;
  element.hasOwnText ||= text.trim() !== '';
}

/** Adds an attribute (`sign` is `@`) or a child. A child that repeats, or is `alwaysList`, makes a list. */
export function addField(element: Element, sign: '@' | '', name: string, value: unknown, alwaysList: boolean): void {
  element.fields ??= {};
  const { fields } = element;
  const key = keyFor(element, sign + localName(name), sign + name);
  const earlier = Object.hasOwn(fields, key) ? fields[key] : undefined;
  if (earlier === undefined) fields[key] = alwaysList ? [value] : value;
  else if (Array.isArray(earlier)) earlier.push(value);
  else fields[key] = [earlier, value];
}

/** A name loses its prefix, unless that would mix it up with one from another namespace. */
function keyFor(element: Element, local: string, written: string): string {
  // Records cannot hold this one name.
  if (local === '__proto__') return `:${local}`;
  if (Object.hasOwn(element.fields ?? {}, local)) {
    if ((element.prefixed?.get(local) ?? local) === written) return local;
    return written === local ? `:${local}` : written;
  }
  if (written !== local) element.prefixed = (element.prefixed ?? new Map()).set(local, written);
  return local;
}

export function closeElement({ fields, text, hasOwnText, nil }: Element): unknown {
  if (!fields) return nil ? null : text;
  if (hasOwnText) fields['#text'] = text;
  return fields;
}
