import { copyValue } from '@rowmill/core';
import { isObject, LARGE } from './nested.ts';
import { sizeOf, VALUE_BYTES } from './size.ts';
import { isSame } from './snapshot.ts';

type Fields = Record<string | symbol, unknown>;

const largeness = new WeakMap<object, boolean>();
const lazyCopies = new WeakMap<object, LazyCopy>();

/** For a storable value that never changes. */
export function isLarge(value: unknown): boolean {
  const large = (isObject(value) ? largeness.get(value) : undefined) ?? sizeOf(value) > LARGE * VALUE_BYTES;
  if (isObject(value)) largeness.set(value, large);
  return large;
}

/** A copy of a storable value that never changes. Of a large object or array, only what is read gets copied. */
export function copyLazily(original: unknown): unknown {
  if (!isObject(original) || original instanceof Uint8Array || !isLarge(original)) return copyValue(original);
  const handler = new LazyCopy(original as Fields);
  // Inspection looks at the target and not through the proxy, and would show an empty object.
  const target = Object.defineProperty(Array.isArray(original) ? [] : {}, INSPECT, {
    value: () => copyValue(copy),
    configurable: true,
  });
  const copy: object = new Proxy(target as Fields, handler);
  lazyCopies.set(copy, handler);
  return copy;
}

export function isLazyCopy(value: object): boolean {
  return lazyCopies.has(value);
}

/** Whether a value that `copyLazily` may have made still equals `original`. */
export function isUnchanged(value: unknown, original: unknown): boolean {
  const lazy = isObject(value) && lazyCopies.get(value);
  return lazy ? lazy.equals(original) : isSame(value, original);
}

const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** Reads go to the original until the first change, which fills the proxy's target. From then on, that is all there is. */
class LazyCopy implements ProxyHandler<Fields> {
  #original: Fields | undefined;
  /** The copies that have been handed out of the objects in it. */
  readonly #parts = new Map<string | symbol, unknown>();

  constructor(original: Fields) {
    this.#original = original;
  }

  equals(original: unknown): boolean {
    const own = this.#original;
    return (
      own !== undefined && own === original && [...this.#parts].every(([key, part]) => isUnchanged(part, own[key]))
    );
  }

  get(target: Fields, key: string | symbol): unknown {
    if (!this.#original || !Object.hasOwn(this.#original, key)) return (this.#original ?? target)[key];
    const value = this.#original[key];
    if (!isObject(value)) return value;
    if (!this.#parts.has(key)) this.#parts.set(key, copyLazily(value));
    return this.#parts.get(key);
  }

  has(target: Fields, key: string | symbol): boolean {
    return key in (this.#original ?? target);
  }

  ownKeys(target: Fields): (string | symbol)[] {
    return Reflect.ownKeys(this.#original ?? target);
  }

  getOwnPropertyDescriptor(target: Fields, key: string | symbol): PropertyDescriptor | undefined {
    const found = Reflect.getOwnPropertyDescriptor(this.#original ?? target, key);
    return found && this.#original ? { ...found, value: this.get(target, key) } : found;
  }

  /** An assignment comes here too. */
  defineProperty(target: Fields, key: string | symbol, descriptor: PropertyDescriptor): boolean {
    return Reflect.defineProperty(this.#fill(target), key, descriptor);
  }

  deleteProperty(target: Fields, key: string | symbol): boolean {
    return Reflect.deleteProperty(this.#fill(target), key);
  }

  preventExtensions(target: Fields): boolean {
    return Reflect.preventExtensions(this.#fill(target));
  }

  #fill(target: Fields): Fields {
    if (!this.#original) return target;
    delete target[INSPECT];
    for (const key of Reflect.ownKeys(this.#original)) target[key] = this.get(target, key);
    this.#original = undefined;
    return target;
  }
}
