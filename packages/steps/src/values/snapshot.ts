import { isObject, LARGE, replaceParts, shallowCopy } from './nested.ts';

const latestCopies = new WeakMap<object, object>();
/** Values copied so far by one `snapshot`, without those inside large objects. */
let copied = 0;

/**
 * A copy of a storable value, which later changes to the original do not reach. Records share the copy of a large
 * object for as long as that object is unchanged.
 */
export function snapshot<T>(value: T): T {
  copied = 0;
  return isObject(value) ? (copy(value) as T) : value;
}

function copy(value: object): object {
  const latest = latestCopies.get(value);
  if (latest && isSame(value, latest)) return latest;
  const before = copied;
  const fresh = shallowCopy(value);
  const count = replaceParts(fresh, copy);
  copied += count;
  if (copied - before > LARGE) {
    latestCopies.set(value, fresh);
    copied = before;
  }
  return fresh;
}

/** Several times as fast as `isDeepStrictEqual`, and the order of fields counts. */
export function isSame(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b)) return Object.is(a, b);
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (a instanceof Date) return Object.is(Number(a), Number(b));
  if (a instanceof Uint8Array) return Buffer.compare(a, b as Uint8Array) === 0;
  if (Array.isArray(a)) return sameItems(a, b as unknown[]);
  return sameItems(Object.keys(a), Object.keys(b)) && sameItems(Object.values(a), Object.values(b));
}

function sameItems(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.findIndex((item, at) => !isSame(item, b[at])) < 0;
}
