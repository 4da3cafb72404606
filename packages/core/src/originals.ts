import type { SqlColumn } from './sql-column.ts';

/**
 * Postgres's text for a value that parsing does not fully keep, such as the jsonb values `1.10`, `"123"` and `null`, or
 * an array with bounds. A table sink writes this text for as long as the value is unchanged. Part of the stored format.
 */
export interface Original extends SqlColumn {
  text: string;
}

const ORIGINALS = Symbol('originals');

type Holder = { [ORIGINALS]?: Original[] };

export function originalsOf(value: unknown): Original[] | undefined {
  return (value as Holder | null | undefined)?.[ORIGINALS];
}

/** A spread copies them only if they are `enumerable`, but then comparisons and logs see them too. */
export function attachOriginals(holder: object, originals: Original[], enumerable: boolean): void {
  Object.defineProperty(holder, ORIGINALS, { value: originals, enumerable, configurable: true, writable: true });
}

/** The originals of one object inside a value, by the keys that lead to that object. */
export type PlacedOriginals = [path: (string | number)[], originals: Original[], enumerable: boolean];

export function collectOriginals(root: unknown): PlacedOriginals[] {
  const found: PlacedOriginals[] = [];
  const path: (string | number)[] = [];
  function visit(value: unknown, key: string | number): void {
    if (typeof value !== 'object' || value === null) return;
    path.push(key);
    if (Array.isArray(value)) value.forEach(visit);
    else if (!(value instanceof Uint8Array)) {
      const originals = (value as Holder)[ORIGINALS];
      if (originals)
        found.push([path.slice(1), originals, Object.prototype.propertyIsEnumerable.call(value, ORIGINALS)]);
      for (const name in value) {
        const field = (value as Record<string, unknown>)[name];
        if (typeof field === 'object') visit(field, name);
      }
    }
    path.pop();
  }
  visit(root, '');
  return found;
}

export function placeOriginals(root: object, placed: PlacedOriginals[]): object {
  for (const [path, originals, enumerable] of placed) {
    attachOriginals(
      path.reduce<object>((holder, key) => Reflect.get(holder, key), root),
      originals,
      enumerable,
    );
  }
  return root;
}
