import { isWhole } from '@rowmill/core';
import { VALUE_BYTES } from './size.ts';

/**
 * An object that holds more values than this, at any depth, may be a look-up table that a handler gives to every record.
 * A copy for each would cost the number of records times its size.
 */
export const LARGE = 1000;
const BYTES_PER_VALUE = 16;

/**
 * For a small plain object of primitives that are stored as they are, as most payloads are: what `sizeOf` would give. One pass then checks
 * and measures it whole. For any other value it gives 0.
 */
export function sizeIfFlat(value: unknown): number {
  if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return 0;
  let count = 0;
  let text = 0;
  for (const key in value) {
    const field = (value as Record<string, unknown>)[key];
    if (typeof field === 'string') {
      if (!isWhole(field)) return 0;
      text += field.length;
    } else if (typeof field === 'symbol' || typeof field === 'function' || isObject(field) || Object.is(field, -0))
      return 0;
    if (key === '__proto__' || ++count > LARGE) return 0;
  }
  return (count + 1) * VALUE_BYTES + text;
}

/** Whether it is a small plain object that a spread copies whole, storable or not. */
export function isFlatRow(value: unknown): value is object {
  if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return false;
  let count = 0;
  for (const key in value) {
    const field = (value as Record<string, unknown>)[key];
    if (typeof field === 'function' || isObject(field) || ++count > LARGE) return false;
  }
  return true;
}

/** For a plain object, an array, a date or bytes. */
export function shallowCopy(value: object): object {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return { ...value };
  if (prototype === null) return Object.assign(Object.create(null), value);
  if (value instanceof Date) return new Date(value);
  return value instanceof Uint8Array ? Uint8Array.prototype.slice.call(value) : (value as unknown[]).slice();
}

/** Replaces each object that `holder` directly holds. Gives how many values it holds. */
export function replaceParts(holder: object, replace: (part: object) => object): number {
  if (holder instanceof Uint8Array) return holder.length / BYTES_PER_VALUE;
  const replaceAt = (key: string | number, part: object): unknown => Reflect.set(holder, key, replace(part));
  if (Array.isArray(holder)) {
    for (let at = 0; at < holder.length; at++) if (isObject(holder[at])) replaceAt(at, holder[at]);
    return holder.length;
  }
  let count = 0;
  for (const key in holder) {
    const part = (holder as Record<string, unknown>)[key];
    if (isObject(part)) replaceAt(key, part);
    count++;
  }
  return count;
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
