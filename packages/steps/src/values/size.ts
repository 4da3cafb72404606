import { MAX_DEPTH } from '@rowmill/core';

/** What any value counts for, apart from its text or bytes. */
export const VALUE_BYTES = 8;

/**
 * About how many bytes a value takes. For one that may not be storable, pass `counted`: an object in that set counts for
 * nothing, and the others are added to it.
 */
export function sizeOf(value: unknown, counted?: WeakSet<object>, depth = 0): number {
  if (typeof value === 'string') return VALUE_BYTES + value.length;
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return VALUE_BYTES;
  // A payload is seldom shared, and a million of them would be slow to remember.
  if (counted && depth > 0) {
    if (counted.has(value)) return VALUE_BYTES;
    counted.add(value);
  }
  let size = VALUE_BYTES;
  if (Object.getPrototypeOf(value) === Object.prototype || Object.getPrototypeOf(value) === null) {
    for (const key in value) {
      const field = (value as Record<string, unknown>)[key];
      size += typeof field === 'string' ? VALUE_BYTES + field.length : sizeOf(field, counted, depth + 1);
    }
  } else if (Array.isArray(value)) {
    for (const item of value) size += sizeOf(item, counted, depth + 1);
  } else if (value instanceof Uint8Array) {
    size += value.length;
  }
  return size;
}
